"""Collects the crops that a number reading was unsure of, to ask the user about the best ones."""

from typing import TYPE_CHECKING

from capture.crops import Pixels

if TYPE_CHECKING:
    from core.readings.number import NumberReading

_MOST_CROPS = 200


class UnsureCrops:
    def __init__(self) -> None:
        self._crops: dict[bytes, Pixels] = {}

    def add(self, pixels: Pixels) -> None:
        if len(self._crops) < _MOST_CROPS:
            self._crops[pixels.tobytes()] = pixels.copy()

    def most_useful(self, reading: "NumberReading") -> Pixels | None:
        return next((crop for crop in self._crops.values() if crop.std(axis=(0, 1)).any()), None)

    def dismiss(self, pixels: Pixels) -> None:
        self._crops.pop(pixels.tobytes(), None)
