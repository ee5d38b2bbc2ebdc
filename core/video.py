"""Writing frames to a video file."""

from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path
from typing import Self

import av

from capture.crops import Pixels, Size
from capture.errors import BadInput
from core.files import replacing

_CODECS = {".mp4": "libx264", ".mkv": "libx264", ".mov": "libx264", ".webm": "libvpx-vp9"}


class Video:
    def __init__(self, path: Path, size: Size, frame_ms: int) -> None:
        if (codec := _CODECS.get(path.suffix.lower())) is None:
            raise BadInput(f"{path}: a video's name must end in {', '.join(_CODECS)}.")
        self._opened = ExitStack()
        scratch = self._opened.enter_context(replacing(path))
        try:
            scratch.touch()
        except OSError as error:
            raise BadInput(f"{path} cannot be written: {error.strerror}.") from error
        self._file = self._opened.enter_context(av.open(str(scratch), "w"))
        stream = self._file.add_stream(codec, Fraction(1000, frame_ms))
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height = (side + side % 2 for side in size)  # players need even sides
        stream.pix_fmt = "yuv420p"
        self._stream = stream

    def add(self, picture: Pixels) -> None:
        self._file.mux(self._stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """What was recorded is kept, also when play is cut short."""
        self._file.mux(self._stream.encode())
        self._opened.close()
