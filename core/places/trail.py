"""Where the player has been. A visit is an arrival, so standing still adds none."""

from collections import Counter
from typing import Protocol

import cv2
import numpy as np

from capture.crops import Crop, Pixels, Point

# By the number of visits. The first matters most, so it shows most.
_SHADES = 0, 128, 176, 208, 228, 242, 255
_FADED = np.maximum(np.arange(256) - 2, 0).astype(np.uint8)  # each shade, one move later


class Trail:
    def __init__(self, marks: Pixels) -> None:
        self.marks = marks
        """Two planes: how often, then how lately, each place was visited."""
        self.wipe()

    def wipe(self) -> None:
        self.marks[:] = 0
        self.places_by_kind = Counter[str]()
        self._visits = Counter[Point]()
        self._place: Point | None = None

    @property
    def visits_here(self) -> int | None:
        return None if self._place is None else self._visits[self._place]

    def arrive(self, place: Point, kind: str = "") -> None:
        if place == self._place:
            return
        self._place = x, y = place
        self._visits[place] += 1
        visits = self._visits[place]
        self.places_by_kind[kind] += visits == 1
        often, lately = self.marks[0], self.marks[1]
        cv2.LUT(lately, _FADED, lately)
        often[y, x], lately[y, x] = _SHADES[min(visits, len(_SHADES) - 1)], 255


class Walker(Protocol):
    """Finds the player in each new crop, and lays its trail."""

    crop: Crop
    trail: Trail

    def look(self, pixels: Pixels) -> None: ...

    def begin_level(self) -> None:
        """Forget all but the last look."""
