"""Pictures of an actor's first copy: a live tile, and clips through the run."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from capture.crops import Pixels, within
from capture.errors import GameAway, GameReopened
from core.pictures import encode
from core.run.stages import Stages
from core.stream import Stream
from core.video import Video

_SIDE_PX = 480
_TILE_SHARE, _CLIP_SHARE = 0.015, 0.03  # of one actor's time
_CLIP_INTERVAL_S = 12
_SHORTEST_CLIP_MS, _LONGEST_CLIP_MS = 5000, 12_000


class _Ration:
    """Keeps a chore to a share of the time, by resting in proportion to what it took."""

    def __init__(self, share: float) -> None:
        self._share, self._spent_s, self._due_s = share, 0.0, 0.0

    @property
    def is_due(self) -> bool:
        return time.perf_counter() >= self._due_s

    @contextmanager
    def spending(self) -> Iterator[None]:
        began_s = time.perf_counter()
        yield
        self._spent_s += time.perf_counter() - began_s

    def rest(self, shortest_s: float, longest_s: float) -> None:
        rest_s = min(max(self._spent_s / self._share, shortest_s), longest_s)
        self._due_s, self._spent_s = time.perf_counter() + rest_s, 0


class TileCamera:
    def __init__(self, stream: Stream) -> None:
        self._stream, self._ration = stream, _Ration(_TILE_SHARE)

    def newer(self) -> bytes:
        if not self._ration.is_due:
            return b""
        with self._ration.spending():
            picture = _glimpse(self._stream)
            jpeg = b"" if picture is None else encode(picture, "JPEG")
        self._ration.rest(0, 3)
        return jpeg


class ClipCamera:
    def __init__(self, stream: Stream, step_ms: int, clips: Stages, budget_mb: float) -> None:
        self._stream, self._step_ms = stream, step_ms
        self._clips, self._budget_mb = clips, budget_mb
        self._ration = _Ration(_CLIP_SHARE)
        self._video: Video | None = None
        self._stage: int | None = None

    def film(self, stage: int) -> None:
        """After each step. `stage` is how long the agent that is playing had been trained."""
        in_episode = self._stream.in_episode
        if not (self._video or (in_episode and self._ration.is_due and stage != self._stage)):
            return
        with self._ration.spending():
            if not self._video:
                self._clips.folder.mkdir(exist_ok=True)
                self._video = Video(self._clips.path(stage), self._step_ms, hasty=True)
                self._stage = stage
            if (picture := _glimpse(self._stream)) is not None:
                self._video.add(picture)
        filmed_ms = self._video.frames * self._step_ms
        # Random play must not run on into a trained agent's.
        is_another = self._stage == 0 and stage > 0
        if filmed_ms >= (_LONGEST_CLIP_MS if in_episode else _SHORTEST_CLIP_MS) or is_another:
            self.close()

    def close(self) -> None:
        if self._video:
            with self._ration.spending():
                self._video.close()
                self._clips.thin(self._budget_mb)
            self._video = None
            self._ration.rest(_CLIP_INTERVAL_S, 600)


def _glimpse(stream: Stream) -> Pixels | None:
    try:
        return within(stream.source.glimpse(), _SIDE_PX) if stream.sight else None
    except GameReopened:
        stream.restart()
        return None
    except GameAway:
        return None
