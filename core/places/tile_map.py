"""What a box of tiles shows now, and what the player's tile covers."""

import math

import numpy as np
from numpy.typing import NDArray

from capture.crops import Pixels, Point, Rect
from core.places.sorter import Sorter, tile_crop, tile_pictures, tile_size
from core.places.trail import Trail
from core.profile.tiles import Tiles
from core.profile.views import TRAIL_CHANNELS

_SIDES = (-1, 0), (1, 0), (0, -1), (0, 1)


class TileMap:
    def __init__(self, tiles: Tiles, box: Rect) -> None:
        self.tiles, self.crop = tiles, tile_crop(tiles, box)
        self.shown = np.zeros((tiles.rows, tiles.columns), np.uint8)
        """The number of each tile's kind."""
        self.planes = np.zeros((len(tiles.names) + TRAIL_CHANNELS, *self.shown.shape), np.uint8)
        """Where each kind is, be it under the player, and then the trail."""
        self.planes[0] = 255
        self.trail = Trail(self.planes[-TRAIL_CHANNELS:])
        self.player: Point | None = None
        """Where it was last seen."""
        self._names = tiles.names
        self._numbers = {name: number for number, name in enumerate(self._names)}
        self._players_kind = self._numbers.get(tiles.player or "")
        self._ground = self.shown.copy()  # as `shown`, with what the player covers in its place
        self._sorter = Sorter(tiles, tile_size(tiles, box))
        self._pixels: Pixels | None = None

    def look(self, pixels: Pixels) -> None:
        """Only the tiles that have changed are sorted again."""
        pixels, before = np.ascontiguousarray(pixels), self._pixels
        self._pixels = pixels
        rows, columns = self._changes(pixels, before)
        if len(rows):
            pictures = tile_pictures(self.tiles, pixels)[rows, columns]
            self._take(rows.tolist(), columns.tolist(), self._sorter.kinds_of(pictures).tolist())

    def _take(self, rows: list[int], columns: list[int], kinds: list[int]) -> None:
        found, planes = [], self.planes
        for y, x, kind in zip(rows, columns, kinds, strict=True):
            if kind == self._players_kind:
                found.append((x, y))
            else:
                planes[self._ground.item(y, x), y, x] = planes[self.shown.item(y, x), y, x] = 0
                self._ground[y, x] = kind
            self.shown[y, x], planes[kind, y, x] = kind, 255
        if not self._shows_player():
            # One that was showing all along counts too, for a player that is drawn twice.
            found = found or [(x, y) for y, x in np.argwhere(self.shown == self._players_kind)]
        if found:
            self.player = min(found, key=lambda place: math.dist(place, self.player or place))
            self._lay_trail()

    def begin_level(self) -> None:
        self.trail.wipe()
        for y, x in np.argwhere(self.shown == self._players_kind):
            self.planes[self._ground[y, x], y, x], self._ground[y, x] = 0, 0
            self.planes[0, y, x] = 255
        if self._shows_player():
            self._lay_trail()

    def count(self, kind: str) -> int:
        return int(np.count_nonzero(self.planes[self._numbers[kind]]))

    def count_near_player(self, kind: str, *, beside: bool) -> int | None:
        if not (self.player and self._shows_player()):
            return None
        (x, y), (rows, columns), number = self.player, self.shown.shape, self._numbers[kind]
        places = [(x + dx, y + dy) for dx, dy in _SIDES] if beside else [(x, y)]
        inside = ((x, y) for x, y in places if 0 <= x < columns and 0 <= y < rows)
        return sum(self._ground.item(y, x) == number for x, y in inside)

    def _shows_player(self) -> bool:
        return bool(self.player and self.shown.item(self.player[::-1]) == self._players_kind)

    def _lay_trail(self) -> None:
        assert self.player
        self.trail.arrive(self.player, self._names[self._ground.item(self.player[::-1])])

    def _changes(self, pixels: Pixels, before: Pixels | None) -> tuple[NDArray[np.intp], ...]:
        rows, columns = self.shown.shape
        if before is None:
            return np.ones((rows, columns)).nonzero()
        bands, old_bands = pixels.reshape(rows, -1), before.reshape(rows, -1)
        # Whole rows first, and several bytes at a time: in most steps nearly all are the same.
        word = f"u{math.gcd(bands.shape[1], 8)}"
        changed = np.flatnonzero((bands.view(word) != old_bands.view(word)).any(axis=1))
        lines = (bands[changed] != old_bands[changed]).reshape(
            -1, len(pixels) // rows, pixels[0].size
        )
        tiles = lines.any(axis=1).reshape(len(changed), columns, pixels[0].size // columns)
        which, changed_columns = tiles.any(axis=2).nonzero()
        return changed[which], changed_columns
