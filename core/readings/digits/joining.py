"""Joins the texts of a line's glyphs, with the spaces and the doubts that their places call for."""

import re
from collections.abc import Sequence
from itertools import pairwise

from core.readings.digits.glyphs import Glyph
from core.readings.digits.lines import LOOSE, SPACE, WIDE_SPACE, Line
from core.readings.digits.notation import UNKNOWN, digits_in
from core.readings.digits.writing import Writing

_FIGURES = re.compile(rf"\d(?:[{SPACE}{LOOSE}]?\d)+")
_THOUSANDS = re.compile(rf"(?:\d{LOOSE}?){{0,2}}\d(?:[{SPACE}{LOOSE}]\d(?:{LOOSE}?\d){{2}})+")


def joined(writing: Writing, line: Line, texts: Sequence[str]) -> str:
    at_rim = any(map(writing.at_top_or_bottom, line.glyphs))
    if at_rim and all(glyph.is_solid for glyph in line.glyphs):
        return UNKNOWN  # stripes, and not a row of ones
    texts = [
        UNKNOWN if _may_be_cut(writing, line, glyph, text) else text
        for glyph, text in zip(line.glyphs, texts, strict=True)
    ]
    # Things of another colour, or far apart, are not one number.
    starts = [
        place
        for place, (glyph, space) in enumerate(zip(line.glyphs, line.spaces, strict=True))
        if not place or space == WIDE_SPACE or (space == SPACE and glyph in writing.recoloured)
    ]
    phrases = []
    for start, end in pairwise([*starts, len(texts)]):
        phrase = texts[start]
        for place in range(start + 1, end):
            between_digits = texts[place - 1][-1].isdigit() and texts[place][0].isdigit()
            is_break = between_digits and line.glyphs[place] in writing.recoloured
            space = line.spaces[place]
            if space == LOOSE and not between_digits:
                space = SPACE if texts[place - 1][-1].isalpha() != texts[place][0].isalpha() else ""
            phrase += (UNKNOWN if is_break else space) + texts[place]
        phrases.append(_FIGURES.sub(_closed_up, phrase))
    return WIDE_SPACE.join(phrases)


def _closed_up(figures: re.Match[str]) -> str:
    """The space before a 1 can pass for its usual room, as in 2 598 193."""
    if SPACE in figures[0] and LOOSE in figures[0] and _THOUSANDS.fullmatch(figures[0]):
        return f"{int(digits_in(figures[0])):,}".replace(",", SPACE)
    return figures[0].replace(LOOSE, "")


def _may_be_cut(writing: Writing, line: Line, glyph: Glyph, text: str) -> bool:
    """What is left of an 8 at the side of the box is a perfect 3, but a narrow one."""
    if not writing.at_side(glyph) or text.isalpha():
        return False
    inner = [g.rect.width for g in line.glyphs if not writing.at_side(g) and g.aspect >= 0.45]
    return not inner or len(text) > 1 or glyph.rect.width < 0.95 * max(inner)
