"""Collects the crops that a number reading was unsure of, to ask the user about the best ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from capture.crops import Pixels
from core.readings.digits.course import Course
from core.readings.digits.glyphs import SAME, Glyph, differences
from core.readings.digits.writing import Writing, writings

if TYPE_CHECKING:
    from core.readings.number import NumberReading

_MOST_CROPS = 150
_MOST_BYTES = 30_000_000
_MOST_DISMISSED = 200
_MOST_STRANGERS = 12  # a crop with more unknown glyphs than this is asked about last


@dataclass(eq=False)
class _Crop:
    pixels: Pixels
    sightings: int = 0

    @cached_property
    def writings(self) -> list[Writing]:
        return [writing for writing in writings(self.pixels) if writing.lines]


class UnsureCrops:
    def __init__(self) -> None:
        self._crops: dict[int, _Crop] = {}
        self._dismissed: dict[int, list[Glyph]] = {}

    def add(self, pixels: Pixels) -> None:
        key = _key(pixels)
        if key in self._dismissed:
            return
        if key not in self._crops:
            while len(self._crops) >= max(min(_MOST_CROPS, _MOST_BYTES // pixels.nbytes), 1):
                del self._crops[min(self._crops, key=lambda old: self._crops[old].sightings)]
            self._crops[key] = _Crop(pixels.copy())
        self._crops[key].sightings += 1

    def forget(self) -> None:
        """For when the reading has changed. What was dismissed stays dismissed."""
        self._crops.clear()

    def dismiss(self, pixels: Pixels) -> None:
        """There is no number in this crop, nor in others that show the same things."""
        crop = self._crops.pop(_key(pixels), None) or _Crop(pixels)
        if len(self._dismissed) >= _MOST_DISMISSED:
            del self._dismissed[next(iter(self._dismissed))]
        self._dismissed[_key(pixels)] = _strangers(crop, Course(()))

    def most_useful(self, reading: "NumberReading") -> Pixels | None:
        """The crop with the unknown glyphs that were seen most, in this crop and in the others."""
        examples = [example.shown() for example in reading.examples]
        course, typed = Course(examples), {_key(pixels) for pixels, _ in examples}
        strangers = {
            crop: glyphs
            for key, crop in self._crops.items()
            if key not in typed
            and (glyphs := _strangers(crop, course))
            and not self._is_dismissed(glyphs)
        }
        kinds = _kinds(list(strangers.values()))
        worth: dict[int, float] = {}
        for crop, own in zip(strangers, kinds, strict=True):
            for kind in own:
                # Many crops with one glyph say more than one crop that stayed for long.
                worth[kind] = worth.get(kind, 0) + 1 + np.log(crop.sightings)
        usefulness = {
            crop: sum(worth[kind] for kind in own) / (len(own) if len(own) > _MOST_STRANGERS else 1)
            for crop, own in zip(strangers, kinds, strict=True)
        }
        return max(usefulness, key=usefulness.__getitem__).pixels if usefulness else None

    def _is_dismissed(self, glyphs: list[Glyph]) -> bool:
        return any(
            len(others) == len(glyphs)
            and all(differences(a.shape, b) <= SAME for a, b in zip(glyphs, others, strict=True))
            for others in self._dismissed.values()
        )


def _strangers(crop: _Crop, course: Course) -> list[Glyph]:
    """The glyphs that the examples do not explain; none for a blank."""
    views = []
    for writing in crop.writings:
        line = course.without_label(writing.lines[0]) or writing.lines[0]
        known = course.known(writing, line)
        views.append([glyph for glyph, text in zip(line.glyphs, known, strict=True) if not text])
    return views[0] if views and all(views) else []


def _kinds(crops: Sequence[list[Glyph]]) -> list[set[int]]:
    """For each crop, numbers that are the same for glyphs that look the same."""
    shapes = np.empty((sum(map(len, crops)), crops[0][0].shape.size if crops else 0), np.float32)
    count, kinds = 0, []
    for glyphs in crops:
        kinds.append(own := set[int]())
        for glyph in glyphs:
            twins = np.flatnonzero(differences(shapes[:count], glyph) <= SAME)
            own.add(int(twins[0]) if twins.size else count)
            if not twins.size:
                shapes[count] = glyph.shape
                count += 1
    return kinds


def _key(pixels: Pixels) -> int:
    return hash((pixels.shape, pixels.tobytes()))
