"""Connected patches of ink, with the parts of striped and seven-segment digits joined."""

from typing import NamedTuple, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from capture.crops import Rect
from core.readings.digits.ink import HALF_COVERED, Cover

_MOST_BLOTS = 600
_SOLID = 0.85  # of its convex hull


class Blot(NamedTuple):
    rect: Rect
    area_px: int
    label: int


class Blots(NamedTuple):
    cover: Cover
    labels: NDArray[np.int32]  # which blot each pixel belongs to, or 0
    all: list[Blot]


def find_blots(cover: Cover) -> Blots:
    blots = _connected(cover)
    height_px = _height_if_broken(blots)
    for reach_px in range(2, height_px // 4 + 2):
        for shape in (reach_px, 1), (reach_px, reach_px):
            joined = _connected(_bridged(cover, shape))
            if any(blot.rect.height >= 0.8 * height_px for blot in joined.all):
                # Rescaling leaves some gaps a pixel wider than others.
                return _connected(_bridged(cover, (reach_px + (reach_px > 2), shape[1])))
    return blots


def is_solid(mask: NDArray[np.uint8]) -> bool:
    """A bar or a dot, with neither hole nor hook."""
    hull = cv2.fillConvexPoly(mask.copy(), cv2.convexHull(cv2.findNonZero(mask)), 1)
    return cv2.countNonZero(mask) >= _SOLID * cv2.countNonZero(hull) and not _has_a_hole(mask)


def _has_a_hole(mask: NDArray[np.uint8]) -> bool:
    family = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)[1]
    return bool((family[0, :, 3] >= 0).any())


def _connected(cover: Cover) -> Blots:
    count, labels, stats, _ = cv2.connectedComponentsWithStats(
        (cover > HALF_COVERED).view(np.uint8)
    )
    rows = stats[1:].tolist() if count <= _MOST_BLOTS else []
    blots = [Blot(Rect(*row[:4]), row[4], label) for label, row in enumerate(rows, start=1)]
    whole = [blot for blot in blots if not _is_a_rule(blot, *cover.shape)]
    return Blots(cover, cast("NDArray[np.int32]", labels), whole)


def _is_a_rule(blot: Blot, height_px: int, width_px: int) -> bool:
    """A line, or a frame, that the box caught along with the number."""
    rect = blot.rect
    at_side = rect.x == 0 or rect.right == width_px
    at_rim = at_side or rect.y == 0 or rect.bottom == height_px
    if rect.width > 5 * rect.height:
        return at_rim or rect.width > 0.6 * width_px
    if rect.height == height_px and rect.height > 8 * rect.width:
        return True
    is_sparse = blot.area_px < 0.22 * rect.width * rect.height
    return is_sparse and rect.width > 0.8 * width_px and rect.width > 1.5 * rect.height


def _height_if_broken(blots: Blots) -> int:
    """The height of digits that are made of separate bars or dots; 0 for any others."""
    inner = [b for b in blots.all if b.rect.y > 0 and b.rect.bottom < len(blots.cover)]
    if len(inner) < 2:
        return 0
    tallest_px = max(blot.rect.height for blot in blots.all)
    if tallest_px >= 0.7 * _extent(inner):
        return 0
    parts = [blot for blot in inner if _is_a_part(blots, blot)]
    if 2 * sum(blot.area_px for blot in parts) < sum(blot.area_px for blot in blots.all):
        return 0
    return _extent(parts) if tallest_px < 0.7 * _extent(parts) else 0


def _extent(blots: list[Blot]) -> int:
    return max(blot.rect.bottom for blot in blots) - min(blot.rect.y for blot in blots)


def _is_a_part(blots: Blots, blot: Blot) -> bool:
    """A bar, a dot, or a flat half of a digit: nothing that is a letter by itself."""
    rect = blot.rect
    if blot.area_px >= _SOLID * rect.width * rect.height:
        return True
    own = (blots.labels[rect.y : rect.bottom, rect.x : rect.right] == blot.label).view(np.uint8)
    if rect.width >= rect.height:
        return len(cv2.findContours(own, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]) == 1
    return is_solid(own)


def _bridged(cover: Cover, shape: tuple[int, int]) -> Cover:
    """Closing, which with an even kernel must be anchored both ways so as not to shift the ink."""
    rows, columns = shape
    kernel = np.ones(shape, np.uint8)
    padded = np.pad(cover, ((rows, rows), (columns, columns)))
    grown = cv2.dilate(padded, kernel, anchor=(0, 0))
    if columns > 1:  # segments that meet only at their corners come apart again when eroded
        return cast(
            Cover,
            grown[rows - rows // 2 :, columns - columns // 2 :][: len(cover), : cover.shape[1]],
        )
    closed = cv2.erode(grown, kernel, anchor=(0, rows - 1))
    return cast(Cover, closed[rows:-rows, columns:-columns])
