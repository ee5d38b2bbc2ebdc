"""Notices a typed value that is probably a slip, as it would spoil every number with that digit."""

from collections.abc import Sequence
from typing import NamedTuple

from core.readings.digits.glyphs import Glyph, are_one_sign
from core.readings.digits.guesses import Trust, guesses
from core.readings.digits.lessons import Lesson


class Slip(NamedTuple):
    number: str
    typed_digit: str
    seen_digit: str


def likely_slip(lessons: Sequence[Lesson]) -> Slip | None:
    """A digit that OCR is certain is another, unless a second example says the same."""
    for lesson in lessons:
        guessed = dict(zip(lesson.line.glyphs, guesses(lesson.line), strict=True))
        others = [other for other in lessons if other is not lesson]
        for text, glyph in lesson.glyphs:
            seen, trust = guessed[glyph]
            if trust is Trust.CERTAIN and seen != text and not _is_backed(text, glyph, others):
                return Slip("".join(text for text, _ in lesson.glyphs), text, seen)
    return None


def _is_backed(text: str, glyph: Glyph, lessons: Sequence[Lesson]) -> bool:
    taught = (pair for lesson in lessons for pair in lesson.glyphs)
    return any(other_text == text and are_one_sign(glyph, other) for other_text, other in taught)
