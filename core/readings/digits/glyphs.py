"""One written sign, and how alike two of them are at any size."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from capture.crops import Rect
from core.readings.digits.blots import is_solid
from core.readings.digits.ink import HALF_COVERED, Cover

TWINS = 0.12  # a difference so small that two glyphs cannot be two digits
SAME, NEAR = 0.3, 0.55

Look = tuple[bytes, int]  # the exact ink of a glyph, and its columns

_SHAPE_SIZE = (12, 16)
_BLUR = 0.8
_FINE = 4  # a shape is sampled this much finer, and then averaged


@dataclass(frozen=True, eq=False)
class Glyph:
    rect: Rect
    cover: Cover  # its own ink alone, with a pixel of margin all round
    mark: str = ""  # set where size and place alone tell what it is, as with a comma

    @property
    def aspect(self) -> float:
        return self.rect.width / self.rect.height

    @cached_property
    def look(self) -> Look:
        return self.cover.tobytes(), self.cover.shape[1]

    @cached_property
    def shape(self) -> NDArray[np.float32]:
        """The ink, stretched to a standard size."""
        return _shape(*self.look)

    @property
    def is_solid(self) -> bool:
        return is_solid((self.cover > HALF_COVERED).view(np.uint8))

    @property
    def is_in_pieces(self) -> bool:
        return cv2.connectedComponents((self.cover > HALF_COVERED).view(np.uint8))[0] > 2

    def has_size_of(self, other: "Glyph") -> bool:
        own, others = self.rect, other.rect
        return abs(own.width - others.width) <= 1 and abs(own.height - others.height) <= 1

    def cut(self, count: int) -> list["Glyph"]:
        """Digits that touch, parted where the ink is thinnest near each even step."""
        ink = self.cover[:, 1:-1].sum(axis=0, dtype=float)
        step = len(ink) / count
        columns = np.arange(len(ink))
        bias = ink.max() * 2 / step
        cuts = [
            int(np.argmin(ink + bias * np.abs(columns + 0.5 - part * step)))
            for part in range(1, count)
        ]
        # The thinnest column is the gap that blur filled in, and belongs to neither side.
        spans = zip([0, *(cut + 1 for cut in cuts)], [*cuts, len(ink)], strict=True)
        parts = [self._columns(left, right) for left, right in spans]
        return [part for part in parts if part]

    def _columns(self, left: int, right: int) -> "Glyph | None":
        part = np.pad(self.cover[:, left + 1 : right + 1], ((0, 0), (1, 1)))
        x, y, width, height = cv2.boundingRect((part > HALF_COVERED).view(np.uint8))
        if not width or not y or y + height == len(part):
            return None
        rect = Rect(self.rect.x + left + x - 1, self.rect.y + y - 1, width, height)
        return Glyph(rect, part[y - 1 : y + height + 1, x - 1 : x + width + 1])


def differences(shapes: NDArray[np.float32], glyph: Glyph) -> NDArray[np.float32]:
    """From 0 to 1, at the spot where they differ most: one stroke is all that tells 8 from 0."""
    return cast("NDArray[np.float32]", np.abs(shapes - glyph.shape).max(axis=-1))


def are_one_sign(one: Glyph, other: Glyph, most_apart: float = NEAR) -> bool:
    if one.mark or other.mark:
        return one.mark == other.mark
    return bool(differences(one.shape, other) <= most_apart)


def digit_width_px(glyphs: Sequence[Glyph]) -> float:
    """The usual width, leaving out narrow ones and those that touch."""
    tall = [glyph.rect for glyph in glyphs if not glyph.mark]
    widths = sorted(rect.width for rect in tall if rect.width >= 0.42 * rect.height)
    height_px = max((rect.height for rect in tall), default=1)
    if not widths:
        return 0.55 * height_px
    steps = [step_px(one, two) for one, two in pairwise(tall)]
    is_evenly_set = len(steps) < 2 or max(steps) <= 1.25 * min(steps)
    if not is_evenly_set and widths[0] <= 0.75 * height_px and widths[-1] > 1.7 * widths[0]:
        widths = [width for width in widths if width <= 1.7 * widths[0]]
    return widths[len(widths) // 2]


def step_px(one: Rect, two: Rect) -> float:
    """From middle to middle."""
    return (two.x + two.right - one.x - one.right) / 2


@lru_cache(maxsize=4096)
def _shape(cover: bytes, columns: int) -> NDArray[np.float32]:
    ink = np.frombuffer(cover, np.uint8).reshape(-1, columns).astype(np.float32) / 255
    (left, right), (top, bottom) = _edges(ink.max(axis=0)), _edges(ink.max(axis=1))
    width, height = (_FINE * side for side in _SHAPE_SIZE)
    across, down = (right - left) / width, (bottom - top) / height
    to_cover = np.array([[across, 0, left + (across - 1) / 2], [0, down, top + (down - 1) / 2]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    fine = cv2.warpAffine(ink, to_cover, (width, height), flags=flags)
    # Hard edges, so that a blurred glyph and a crisp one come out alike.
    small = cv2.resize(np.clip(3 * fine - 1, 0, 1), _SHAPE_SIZE, interpolation=cv2.INTER_AREA)
    return cast("NDArray[np.float32]", cv2.GaussianBlur(small, (0, 0), _BLUR).ravel())


def _edges(profile: NDArray[np.float32]) -> tuple[float, float]:
    """Where the ink begins and ends, to a fraction of a pixel."""
    return float(2 - profile[:2].sum()), float(len(profile) - 2 + profile[-2:].sum())
