"""Turns one step of a source into frames and readings."""

from typing import NamedTuple

from capture.crops import Crop, Pixels
from capture.source import Controls, Source
from core.profile.model import Profile


class Sight(NamedTuple):
    frames: dict[str, Pixels]  # channels first
    readings: dict[str, float | None]
    duration_ms: float
    late: bool
    true_score: float | None


class Senses:
    def __init__(self, profile: Profile) -> None:
        views, readings, boxes = profile.views, profile.readings, profile.boxes
        self._view_names = list(views)
        self._readers = {name: reading.reader() for name, reading in readings.items()}
        self._crops = [view.crop(boxes[view.box].rect) for view in views.values()]
        self._crops += [Crop(boxes[reading.box].rect) for reading in readings.values()]

    def step(self, source: Source, controls: Controls | None) -> Sight:
        capture = source.step(controls, self._crops)
        crops = iter(capture.crops)
        frames = {name: _channels_first(next(crops)) for name in self._view_names}
        readings = {name: read(next(crops)) for name, read in self._readers.items()}
        return Sight(frames, readings, capture.duration_ms, capture.late, capture.true_score)


def _channels_first(pixels: Pixels) -> Pixels:
    return pixels[None] if pixels.ndim == 2 else pixels.transpose(2, 0, 1)


def displayable(frame: Pixels) -> Pixels:
    """A view's frame as an RGB picture."""
    return frame.repeat(3 // len(frame), axis=0).transpose(1, 2, 0)
