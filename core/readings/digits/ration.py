"""Keeps a box that shows no number, and never stands still, from costing OCR at every step."""

from capture.crops import Pixels
from core.readings.digits.reader import NumberReader

# OCR that finds no number takes a credit. They come back slowly, or when it does find one.
_MOST_CREDITS = 10
_STEPS_PER_CREDIT = 40
_KEPT_FOR_STILL_CROPS = 5


class RationedReader:
    """Follows one copy of a game, step by step."""

    def __init__(self, reader: NumberReader) -> None:
        self._reader = reader
        self._credits: float = _MOST_CREDITS
        self._shown = b""
        self._value: float | None = None
        self._is_put_off = False

    def __call__(self, pixels: Pixels) -> float | None:
        self._earn(1 / _STEPS_PER_CREDIT)
        before, self._shown = self._shown, pixels.tobytes()
        is_still = before == self._shown
        if not is_still:
            self._value = self._reader.value_at_once(pixels)
            self._is_put_off = self._value is None and self._reader.is_worth_ocr(pixels)
        if self._is_put_off and self._credits >= (1 if is_still else _KEPT_FOR_STILL_CROPS):
            self._value, self._is_put_off = self._reader.value(pixels), False
            self._earn(-1 if self._value is None else 1)
        return self._value

    def _earn(self, credits: float) -> None:
        self._credits = min(self._credits + credits, _MOST_CREDITS)
