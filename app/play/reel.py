"""The last minute of play, kept so that it can be saved once it turns out to be worth it."""

from collections import deque
from pathlib import Path

from capture.crops import Pixels, within
from capture.errors import BadInput
from core.pictures import decode, encode
from core.video import Video

_LENGTH_MS = 60_000
_SIDE_PX = 1280


class Reel:
    def __init__(self, step_ms: int) -> None:
        self._step_ms = step_ms
        self._frames: deque[bytes] = deque(maxlen=_LENGTH_MS // step_ms)

    def add(self, picture: Pixels) -> None:
        self._frames.append(encode(within(picture, _SIDE_PX), "JPEG", quality=95, subsampling=0))

    def copy(self) -> "Reel":
        copied = Reel(self._step_ms)
        copied._frames += self._frames
        return copied

    def save(self, path: Path) -> None:
        if not self._frames:
            raise BadInput("Nothing has been played yet.")
        with Video(path, self._step_ms) as video:
            for frame in self._frames:
                video.add(decode(frame))
