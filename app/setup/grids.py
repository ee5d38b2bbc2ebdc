"""Finding the grid of tiles in a loosely drawn box."""

import math
from collections import Counter

import numpy as np

from capture.crops import Pixels, Rect, Size, cut, grey, size_of
from core.places.sorter import Sorter, tile_crop, tile_pictures, tile_size
from core.profile.model import Box
from core.profile.tiles import MOST_TILES_ALONG, Tiles

_SMALLEST_TILE_PX, _LARGEST_TILE_PX = 4, 128
_EDGE, _ALIKE = 12, 4  # of 255
_MOST_LINES = 512
_FAINTEST, _NEARLY_AS_GOOD = 0.15, 0.85  # of the best


def fitted_grid(rect: Rect, game: Pixels) -> Box:
    """The box moved to the nearest edges of tiles, with their number. It is a guess."""
    shades, (width, height) = grey(rect.of(game)), size_of(game)
    x, tile_width, columns = _along(shades, rect.x, width)
    y, tile_height, rows = _along(shades.T, rect.y, height)
    tiles = Tiles(columns=columns, rows=rows)
    return Box(x=x, y=y, width=columns * tile_width, height=rows * tile_height, tiles=tiles)


def _along(shades: Pixels, start: int, limit: int) -> tuple[int, int, int]:
    """Where the first tile begins, how long each is, and how many there are."""
    shades = shades[:: math.ceil(len(shades) / _MOST_LINES)]
    length = shades.shape[1]
    edges = np.diff(shades.astype(np.int16))
    rows, columns = (np.abs(edges) > _EDGE).nonzero()

    def echo(size: int) -> int:
        """How many edges have their like this far on."""
        y, x = rows[columns < length - 1 - size], columns[columns < length - 1 - size]
        return int(np.count_nonzero(np.abs(edges[y, x + size] - edges[y, x]) <= _ALIKE))

    sizes = range(_SMALLEST_TILE_PX, min(length // 2, _LARGEST_TILE_PX) + 1)
    echoes = {size: echo(size) for size in sizes}
    if not any(echoes.values()):
        return start, length, 1
    # Edges repeat at every multiple of a tile's size, and by chance at any distance.
    by_chance = np.percentile([*echoes.values()], 70)
    least = _FAINTEST * (max(echoes.values()) - by_chance)
    clear = {
        size: count - by_chance for size, count in echoes.items() if count - by_chance >= least
    }
    totals = {size: sum(clear[far] for far in clear if far % size == 0) for size in clear}
    size = max(size for size in totals if totals[size] >= _NEARLY_AS_GOOD * max(totals.values()))

    def variety(phase: int) -> tuple[int, int]:
        """Cuts that go through tiles give more sorts of piece."""
        count = (length - phase) // size
        pieces = np.ascontiguousarray(shades[:, phase : phase + count * size]).reshape(-1, size)
        return len(set(pieces.view(f"V{size}").ravel().tolist())), min(phase, size - phase)

    phase = min(range(size), key=variety)
    first = start + phase - size * (2 * phase >= size and start + phase >= size)
    count = min(round((start + length - first) / size), (limit - first) // size, MOST_TILES_ALONG)
    return first, size, count


def resized_grid(box: Box, rect: Rect, within: Size) -> Box:
    """Dragging an edge adds or drops whole tiles. Moving the box is left free."""
    assert box.tiles
    if rect.size == box.rect.size:
        return box.changed(**rect._asdict())
    placed, counts = [], []
    for axis, count in enumerate((box.tiles.columns, box.tiles.rows)):
        start, size = box.rect[axis], box.rect.size[axis] / count
        first = max(round((rect[axis] - start) / size), -int(start / size))
        last = round((rect[axis] + rect.size[axis] - start) / size)
        last = min(last, int((within[axis] - start) / size))
        first = min(first, last - 1)
        placed.append((start + round(first * size), round((last - first) * size)))
        counts.append(last - first)
    (x, width), (y, height) = placed
    tiles = box.tiles.changed(columns=counts[0], rows=counts[1])
    return box.changed(x=x, y=y, width=width, height=height, tiles=tiles)


def pictures_in(box: Box, game: Pixels) -> Pixels:
    """By row and column."""
    assert box.tiles
    return tile_pictures(box.tiles, cut(tile_crop(box.tiles, box.rect), game))


def strangers(box: Box, game: Pixels) -> list[Pixels]:
    """The different pictures that are of no kind yet, the commonest first."""
    assert box.tiles
    grid = pictures_in(box, game)
    counts = Counter(picture.tobytes() for row in grid for picture in row)
    different = b"".join(data for data, _ in counts.most_common())
    pictures = np.frombuffer(different, np.uint8).reshape(-1, *grid.shape[2:])
    return list(pictures[Sorter(box.tiles, tile_size(box.tiles, box.rect)).kinds_of(pictures) == 0])
