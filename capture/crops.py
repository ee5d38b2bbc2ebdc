"""Rectangles, and the one scaler that turns a frame into the crops asked for."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, cast

import cv2
import numpy as np
from numpy.typing import NDArray

# Rows, columns and, unless it has one channel, RGB.
Pixels = NDArray[np.uint8]
Size = tuple[int, int]
Point = tuple[int, int]
Colours = Literal["grey", "colour", "red", "green", "blue"]

_CHANNELS = {"red": 0, "green": 1, "blue": 2}


class Rect(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def size(self) -> Size:
        return self.width, self.height

    @property
    def centre(self) -> Point:
        return self.x + self.width // 2, self.y + self.height // 2

    def of(self, frame: Pixels) -> Pixels:
        return frame[self.y : self.bottom, self.x : self.right]

    def moved(self, dx: int, dy: int) -> "Rect":
        return self._replace(x=self.x + dx, y=self.y + dy)

    def contains(self, point: Point) -> bool:
        return self.nearest(point) == point

    def nearest(self, point: Point) -> Point:
        """The pixel inside that is closest to this point."""
        x, y = max(point[0], self.x), max(point[1], self.y)
        return min(x, self.right - 1), min(y, self.bottom - 1)

    def overlap(self, other: "Rect") -> "Rect | None":
        x, y = max(self.x, other.x), max(self.y, other.y)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Rect(x, y, right - x, bottom - y) if right > x and bottom > y else None

    def rescaled(self, old: Size | None, new: Size) -> "Rect":
        """The same part of a picture whose size went from `old` to `new`."""
        if old is None or old == new:
            return self
        x, y = self.x * new[0] // old[0], self.y * new[1] // old[1]
        right, bottom = self.right * new[0] // old[0], self.bottom * new[1] // old[1]
        return Rect(x, y, max(right - x, 1), max(bottom - y, 1))


class Crop(NamedTuple):
    rect: Rect
    size: Size | None = None  # None keeps the native pixels
    colours: Colours = "colour"
    max_of_two: bool = False

    def rescaled(self, old: Size | None, new: Size) -> "Crop":
        return self if old in (None, new) else self._replace(rect=self.rect.rescaled(old, new))


def rescaled_point(point: Point, old: Size | None, new: Size | None) -> Point:
    """Where a pixel's middle lies once its picture's size went from `old` to `new`."""
    if old is None or new is None:
        return point
    x, y = ((2 * at + 1) * to // (2 * was) for at, was, to in zip(point, old, new, strict=True))
    return x, y


def union(rects: Iterable[Rect]) -> Rect:
    xs, ys, rights, bottoms = zip(*((r.x, r.y, r.right, r.bottom) for r in rects), strict=True)
    return Rect(min(xs), min(ys), max(rights) - min(xs), max(bottoms) - min(ys))


def size_of(pixels: Pixels) -> Size:
    return pixels.shape[1], pixels.shape[0]


def cut(crop: Crop, frame: Pixels, frame_before: Pixels | None = None) -> Pixels:
    pixels = crop.rect.of(frame)
    if crop.max_of_two and frame_before is not None:
        pixels = np.maximum(pixels, crop.rect.of(frame_before))
    if crop.colours == "grey":
        pixels = grey(pixels)
    elif crop.colours != "colour":
        pixels = pixels[..., _CHANNELS[crop.colours]]
    return pixels if crop.size is None else scale(pixels, crop.size)


def grey(pixels: Pixels) -> Pixels:
    return cast(Pixels, cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))


def within(pixels: Pixels, longest_side: int) -> Pixels:
    """Shrunk to fit, if it is larger."""
    width, height = size_of(pixels)
    shrink = min(longest_side / max(width, height), 1)
    return scale(pixels, (max(round(width * shrink), 1), max(round(height * shrink), 1)))


def scale(pixels: Pixels, size: Size) -> Pixels:
    """Averages over areas, so that a sprite smaller than an output pixel still shows."""
    # OpenCV halves several times faster than it shrinks by any other factor.
    while all(
        now % 2 == 0 and now >= 2 * to for now, to in zip(size_of(pixels), size, strict=True)
    ):
        half = pixels.shape[1] // 2, pixels.shape[0] // 2
        pixels = cast(Pixels, cv2.resize(pixels, half, interpolation=cv2.INTER_AREA))
    if size_of(pixels) == size:
        return pixels
    return cast(Pixels, cv2.resize(pixels, size, interpolation=cv2.INTER_AREA))
