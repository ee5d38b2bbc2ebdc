"""What OCR makes of a line as the game drew it, which shows what cleaning lost or made up."""

import re
from itertools import accumulate

import cv2
import numpy as np

from capture.crops import Pixels, union
from core.readings.digits.glyphs import digit_width_px
from core.readings.digits.guesses import text_of
from core.readings.digits.lines import Line
from core.readings.digits.notation import digits_in
from core.readings.digits.writing import Writing

_MARK = re.compile(r"\d[.,:'\uff1a]\d")
_TELLING_MARK = re.compile(r"\d[.,:\uff1a](?:\d\d?|\d{4,})(?!\d)")  # not between thousands
_CURRENCIES = "$€£¥"


def uncleaned_text(pixels: Pixels, line: Line, expected_digits: str) -> str:
    window = _surroundings(pixels, line)
    stretch = min(0.55 * line.height_px / digit_width_px(line.glyphs), 1)
    text = text_of(window, stretch)
    is_gibberish = sum(not character.isascii() for character in text) > 1
    if digits_in(text) == expected_digits or "%" in text or is_gibberish:
        return text
    # The model stumbles over stripes, and over colours of like brightness.
    soft = cv2.GaussianBlur(window, (0, 0), line.height_px / 14)
    bold = cv2.normalize(soft, soft, 0, 255, cv2.NORM_MINMAX)
    again = text_of(np.asarray(255 - bold, np.uint8), stretch)
    return again if digits_in(again) == expected_digits else text


def _surroundings(pixels: Pixels, line: Line) -> Pixels:
    """Wide enough to show a digit that cleaning lost, but not an empty stretch."""
    around, margin = union(glyph.rect for glyph in line.glyphs), line.height_px // 5 + 1
    left = max(around.x - line.height_px, line.room[0])
    right = min(around.right + line.height_px, line.room[1] or pixels.shape[1])
    window = pixels[max(line.top - margin, 0) : line.top + line.height_px + margin, left:right]
    changes = np.flatnonzero((window[:, 1:] != window[:, :-1]).any(axis=(0, 2)))
    if not changes.size:
        return window
    return window[:, max(changes[0] - 2 * margin, 0) : changes[-1] + 2 * margin + 2]


def with_currency(texts: list[str], uncleaned: str) -> list[str]:
    """Cleaning loses the thin stroke that tells $ from S."""
    if sum(map(len, texts)) != len(uncleaned):
        return texts
    others = (uncleaned[end - 1] for end in accumulate(map(len, texts)))
    return [
        other if other in _CURRENCIES and len(text) == 1 and text.isalpha() else text
        for text, other in zip(texts, others, strict=True)
    ]


def seconded(texts: list[str], uncleaned: str) -> list[bool]:
    """For each text, whether the uncleaned crop has the same digits in its place."""
    own, others = [*map(digits_in, texts)], digits_in(uncleaned)
    if sum(map(len, own)) != len(others):
        return [False] * len(texts)
    ends = accumulate(map(len, own))
    return [others[:end].endswith(digits) for digits, end in zip(own, ends, strict=True)]


def agree(text: str, uncleaned: str, writing: Writing) -> bool:
    """OCR reads an uncleaned crop poorly, so of a clean one it can only tell what got lost."""
    digits, others = digits_in(text), digits_in(uncleaned)
    if re.search(r"-\d", uncleaned) and "-" not in text:
        return False
    if any(sign in uncleaned and sign not in text for sign in "%/" + _CURRENCIES):
        return False
    if _TELLING_MARK.search(text) and not _MARK.search(uncleaned):
        return False  # the tips of a 3 can come off as a point or a colon
    if _TELLING_MARK.search(uncleaned) and not _MARK.search(text):
        return False
    if writing.is_clean:
        return digits == others or digits not in others
    return digits == others and "+" not in text  # +4 is points just won, printed over the score
