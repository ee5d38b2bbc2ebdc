"""Gives a crop's value, and remembers it."""

import hashlib
import threading
from collections.abc import Sequence
from functools import cached_property

from capture.crops import Pixels
from core.readings.digits.finder import Finder, Finding
from core.readings.digits.notation import Notation
from core.readings.digits.slips import Slip, likely_slip
from core.readings.ocr import load_recogniser

_REMEMBERED_CROPS = 50_000


class NumberReader:
    """Copies of a game share one, from threads of their own if they run in real time."""

    def __init__(self, notation: Notation, examples: Sequence[tuple[Pixels, str]]) -> None:
        load_recogniser()  # now, and not in the middle of a game
        self._finder = Finder(notation, examples)
        self._lock = threading.RLock()
        self._typed = {_key(pixels): value for pixels, value in self._finder.typed_values}
        self._values: dict[bytes, float] = {}
        # OCR has failed on these. Each is looked at again once OCR has read another number.
        self._hopeless: dict[bytes, int] = {}
        self._successes = 0

    def value_at_once(self, pixels: Pixels) -> float | None:
        """Without OCR."""
        key = _key(pixels)
        with self._lock:
            if key not in self._values and self._hopeless.get(key) != self._successes:
                finding = self._finder.at_once(pixels)
                if finding.meaning is not None or finding.is_blank or key in self._hopeless:
                    self._remember(key, finding)
            return self._values.get(key)

    def is_worth_ocr(self, pixels: Pixels) -> bool:
        return _key(pixels) not in self._hopeless

    def value(self, pixels: Pixels) -> float | None:
        key = _key(pixels)
        with self._lock:
            if self.value_at_once(pixels) is None and key not in self._hopeless:
                finding = self._finder.by_ocr(pixels)
                self._successes += finding.meaning is not None
                self._remember(key, finding)
            return self._values.get(key)

    def finding(self, pixels: Pixels) -> Finding:
        with self._lock:
            return self._finder.find(pixels)

    @cached_property
    def slip(self) -> Slip | None:
        return likely_slip(self._finder.lessons)

    def _remember(self, key: bytes, finding: Finding) -> None:
        if len(self._values) + len(self._hopeless) >= _REMEMBERED_CROPS:
            self._values.clear()
            self._hopeless.clear()
        value = finding.meaning if isinstance(finding.meaning, float) else self._typed.get(key)
        if value is None:
            self._hopeless[key] = self._successes
        else:
            self._values[key] = value


def _key(pixels: Pixels) -> bytes:
    return hashlib.sha1(pixels.tobytes()).digest() + str(pixels.shape).encode()
