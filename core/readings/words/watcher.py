"""Watches one box for a phrase, and spends OCR only on rows of letters that are new."""

from collections import deque
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from capture.crops import Pixels, Rect
from core.readings.ocr import load_recogniser, recognise
from core.readings.spelling import appears_in, plain
from core.readings.words.rows import Row, find_rows, small_enough

# Reading a row takes a credit. They come back slowly, which bounds OCR's share of a step.
_MOST_CREDITS = 12
_STEPS_PER_CREDIT = 50
# Play can look like writing, but writing mostly stands still and is of one colour.
_KEPT_FOR_EACH_SIGN = 4
_REMEMBERED_ROWS = 200
_MOST_ROWS = 8
_THUMBNAIL_HEIGHT_PX = 10
_SAME = 90  # of 255, at the spot where two thumbnails differ most


class _Print(NamedTuple):
    """Enough of a row to know it again, wherever it is and whatever is behind it."""

    rect: Rect
    thumbnail: NDArray[np.uint8]

    @classmethod
    def of(cls, row: Row) -> "_Print":
        size = (
            _THUMBNAIL_HEIGHT_PX * max(round(row.rect.width / row.rect.height), 1),
            _THUMBNAIL_HEIGHT_PX,
        )
        small = cv2.resize(row.ink, size, interpolation=cv2.INTER_AREA)
        return cls(row.rect, cast("NDArray[np.uint8]", cv2.blur(small, (2, 2))))

    def matches(self, other: "_Print") -> bool:
        return (
            abs(self.rect.width - other.rect.width) <= 1
            and abs(self.rect.height - other.rect.height) <= 1
            and self.thumbnail.shape == other.thumbnail.shape
            and cv2.norm(self.thumbnail, other.thumbnail, cv2.NORM_INF) <= _SAME
        )


class Watcher:
    def __init__(self, phrase: str) -> None:
        load_recogniser()  # now, and not in the middle of a game
        self._phrase = phrase
        self._letters = len(plain(phrase))
        # The phrase may be broken over lines between any two words.
        shortest = min((word for word in map(plain, phrase.split()) if word), key=len, default="")
        self._least = min(len(shortest), 3), min(len(set(shortest)), 2)
        self._credits: float = _MOST_CREDITS
        self._read: deque[tuple[_Print, tuple[str, str]]] = deque(maxlen=_REMEMBERED_ROWS)
        self._unread: list[_Print] = []  # at the last step
        self._found: list[Row] = []
        self._settled: tuple[Pixels, float] | None = None

    def __call__(self, pixels: Pixels) -> float | None:
        self._credits = min(self._credits + 1 / _STEPS_PER_CREDIT, _MOST_CREDITS)
        if self._settled and np.array_equal(self._settled[0], pixels):
            return self._settled[1]
        unread_before, self._unread, small = self._unread, [], small_enough(pixels)
        if self._found and all(row.still_shows_in(small) for row in self._found):
            self._settled = pixels.copy(), 1.0
            return 1.0
        self._found = []
        for rows in self._rows(small):
            texts = [self._texts(row, unread_before) for row in rows]
            for way in zip(*texts, strict=True):
                if appears_in(self._phrase, "".join(way)):
                    alone = [appears_in(self._phrase, text) for text in way]
                    self._found = list(compress(rows, alone if any(alone) else way))
                    self._settled = pixels.copy(), 1.0
                    return 1.0
        self._settled = None if self._unread else (pixels.copy(), 0.0)
        is_waiting = any(_has_stayed(each, unread_before) for each in self._unread)
        return None if is_waiting else 0.0

    def _rows(self, pixels: Pixels) -> list[list[Row]]:
        """Those of each shade, light or dark, that has letters enough for the phrase."""
        return [
            _longest(rows)
            for rows in find_rows(pixels, *self._least)
            if sum(row.letters for row in rows) >= 0.7 * self._letters
        ]

    def _texts(self, row: Row, unread_before: Sequence[_Print]) -> tuple[str, str]:
        known_by = _Print.of(row)
        for other, texts in self._read:
            if known_by.matches(other):
                return texts
        doubts = (not _has_stayed(known_by, unread_before)) + (not row.is_one_colour)
        if self._credits < 1 + doubts * _KEPT_FOR_EACH_SIGN:
            self._unread.append(known_by)
            return "", ""
        self._credits -= 1
        drawn = _recognised(row.pixels, row)
        margin = row.rect.height // 4 + 1
        is_found = appears_in(self._phrase, drawn)
        texts = drawn, drawn if is_found else _recognised(255 - np.pad(row.ink, margin), row)
        self._read.appendleft((known_by, texts))
        return texts


def _recognised(picture: Pixels, row: Row) -> str:
    # Game fonts are wider than print, and read better (and sooner) once narrowed.
    stretch = min(0.8 * row.letters * row.rect.height / row.rect.width, 0.8)
    return "".join(character.text for character in recognise(picture, stretch))


def _has_stayed(row: _Print, before: Sequence[_Print]) -> bool:
    return any(
        abs(row.rect.x - old.rect.x) + abs(row.rect.y - old.rect.y) <= 1 and row.matches(old)
        for old in before
    )


def _longest(rows: list[Row]) -> list[Row]:
    least_px = sorted(row.rect.width for row in rows)[-_MOST_ROWS:][0]
    return [row for row in rows if row.rect.width >= least_px]
