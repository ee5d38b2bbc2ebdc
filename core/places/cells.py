"""A cell view's frame, from a map of tiles."""

from typing import cast

import cv2
import numpy as np

from capture.crops import Pixels, Point, Rect
from core.places.tile_map import TileMap
from core.profile.tiles import Tiles
from core.profile.views import TRAIL_CHANNELS, View


def tiles_seen(view: View, tiles: Tiles, player: Point | None) -> Rect:
    """In columns and rows. It may reach beyond the box."""
    width, height = view.width * view.tiles_per_cell, view.height * view.tiles_per_cell
    x, y = player if player and view.centred else (tiles.columns // 2, tiles.rows // 2)
    return Rect(x - width // 2, y - height // 2, width, height)


class CellEye:
    def __init__(self, view: View, tile_map: TileMap) -> None:
        self._view, self._map = view, tile_map
        trail = range(-TRAIL_CHANNELS, 0) if view.trail else ()
        self._channels = np.array([*map(tile_map.tiles.names.index, view.tiles), *trail])
        self._square = np.ones((view.tiles_per_cell, view.tiles_per_cell), np.uint8)

    def frame(self) -> Pixels:
        view, tile_map, side = self._view, self._map, len(self._square)
        x, y, width, height = tiles_seen(view, tile_map.tiles, tile_map.player)
        inside = tile_map.planes[self._channels, max(y, 0) : y + height, max(x, 0) : x + width]
        frame = np.zeros((len(inside), height, width), np.uint8)
        frame[:, max(-y, 0) :, max(-x, 0) :][:, : inside.shape[1], : inside.shape[2]] = inside
        if side == 1:
            return frame
        brightest = cv2.dilate(frame.reshape(-1, width), self._square, anchor=(0, 0))
        return cast(Pixels, brightest[::side, ::side].reshape(-1, view.height, view.width))
