"""A screen taught by example: some pictures of it, and some of anything else."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from capture.crops import Pixels, scale
from capture.settings import HIDDEN
from core.pictures import Embedded, embedded, unembedded
from core.readings.reading import Inspection, PixelReading, Reader

MOST_EXAMPLES = 32
_SIZE = 32, 24
_NOISE_VARIANCE = 64.0
_UNTAUGHT_THRESHOLD = 0.5

_Vectors = NDArray[np.float32]


class ScreenReading(PixelReading):
    """1 on an example of the screen, and 0 as far from them as the other examples usually are."""

    kind: Literal["screen"] = "screen"
    showing: tuple[Embedded, ...] = Field(
        min_length=1, max_length=MOST_EXAMPLES, json_schema_extra=HIDDEN
    )
    """Small pictures of the box while the screen shows."""
    other: tuple[Embedded, ...] = Field((), max_length=MOST_EXAMPLES, json_schema_extra=HIDDEN)
    """Small pictures of the box at other times."""

    @classmethod
    def of(cls, box: str, pixels: Pixels) -> "ScreenReading":
        return cls(box=box, showing=(_example(pixels),))

    def taught(self, crops: list[Pixels], *, showing: bool) -> "ScreenReading":
        setting = "showing" if showing else "other"
        examples = list(dict.fromkeys([*getattr(self, setting), *map(_example, crops)]))
        kept = np.unique(np.linspace(0, len(examples) - 1, MOST_EXAMPLES).round().astype(int))
        return self.changed(**{setting: [examples[index] for index in kept if examples]})

    def reader(self) -> Reader:
        likeness = _Likeness(_vectors(self.showing), _vectors(self.other))
        return lambda pixels: likeness.of(_vector(pixels))

    def margins(self) -> tuple[float, float]:
        """The highest value among the other examples, and the lowest among the screen's own."""
        showing, other = _vectors(self.showing), _vectors(self.other)
        likeness = _Likeness(showing, other)
        own = [likeness.of(example, leave_out=index) for index, example in enumerate(showing)]
        return max(map(likeness.of, other), default=0), min(own) if len(own) > 1 else 1

    def suggested_threshold(self) -> float:
        return round(sum(self.margins()) / 2, 2) if self.other else _UNTAUGHT_THRESHOLD

    def inspect(self, pixels: Pixels) -> Inspection:
        highest_other, lowest_own = self.margins()
        warning = (
            "The two kinds of example overlap. Forget them, and record each at the right time."
        )
        return Inspection(pixels, warning * (highest_other >= lowest_own))


class _Likeness:
    def __init__(self, showing: _Vectors, other: _Vectors) -> None:
        if not len(other):
            other = np.tile(showing.reshape(-1, 3).mean(axis=0), (1, showing.shape[1] // 3))
        # A pixel tells most if it differs between the two kinds, and is steady within each.
        gap = showing.mean(axis=0) - other.mean(axis=0)
        spread = 4 * showing.var(axis=0) + other.var(axis=0) + _NOISE_VARIANCE
        self._weights = np.sqrt((gap**2 + _NOISE_VARIANCE) / (gap**2 + spread) / spread)
        self._showing = showing * self._weights
        self._far = max(float(np.median([self._distances(o).min() for o in other])), 1)

    def of(self, vector: _Vectors, leave_out: int | None = None) -> float:
        distances = self._distances(vector)
        if leave_out is not None:
            distances[leave_out] = np.inf
        return max(1 - float(distances.min()) / self._far, 0)

    def _distances(self, vector: _Vectors) -> _Vectors:
        differences = self._showing - vector * self._weights
        distances: _Vectors = np.einsum("ij,ij->i", differences, differences)
        return distances


def _example(pixels: Pixels) -> str:
    return embedded(scale(pixels, _SIZE))


def _vector(pixels: Pixels) -> _Vectors:
    return scale(pixels, _SIZE).ravel().astype(np.float32)


def _vectors(examples: tuple[str, ...]) -> _Vectors:
    return np.array([_vector(unembedded(example)) for example in examples], np.float32)
