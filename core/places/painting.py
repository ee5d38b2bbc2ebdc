"""Cell views and trails, as pictures for people."""

from collections.abc import Sequence

import numpy as np

from capture.crops import Pixels
from core.profile.tiles import Tiles

_UNSEEN = 13, 15, 24
_FOOTPRINT = 255, 255, 255
_CELL_PX = 6
# The first is for tiles of no kind.
_COLOURS = (
    (235, 64, 80), (255, 222, 120), (44, 50, 72), (84, 110, 170), (150, 160, 196), (255, 150, 60),
    (150, 110, 80), (90, 230, 150), (190, 120, 240), (70, 200, 230), (240, 130, 190),
)  # fmt: skip


def colour_of(kind: str, tiles: Tiles) -> tuple[int, int, int]:
    number = tiles.names.index(kind)
    return _COLOURS[number and 1 + (number - 1) % (len(_COLOURS) - 1)]


def painted_cells(
    planes: Pixels, marks: Pixels | None, kinds: Sequence[str], tiles: Tiles
) -> Pixels:
    """Where kinds share a cell, the rarest shows. The trail is a dot in each cell."""
    picture = np.full((*planes.shape[1:], 3), _UNSEEN, np.uint8)
    for kind, plane in sorted(zip(kinds, planes, strict=False), key=lambda p: -int(p[1].sum())):
        picture[plane > 0] = colour_of(kind, tiles)
    large = picture.repeat(_CELL_PX, axis=0).repeat(_CELL_PX, axis=1)
    if marks is not None:
        dots, (rows, columns) = with_footprints(picture, marks), picture.shape[:2]
        large.reshape(rows, _CELL_PX, columns, _CELL_PX, 3)[:, 2:4, :, 2:4] = dots[:, None, :, None]
    return large


def with_footprints(picture: Pixels, marks: Pixels) -> Pixels:
    share = marks[0, ..., None] / 400
    tinted: Pixels = (picture * (1 - share) + np.array(_FOOTPRINT) * share).astype(np.uint8)
    return tinted
