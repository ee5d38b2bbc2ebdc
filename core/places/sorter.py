"""Telling tiles apart by their pictures."""

import numpy as np
from numpy.typing import NDArray

from capture.crops import Crop, Pixels, Rect, Size, scale
from core.pictures import unembedded
from core.profile.tiles import Tiles
from core.readings.picture import detail_of


def tile_size(tiles: Tiles, box: Rect) -> Size:
    return round(box.width / tiles.columns), round(box.height / tiles.rows)


def tile_crop(tiles: Tiles, box: Rect) -> Crop:
    """Scaled so that each tile is a whole number of pixels."""
    width, height = tile_size(tiles, box)
    return Crop(box, (width * tiles.columns, height * tiles.rows))


def tile_pictures(tiles: Tiles, pixels: Pixels) -> Pixels:
    """A crop's tiles, by row and column."""
    height, width = len(pixels) // tiles.rows, pixels.shape[1] // tiles.columns
    return pixels.reshape(tiles.rows, height, tiles.columns, width, 3).swapaxes(1, 2)


class Sorter:
    """A tile is of the kind that has the closest picture, if that is a good enough match."""

    def __init__(self, tiles: Tiles, size: Size) -> None:
        numbered = enumerate(tiles.kinds.values(), start=1)
        known = [
            (kind, scale(unembedded(text), size)) for kind, texts in numbered for text in texts
        ]
        self._kinds = np.array([kind for kind, _ in known], np.uint8)
        self._farthest = np.array([(1 - tiles.least_match) * detail_of(p) for _, p in known])
        self._pictures = np.array([picture.ravel() for _, picture in known], float).T
        self._squares = np.square(self._pictures).sum(axis=0)

    def kinds_of(self, pictures: Pixels) -> NDArray[np.uint8]:
        if not len(self._kinds):
            return np.zeros(len(pictures), np.uint8)
        rows = pictures.reshape(len(pictures), -1).astype(float)
        distances = self._squares - 2 * (rows @ self._pictures)
        closest = distances.argmin(axis=1)
        is_alike = distances.min(axis=1) + np.vecdot(rows, rows) <= self._farthest[closest]
        kinds: NDArray[np.uint8] = self._kinds[closest] * is_alike
        return kinds
