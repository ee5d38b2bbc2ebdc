"""Turns one step of a source into frames and readings."""

import time
from collections.abc import Container, Iterator
from typing import NamedTuple

from capture.crops import Crop, Pixels, Point
from capture.source import Controls, Source
from core.eyes import Eye
from core.following import Follower
from core.places.cells import CellEye
from core.places.tile_map import TileMap
from core.places.tracker import Tracker
from core.places.trail import Walker
from core.profile.model import Profile
from core.readings.number import NumberReading
from core.readings.places import PlaceReading
from core.readings.reading import PixelReading


class LaneSight(NamedTuple):
    frames: dict[str, Pixels]  # channels first
    readings: dict[str, float | None]


class Sight(NamedTuple):
    lanes: list[LaneSight]
    crops: dict[str, Pixels | None]  # what each reading was taken from
    offsets: dict[str, Point]  # how far each box that follows a picture has moved
    players: dict[str, Point | None]  # the player's column and row in each box of tiles
    unsure: bool  # about a number
    still_ms: float  # how long the views have not changed; kept for turn-based games only
    duration_ms: float
    late: bool
    reading_s: float  # processor time
    true_score: float | None

    @property
    def frames(self) -> dict[str, Pixels]:
        return self.lanes[0].frames

    @property
    def readings(self) -> dict[str, float | None]:
        return self.lanes[0].readings


class _Gauge:
    """A reading that is not taken again while its pixels stay the same."""

    def __init__(self, profile: Profile, reading: PixelReading) -> None:
        box = profile.boxes[reading.box]
        self.box = reading.box
        self.follower = Follower(profile, box) if box.follows else None
        size = box.rect.size if reading.at_drawn_size else None
        self.crop = Crop(box.rect, size, max_of_two=reading.pools_frames)
        if self.follower:
            self.crop = self.follower.crop(max_of_two=reading.pools_frames)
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


class _Organs:
    """The views and readings of one lane. A further lane has only those that are its own."""

    def __init__(self, profile: Profile, boxes: Container[str]) -> None:
        self._views = {name: view for name, view in profile.views.items() if view.box in boxes}
        self._readings = {name: r for name, r in profile.readings.items() if r.box in boxes}
        views, readings = self._views.items(), self._readings.items()
        self._of_places = {name: r for name, r in readings if isinstance(r, PlaceReading)}
        mapped = [v.box for _, v in views if v.tiles] + [r.box for r in self._of_places.values()]
        self.walkers = {box: _walker(profile, box) for box in dict.fromkeys(mapped)}
        self.maps = {box: one for box, one in self.walkers.items() if isinstance(one, TileMap)}
        self._cell_eyes = {name: CellEye(v, self.maps[v.box]) for name, v in views if v.tiles}
        self.eyes = {name: Eye(profile, name) for name, view in views if not view.tiles}
        self.gauges = {
            name: _Gauge(profile, r) for name, r in readings if isinstance(r, PixelReading)
        }
        self.parts: list[Eye | _Gauge] = [*self.eyes.values(), *self.gauges.values()]
        self.crops = [part.crop for part in self.parts] + [w.crop for w in self.walkers.values()]
        self._trailers = [
            *self.walkers.values(),
            *(e.tracker for e in self.eyes.values() if e.tracker),
        ]
        self._of_pixels = LaneSight({}, {})

    def take(self, crops: Iterator[Pixels], duration_ms: float, shown: list[Pixels]) -> LaneSight:
        """What each view shows is added to `shown`, before any background is hidden."""
        frames = {}
        for name, eye in self.eyes.items():
            shown.append(pixels := eye.see(next(crops)))
            pixels = eye.hider.hide(pixels, duration_ms) if eye.hider else pixels
            frames[name] = pixels[None] if pixels.ndim == 2 else pixels.transpose(2, 0, 1)
        self._of_pixels = LaneSight(
            frames, {n: g.read(next(crops)) for n, g in self.gauges.items()}
        )
        for walker in self.walkers.values():
            walker.look(next(crops))
        shown += (tile_map.shown for tile_map in self.maps.values())
        return self._sight()

    def begin_level(self) -> LaneSight:
        for walker in self._trailers:
            walker.begin_level()
        return self._sight()

    def _sight(self) -> LaneSight:
        if not self._trailers:
            return self._of_pixels
        frames, values = self._of_pixels
        frames = {name: self.eyes[name].with_trail(frame) for name, frame in frames.items()}
        frames |= {name: eye.frame() for name, eye in self._cell_eyes.items()}
        values = values | {n: r.value(self.walkers[r.box]) for n, r in self._of_places.items()}
        # In the profile's order, which is that of a stored step.
        return LaneSight(
            {n: frames[n] for n in self._views}, {n: values[n] for n in self._readings}
        )


def _walker(profile: Profile, name: str) -> Walker:
    box = profile.boxes[name]
    return (
        TileMap(box.tiles, box.rect)
        if box.tiles
        else Tracker(Follower(profile, box), box.rect.size)
    )


def _completed(lanes: list[LaneSight]) -> list[LaneSight]:
    """Further lanes take what they lack from the first."""
    first, *further = lanes
    return [first, *(LaneSight(first.frames | own, first.readings | read) for own, read in further)]


class Senses:
    def __init__(self, profile: Profile) -> None:
        own = {name for name, box in profile.boxes.items() if box.in_lanes}
        self._first = _Organs(profile, profile.boxes)
        self._lanes = [self._first, *(_Organs(lane, own) for lane in profile.each_lane()[1:])]
        self._followers = {part.box: part.follower for part in self._first.parts if part.follower}
        self._numbers = [n for n, r in profile.readings.items() if isinstance(r, NumberReading)]
        self._crops = [crop for organs in self._lanes for crop in organs.crops]
        self._turn_based = profile.turn_based
        self._last_frames: list[bytes] = []
        self._still_ms = 0.0

    def step(self, source: Source, controls: Controls | None) -> Sight:
        capture = source.step(controls, self._crops)
        began_s, crops, views = time.thread_time(), iter(capture.crops), list[Pixels]()
        lanes = _completed([one.take(crops, capture.duration_ms, views) for one in self._lanes])
        if self._turn_based:
            shown = [view.tobytes() for view in views]
            self._still_ms = (self._still_ms + capture.duration_ms) * (shown == self._last_frames)
            self._last_frames = shown
        return Sight(
            lanes=lanes,
            crops={name: gauge.pixels for name, gauge in self._first.gauges.items()},
            offsets={box: follower.offset for box, follower in self._followers.items()},
            players={box: tile_map.player for box, tile_map in self._first.maps.items()},
            unsure=any(lanes[0].readings[name] is None for name in self._numbers),
            still_ms=self._still_ms,
            duration_ms=capture.duration_ms,
            late=capture.late,
            reading_s=time.thread_time() - began_s,
            true_score=capture.true_score,
        )

    def begin_level(self, sight: Sight) -> Sight:
        """The last sight again, with every trail wiped."""
        return sight._replace(lanes=_completed([organs.begin_level() for organs in self._lanes]))
