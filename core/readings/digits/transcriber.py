"""Turns a line of glyphs into text, from taught digits, remembered ones and OCR, in that order."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

from capture.crops import Pixels
from core.readings.digits.course import Course
from core.readings.digits.glyphs import Glyph
from core.readings.digits.guesses import Guess, Trust, guesses, uncleaned_text
from core.readings.digits.lines import LOOSE, SPACE, WIDE_SPACE, Line
from core.readings.digits.memory import Memory
from core.readings.digits.notation import UNKNOWN, digits_in
from core.readings.digits.writing import Writing

_SEPARATORS = ".,:'\uff1a"


class Transcriber:
    def __init__(self, course: Course) -> None:
        self._course, self._font = course, course.font
        # Of the numbers seen so far, as shares of the box's.
        self._heights = {_height(each.writing, each.line) for each in course.lessons}
        self._memory = Memory()

    def at_once(self, writing: Writing, line: Line) -> str | None:
        """None where it would take OCR."""
        known = self._course.known(writing, line)
        texts = [text for text in known if text]
        if len(texts) < len(known):
            texts = self._memory.texts(line, known) or []
        return _joined(writing, line, texts) if texts else None

    def by_ocr(self, writing: Writing, pixels: Pixels, line: Line) -> str:
        if writing.is_clean and (text := self.at_once(writing, line)) is not None:
            return text
        known, guessed = self._course.known(writing, line), guesses(line)
        likeliest = [taught or guess.text for taught, guess in zip(known, guessed, strict=True)]
        expected = digits_in("".join(likeliest))
        uncleaned = uncleaned_text(pixels, line, expected) if expected else ""
        least = self._least_trust(writing, line)
        guessed = [
            _weighed(guess, least if is_seconded else max(least, Trust.CERTAIN))
            for guess, is_seconded in zip(guessed, _seconded(likeliest, uncleaned), strict=True)
        ]
        texts = [
            self._settled(writing, glyph, taught, guess)
            for glyph, taught, guess in zip(line.glyphs, known, guessed, strict=True)
        ]
        familiar = [
            text or self._memory.digits(g) for g, text in zip(line.glyphs, known, strict=True)
        ]
        texts = _plausible(line, texts, familiar)
        text = "".join(texts)
        if not digits_in(text):
            return _joined(writing, line, texts)
        if not _agree(text, uncleaned, writing):
            return UNKNOWN
        witnessed = [
            guess.trust >= Trust.SURE and guess.text == text and not writing.at_side(glyph)
            for glyph, guess, text in zip(line.glyphs, guessed, texts, strict=True)
        ]
        self._memory.learn(line, texts, witnessed)
        if sum(w and t.isdigit() for w, t in zip(witnessed, texts, strict=True)) > 1:
            self._heights.add(_height(writing, line))
        return _joined(writing, line, texts)

    def _least_trust(self, writing: Writing, line: Line) -> int:
        """Many a sprite looks like a digit, so a lone one must be as tall as earlier numbers."""
        if sum(not glyph.mark for glyph in line.glyphs) > 1:
            return Trust.LIKELY
        if not self._heights:
            return Trust.SURE
        height = _height(writing, line)
        is_as_tall = any(0.8 <= height / other <= 1.25 for other in self._heights)
        return Trust.LIKELY if is_as_tall else Trust.CERTAIN + 1

    def _settled(self, writing: Writing, glyph: Glyph, taught: str | None, guess: Guess) -> str:
        is_sure, is_certain = guess.trust >= Trust.SURE, guess.trust is Trust.CERTAIN
        if glyph.mark or (is_sure and guess.text.isalpha() and taught in ("0", "1", None)):
            return guess.text
        if taught:
            return taught
        if self._font and guess.text.isdigit():
            match = self._font.nearest(glyph, writing.size)
            if match.is_near and match.text == guess.text:
                return guess.text
            if guess.text in self._font and match.text != guess.text and not is_certain:
                return UNKNOWN  # the user has shown this digit, and it looks otherwise
        is_risky = writing.at_top_or_bottom(glyph) or (guess.text == "1" and not writing.is_clean)
        if is_risky and guess.text.isdigit() and not is_certain:
            return UNKNOWN
        remembered = self._memory.digits(glyph)
        if is_sure and guess.text.isdigit() and remembered not in (None, guess.text):
            self._memory.doubt(glyph, guess.text)
            return UNKNOWN
        return guess.text if is_sure else remembered or UNKNOWN


def _height(writing: Writing, line: Line) -> float:
    return line.height_px / writing.size[1]


def _weighed(guess: Guess, least_trust: int) -> Guess:
    if not digits_in(guess.text):
        return guess
    trust = max(guess.trust, Trust.SURE) if guess.trust >= least_trust else Trust.NONE
    return guess._replace(trust=trust)


def _seconded(texts: list[str], uncleaned: str) -> list[bool]:
    """For each text, whether the uncleaned crop has the same digits in its place."""
    own, others = [*map(digits_in, texts)], digits_in(uncleaned)
    if sum(map(len, own)) != len(others):
        return [False] * len(texts)
    ends = accumulate(map(len, own))
    return [others[:end].endswith(digits) for digits, end in zip(own, ends, strict=True)]


def _agree(text: str, uncleaned: str, writing: Writing) -> bool:
    """OCR reads an uncleaned crop poorly, so of a clean one it can only tell what got lost."""
    digits, others = digits_in(text), digits_in(uncleaned)
    if re.search(r"-\d", uncleaned) and "-" not in text:
        return False
    if _has_mark_within(text, ":") and not _has_mark_within(uncleaned, _SEPARATORS):
        return False  # the tips of a 3 can come off as a colon
    if _has_mark_within(uncleaned, _SEPARATORS) and not _has_mark_within(text, _SEPARATORS):
        return False
    if writing.is_clean:
        return digits == others or digits not in others
    return digits == others and "+" not in text  # +4 is points just won, printed over the score


def _has_mark_within(text: str, marks: str) -> bool:
    return bool(re.search(rf"\d[{marks}]\d", text))


def _plausible(line: Line, texts: list[str], known: Sequence[str | None]) -> list[str]:
    """OCR finds digits in any blot, so those whose shape belies them become unknown."""
    digits = [glyph for glyph, text in zip(line.glyphs, texts, strict=True) if text.isdigit()]
    singles = [
        glyph.rect.width
        for glyph, text in zip(line.glyphs, texts, strict=True)
        if text.isdigit() and len(text) == 1 and text != "1"
    ]

    def fits(glyph: Glyph, text: str) -> bool:
        others = list(singles)
        if glyph.rect.width in others and len(text) == 1 and text != "1":
            others.remove(glyph.rect.width)
        each_px = glyph.rect.width / (len(text) - 0.4 * text.count("1"))
        if len(digits) == 1 and glyph.is_solid:
            return False  # a 1 with neither flag nor foot, all alone, could be any bar
        if others and text != "1" and not min(others) / 1.4 - 1 <= each_px <= 1.4 * max(others) + 1:
            return False
        return glyph.rect.height >= 0.7 * max(digit.rect.height for digit in digits)

    return [
        text if taught or not text.isdigit() or fits(glyph, text) else UNKNOWN
        for glyph, text, taught in zip(line.glyphs, texts, known, strict=True)
    ]


def _joined(writing: Writing, line: Line, texts: Sequence[str]) -> str:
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
            if space == LOOSE:
                space = SPACE if texts[place - 1][-1].isalpha() != texts[place][0].isalpha() else ""
            phrase += (UNKNOWN if is_break else space) + texts[place]
        phrases.append(phrase)
    return WIDE_SPACE.join(phrases)


def _may_be_cut(writing: Writing, line: Line, glyph: Glyph, text: str) -> bool:
    """What is left of an 8 at the side of the box is a perfect 3, but a narrow one."""
    if not writing.at_side(glyph) or text.isalpha():
        return False
    inner = [g.rect.width for g in line.glyphs if not writing.at_side(g) and g.aspect >= 0.45]
    return not inner or len(text) > 1 or glyph.rect.width < 0.95 * max(inner)
