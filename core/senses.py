"""Turns one step of a source into frames and readings."""

import time
from typing import NamedTuple

from capture.crops import Crop, Pixels, Point, Rect, cut
from capture.source import Controls, Source
from core.background import BackgroundHider
from core.following import Follower
from core.profile.model import Profile
from core.readings.number import NumberReading


class Sight(NamedTuple):
    frames: dict[str, Pixels]  # channels first
    readings: dict[str, float | None]
    crops: dict[str, Pixels | None]  # what each reading was taken from
    offsets: dict[str, Point]  # how far each box that follows a picture has moved
    unsure: bool  # about a number
    still_ms: float  # how long the views have not changed; kept for turn-based games only
    duration_ms: float
    late: bool
    reading_s: float  # processor time
    true_score: float | None


class _Gauge:
    """A reading that is not taken again while its pixels stay the same."""

    def __init__(self, profile: Profile, name: str) -> None:
        reading = profile.readings[name]
        box = profile.boxes[reading.box]
        self.box = reading.box
        self.follower = Follower(profile, box) if box.follows else None
        self.crop = Crop(box.rect, box.rect.size if reading.at_drawn_size else None)
        if self.follower:
            self.crop = Crop(self.follower.reach, self.follower.reach.size)
        self.pixels: Pixels | None = None
        self._read, self._has_memory = reading.reader(), reading.has_memory
        self._last_bytes = b""
        self._value: float | None = None

    def read(self, pixels: Pixels) -> float | None:
        shown, before = pixels.tobytes(), self._last_bytes
        if shown != before:
            self._last_bytes = shown
            self.pixels = self.follower.cut(pixels) if self.follower else pixels
        if shown != before or self._has_memory:
            self._value = None if self.pixels is None else self._read(self.pixels)
        return self._value


class _Eye:
    """A view. The source scales it, unless it has to be cut from where a picture is."""

    def __init__(self, profile: Profile, name: str) -> None:
        view = profile.views[name]
        box = profile.boxes[view.box]
        self.box = view.box
        self.follower = Follower(profile, box) if box.follows else None
        self.crop = view.crop(box.rect)
        self._scaling = view.crop(Rect(0, 0, *box.rect.size))
        if self.follower:
            reach = self.follower.reach
            self.crop = Crop(reach, reach.size, max_of_two=view.max_of_two)

    def see(self, pixels: Pixels) -> Pixels:
        return cut(self._scaling, self.follower.frame(pixels)) if self.follower else pixels


class Senses:
    def __init__(self, profile: Profile) -> None:
        views, readings = profile.views, profile.readings
        self._eyes = {name: _Eye(profile, name) for name in views}
        self._hiders = {n: BackgroundHider() for n, view in views.items() if view.moving_only}
        self._gauges = {name: _Gauge(profile, name) for name in readings}
        parts: list[_Eye | _Gauge] = [*self._eyes.values(), *self._gauges.values()]
        self._followers = {part.box: part.follower for part in parts if part.follower}
        self._numbers = [name for name, r in readings.items() if isinstance(r, NumberReading)]
        self._crops = [part.crop for part in parts]
        self._turn_based = profile.turn_based
        self._last_frames: list[bytes] = []
        self._still_ms = 0.0

    def step(self, source: Source, controls: Controls | None) -> Sight:
        capture = source.step(controls, self._crops)
        began_s, crops = time.thread_time(), iter(capture.crops)
        views = {name: eye.see(next(crops)) for name, eye in self._eyes.items()}
        readings = {name: gauge.read(next(crops)) for name, gauge in self._gauges.items()}
        if self._turn_based:
            shown = [view.tobytes() for view in views.values()]
            self._still_ms = (self._still_ms + capture.duration_ms) * (shown == self._last_frames)
            self._last_frames = shown
        for name, hider in self._hiders.items():
            views[name] = hider.hide(views[name], capture.duration_ms)
        return Sight(
            frames={name: _channels_first(view) for name, view in views.items()},
            readings=readings,
            crops={name: gauge.pixels for name, gauge in self._gauges.items()},
            offsets={box: follower.offset for box, follower in self._followers.items()},
            unsure=any(readings[name] is None for name in self._numbers),
            still_ms=self._still_ms,
            duration_ms=capture.duration_ms,
            late=capture.late,
            reading_s=time.thread_time() - began_s,
            true_score=capture.true_score,
        )


def _channels_first(pixels: Pixels) -> Pixels:
    return pixels[None] if pixels.ndim == 2 else pixels.transpose(2, 0, 1)


def displayable(frame: Pixels) -> Pixels:
    """A view's frame as an RGB picture."""
    return frame.repeat(3 // len(frame), axis=0).transpose(1, 2, 0)
