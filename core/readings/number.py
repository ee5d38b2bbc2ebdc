"""A number shown in digits: right or unsure, and never a guess."""

import hashlib
import re
from typing import Literal

from capture.crops import Pixels
from core.readings.reading import Reader, Reading

_LEAST_CONFIDENCE = 0.85
_REMEMBERED_CROPS = 100_000
_NUMBER = re.compile(
    r"""
    # A label. A lone letter may be a misread digit, and a hyphen on a word is no minus sign.
    (?: \D* (?: [:$€£]\s* | [a-z]{2}\s+ | [a-z]{3}(?!-) ) )?
    (?P<number> -? (?: \d{1,3} (?:,\d{3})+ | \d+ ) (?: \.\d{1,2} )? )  # 12.345 is ambiguous
    (?: \s*% | \s*[a-z]{3}\D* )?  # a unit; a lone K or M would change the value
    """,
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)


class NumberReading(Reading):
    kind: Literal["number"] = "number"

    def reader(self) -> Reader:
        return read_number

    @property
    def is_share(self) -> bool:
        return False


_remembered: dict[bytes, float | None] = {}


def read_number(pixels: Pixels) -> float | None:
    """Recognition takes milliseconds, so crops are remembered by their pixels."""
    key = hashlib.sha256(pixels.tobytes()).digest() + str(pixels.shape).encode()
    try:
        return _remembered[key]
    except KeyError:
        from core.readings.ocr import recognise  # the window never loads it

        if len(_remembered) >= _REMEMBERED_CROPS:
            _remembered.clear()
        text, confidence = recognise(pixels)
        value = _remembered[key] = parse_number(text) if confidence >= _LEAST_CONFIDENCE else None
        return value


def parse_number(text: str) -> float | None:
    match = _NUMBER.fullmatch(text)
    return float(match["number"].replace(",", "")) if match else None
