"""A frozen picture that stands in for a game, so that it can be boxed at leisure."""

from collections.abc import Sequence

from capture.crops import Crop, Pixels, cut, size_of
from capture.source import Capture, Controls, Setup, Source


class StillSource(Source):
    def __init__(self, picture: Pixels, setup: Setup) -> None:
        self._picture, self._setup = picture, setup

    def step(self, controls: Controls | None, crops: Sequence[Crop]) -> Capture:
        size = size_of(self._picture)
        pixels = [cut(crop.rescaled(self._setup.size, size), self._picture) for crop in crops]
        return Capture(pixels, self._setup.step_ms)

    def picture(self) -> Pixels:
        return self._picture
