"""Finds a reading's label in a crop, so that the rest of a status line need not be read."""

from bisect import bisect
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from capture.crops import Rect, union
from core.readings.digits.glyphs import Glyph, are_one_sign
from core.readings.digits.guesses import rough_texts
from core.readings.digits.lines import WIDE_SPACE, Line
from core.readings.spelling import spans_of

_MOST_LOOKS = 6


class Field(NamedTuple):
    """A label, and the places where its number may be."""

    label: Line
    beside: Line | None  # the label again, and the phrase that follows it
    beneath: Line | None


class _Place(NamedTuple):
    line: Line
    start: int
    end: int


class Label:
    def __init__(self, text: str) -> None:
        self._text = text
        self._looks: deque[list[Glyph]] = deque(maxlen=_MOST_LOOKS)
        self._has_a_rival = False  # as Score has in High Score

    def field_at_once(self, lines: Sequence[Line]) -> Field | None:
        """Where the label looks as it did when OCR found it."""
        for look in self._looks:
            if places := [place for line in lines for place in _places_of(look, line)]:
                return self._field(places, lines)
        return None

    def field_by_ocr(self, lines: Sequence[Line]) -> Field | None:
        if field := self.field_at_once(lines):
            return field
        places = [place for line in lines for place in self._places_in(line)]
        for line, start, end in places:
            self._looks.appendleft(line.glyphs[start:end])
        return self._field(places, lines)

    def _places_in(self, line: Line) -> Iterator[_Place]:
        texts = [space + text for space, text in zip(line.spaces, rough_texts(line), strict=True)]
        ends = list(accumulate(map(len, texts)))
        for first, after in spans_of(self._text, "".join(texts)):
            yield _Place(line, bisect(ends, first), bisect(ends, after - 1) + 1)

    def _field(self, places: list[_Place], lines: Sequence[Line]) -> Field | None:
        self._has_a_rival |= len(places) > 1
        if self._has_a_rival:
            places = [place for place in places if place.start in place.line.phrase_starts()]
        return _field_at(places[0], lines) if len(places) == 1 else None


def _places_of(look: list[Glyph], line: Line) -> Iterator[_Place]:
    for start in range(len(line.glyphs) - len(look) + 1):
        begins_word = not start or line.spaces[start] or line.glyphs[start - 1].mark
        pairs = zip(look, line.glyphs[start:], strict=False)
        if begins_word and all(a.has_size_of(b) and are_one_sign(a, b) for a, b in pairs):
            yield _Place(line, start, start + len(look))


def _field_at(place: _Place, lines: Sequence[Line]) -> Field:
    line, start, end = place
    while end < len(line.glyphs) and line.glyphs[end].mark and not line.spaces[end]:
        end += 1
    label, beside = line.part(start, end), None
    if end < len(line.glyphs):
        breaks = (at for at in range(end + 1, len(line.glyphs)) if line.spaces[at] == WIDE_SPACE)
        beside = line.part(start, next(breaks, len(line.glyphs)))
    return Field(label, beside, _phrase_beneath(_around(label), lines))


def _phrase_beneath(label: Rect, lines: Sequence[Line]) -> Line | None:
    lower = [line for line in lines if line.top >= label.bottom]
    if not lower:
        return None
    phrases = [
        phrase
        for phrase in min(lower, key=lambda line: line.top).phrases()
        if _around(phrase).x < label.right and _around(phrase).right > label.x
    ]
    return phrases[0] if len(phrases) == 1 else None


def _around(line: Line) -> Rect:
    return union(glyph.rect for glyph in line.glyphs)
