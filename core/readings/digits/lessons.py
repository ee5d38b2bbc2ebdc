"""Works out which glyphs of a crop are the number that the user typed."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import cv2
import numpy as np

from capture.crops import Pixels
from core.readings.digits.font import Font
from core.readings.digits.glyphs import NEAR, SAME, TWINS, Glyph, are_one_sign, differences
from core.readings.digits.ink import HALF_COVERED
from core.readings.digits.lines import WIDE_SPACE, Line
from core.readings.digits.notation import UNKNOWN
from core.readings.digits.writing import Writing, writings

# What OCR takes each glyph of a line for. The window's process has no OCR, and does without.
Hints = Callable[[Line], Sequence[str]]

_STRANGERS = 0.75


class Lesson(NamedTuple):
    writing: Writing
    line: Line
    start: int  # the number's glyphs in the line; the others are its label
    end: int
    glyphs: list[tuple[str, Glyph]]
    is_ambiguous: bool = False

    def teach(self, font: Font) -> None:
        for text, glyph in self.glyphs:
            font.add(text, glyph, self.writing.size)

    def contradicts(self, other: "Lesson | None") -> bool:
        if other is None or other.is_ambiguous or self.is_ambiguous:
            return False
        return any(
            text != other_text and _apart(glyph, other_glyph) <= TWINS
            for text, glyph in self.glyphs
            for other_text, other_glyph in other.glyphs
        )

    def without_label(self, line: Line) -> Line | None:
        """What another line has in the number's place, if the rest of it is the same."""
        start, end = self.start, len(line.glyphs) - (len(self.line.glyphs) - self.end)
        own = self.line.glyphs[:start] + self.line.glyphs[self.end :]
        others = line.glyphs[:start] + line.glyphs[end:]
        # One sign proves little: a $ is much like an 8.
        most_apart = NEAR if len(own) > 2 else TWINS
        pairs = zip(own, others, strict=False)
        if end <= start or not all(are_one_sign(*pair, most_apart) for pair in pairs):
            return None
        return line.part(start, end)


def lesson(pixels: Pixels, typed: str, font: Font, hints: Hints | None = None) -> Lesson | None:
    """None if the typed number fits nowhere in the crop."""
    signs = [sign for sign in typed if sign.isdigit() or sign in "/%"]
    best: tuple[float, Lesson] | None = None
    for writing in writings(pixels):
        fits = [
            (fitness - 0.5 * rank, fit)
            for rank, whole in enumerate(writing.lines)
            for line in _with_touching_digits_cut(whole, len(signs))
            for fitness, fit in _fits(writing, line, signs, font, hints)
        ]
        fits.sort(key=lambda scored: -scored[0])
        if fits and (best is None or fits[0][0] > best[0] + 0.5):
            fitness, fit = fits[0]
            rivals = (rival for near, rival in fits[1:] if near > fitness - 0.25)
            is_ambiguous = any(not _teach_alike(fit, rival) for rival in rivals)
            best = fitness, fit._replace(is_ambiguous=is_ambiguous)
    return best[1] if best else None


def _with_touching_digits_cut(line: Line, wanted: int) -> Iterator[Line]:
    yield line
    for word in line.words():
        counts = {place: 1 for place in word if not line.glyphs[place].mark}
        if not 0 < len(counts) < wanted:
            continue
        for _ in range(wanted - len(counts)):
            counts[max(counts, key=lambda p: line.glyphs[p].rect.width / (counts[p] + 0.5))] += 1
        if all(line.glyphs[place].aspect >= 0.48 * n for place, n in counts.items() if n > 1):
            cut = line
            for place in reversed(counts):
                cut = cut.with_cut(place, counts[place]) if counts[place] > 1 else cut
            yield cut


def _fits(
    writing: Writing, line: Line, signs: list[str], font: Font, hints: Hints | None
) -> Iterator[tuple[float, Lesson]]:
    places = [place for place, glyph in enumerate(line.glyphs) if not glyph.mark]
    hinted = hints(line) if hints and len(places) >= len(signs) else [""] * len(line.glyphs)
    for first in range(len(places) - len(signs) + 1):
        chosen = places[first : first + len(signs)]
        start, end = chosen[0], chosen[-1] + 1
        glyphs = [(sign, line.glyphs[place]) for sign, place in zip(signs, chosen, strict=True)]
        if any(g.mark == UNKNOWN for g in line.glyphs[start:end]) or not _are_consistent(glyphs):
            continue
        zeros = _leading_zeros(line, start, glyphs)
        start -= len(zeros)
        fitness = float(_is_boundary(line, start) + _is_boundary(line, end))
        fitness -= line.spaces[start + 1 : end].count(WIDE_SPACE)
        for place, (sign, glyph) in zip(chosen, glyphs, strict=True):
            known = font.known(glyph, writing.size)
            fitness += (1 if known == sign else -1) if known else 0
            fitness += 1.5 * (hinted[place] == sign) + 0.5 * hinted[place].isdigit()
        if start and line.glyphs[start - 1].mark == "-":
            start -= 1
        yield fitness, Lesson(writing, line, start, end, [("0", zero) for zero in zeros] + glyphs)


def _is_boundary(line: Line, place: int) -> bool:
    return place in (0, len(line.glyphs)) or bool(line.spaces[place])


def _are_consistent(glyphs: list[tuple[str, Glyph]]) -> bool:
    """The same digit looks the same, two digits differ, and none is two that touch."""
    widths = [glyph.rect.width for text, glyph in glyphs if text.isdigit() and text != "1"]
    if widths and max(widths) > 1.6 * min(widths) + 1:
        return False
    return all(
        _apart(one, other) <= _STRANGERS if text == other_text else _apart(one, other) > TWINS
        for (text, one), (other_text, other) in combinations(glyphs, 2)
    )


def _leading_zeros(line: Line, start: int, typed: list[tuple[str, Glyph]]) -> list[Glyph]:
    """People type 450 for 00450."""
    first = start
    while not _is_boundary(line, first) and not line.glyphs[first - 1].mark:
        first -= 1
    extra = line.glyphs[first:start]
    if not extra or any(_apart(extra[0], glyph) > NEAR for glyph in extra):
        return []
    twins = {text for text, glyph in typed if _apart(glyph, extra[0]) <= SAME}
    are_zeros = twins == {"0"} if twins else len(extra) > 1 or _is_a_ring(extra[0])
    return extra if are_zeros else []


def _is_a_ring(glyph: Glyph) -> bool:
    paper = np.pad(glyph.cover <= HALF_COVERED, 1, constant_values=True).view(np.uint8)
    holes = cv2.connectedComponentsWithStats(paper, connectivity=4)[2][2:]
    return len(holes) == 1 and bool(holes[0, cv2.CC_STAT_HEIGHT] >= 0.5 * glyph.rect.height)


def _teach_alike(one: Lesson, other: Lesson) -> bool:
    pairs = zip(reversed(one.glyphs), reversed(other.glyphs), strict=False)
    return all(_apart(a, b) <= SAME for (_, a), (_, b) in pairs)


def _apart(one: Glyph, other: Glyph) -> float:
    return float(differences(one.shape, other))
