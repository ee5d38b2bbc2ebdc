"""One view's frames. Games repeat themselves, so each distinct line of pixels is kept once."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from agents.replay.priorities import Slots
from capture.crops import Pixels

Lines = NDArray[np.int32]

_SHORTEST_LINE = 32  # narrower rows are joined, or their numbers would outweigh them
_NUMBER_BYTES = 4
_LINE_BOOKKEEPING_BYTES = 3 * _NUMBER_BYTES  # its uses, and a place each in `_free` and `_known`


def frame_bytes(shape: tuple[int, ...]) -> tuple[int, int]:
    """What every step costs, and what more it costs if all its lines are new."""
    count, length = _lines_in(shape)
    return count * _NUMBER_BYTES, count * (length + _LINE_BOOKKEEPING_BYTES)


class Frames:
    def __init__(self, shape: tuple[int, ...], steps: int, all_new_frames: int) -> None:
        self.shape = shape
        count, length = _lines_in(shape)
        size = count * all_new_frames
        self.pixels: Pixels = np.zeros((size, length), np.uint8)
        self.lines: Lines = np.zeros((steps, count), np.int32)
        self.on_store: Callable[[Slots, Lines], None] | None = None
        self._uses = np.zeros(size, np.int32)
        self._free, self._free_count = np.arange(size, dtype=np.int32)[::-1], size
        self._known = np.zeros(size, np.int32)  # the newest line with each hash
        self._factors = np.random.default_rng(0).integers(2**64, size=-(-length // 4), dtype="u8")

    @property
    def room(self) -> int:
        """For how many more frames, if all their lines are new."""
        return self._free_count // int(self.lines.shape[1])

    def get(self, slots: Slots) -> Pixels:
        return self.pixels.take(self.lines[slots], axis=0).reshape(*slots.shape, *self.shape)

    def store(self, slots: Slots, frames: Pixels) -> None:
        pixels = np.ascontiguousarray(frames).reshape(-1, self.pixels.shape[1])
        hashes = self._hashes(pixels)
        lines = self._known[hashes]
        missing = np.flatnonzero((self._uses[lines] == 0) | self._differ(lines, pixels))
        free_before = self._free_count
        while len(missing):  # again only if new lines share a hash
            new = missing[np.unique(hashes[missing], return_index=True)[1]]
            self._free_count -= len(new)
            places = self._free[self._free_count : self._free_count + len(new)]
            self.pixels[places], self._known[hashes[new]] = pixels[new], places
            lines[missing] = self._known[hashes[missing]]
            missing = missing[self._differ(lines[missing], pixels[missing])]
        np.add.at(self._uses, lines, np.int32(1))
        self.lines[slots] = lines.reshape(len(slots), -1)
        if self.on_store:
            self.on_store(slots, self._free[self._free_count : free_before].copy())

    def forget(self, slots: Slots) -> None:
        lines = self.lines[slots].ravel()
        np.subtract.at(self._uses, lines, np.int32(1))
        unused = np.unique(lines[self._uses[lines] == 0])
        self._free[self._free_count : self._free_count + len(unused)] = unused
        self._free_count += len(unused)

    def _hashes(self, pixels: Pixels) -> NDArray[np.int64]:
        padded = np.zeros((len(pixels), 4 * len(self._factors)), np.uint8)
        padded[:, : pixels.shape[1]] = pixels
        mixed = np.einsum("ij,j", padded.view(np.uint32), self._factors) >> np.uint64(32)
        return np.asarray(mixed % len(self._known), np.int64)

    def _differ(self, lines: Lines, pixels: Pixels) -> NDArray[np.bool_]:
        whole = f"V{pixels.shape[1]}"
        return np.ravel(self.pixels.take(lines, axis=0).view(whole) != pixels.view(whole))


def _lines_in(shape: tuple[int, ...]) -> tuple[int, int]:
    """How many lines a frame has, and how long they are."""
    rows, width = math.prod(shape[:-1]), shape[-1]
    joined = next(
        (n for n in range(1, rows) if rows % n == 0 and n * width >= _SHORTEST_LINE), rows
    )
    return rows // joined, joined * width
