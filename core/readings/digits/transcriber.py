"""Turns a line of glyphs into text, from taught digits, remembered ones and OCR, in that order."""

from collections.abc import Sequence

from capture.crops import Pixels
from core.readings.digits.course import Course
from core.readings.digits.glyphs import Glyph
from core.readings.digits.guesses import Guess, Trust, guesses
from core.readings.digits.joining import joined
from core.readings.digits.lines import Line
from core.readings.digits.memory import Memory
from core.readings.digits.notation import UNKNOWN, digits_in
from core.readings.digits.second_opinion import agree, seconded, uncleaned_text, with_currency
from core.readings.digits.writing import Writing

_NEVER = Trust.CERTAIN + 1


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
        return joined(writing, line, texts) if texts else None

    def by_ocr(self, writing: Writing, pixels: Pixels, line: Line) -> str:
        if writing.is_clean and (text := self.at_once(writing, line)) is not None:
            return text
        known, guessed = self._course.known(writing, line), guesses(line)
        likeliest = [taught or guess.text for taught, guess in zip(known, guessed, strict=True)]
        expected = digits_in("".join(likeliest))
        uncleaned = uncleaned_text(pixels, line, expected) if expected else ""
        least = self._least_trust(writing, line, guessed)
        guessed = [
            _weighed(guess, least if is_seconded else max(least, Trust.CERTAIN))
            for guess, is_seconded in zip(guessed, seconded(likeliest, uncleaned), strict=True)
        ]
        texts = [
            self._settled(writing, glyph, taught, guess)
            for glyph, taught, guess in zip(line.glyphs, known, guessed, strict=True)
        ]
        familiar = [
            text or self._memory.digits(g) for g, text in zip(line.glyphs, known, strict=True)
        ]
        texts = with_currency(_plausible(line, texts, familiar), uncleaned)
        text = "".join(texts)
        if not digits_in(text):
            return joined(writing, line, texts)
        if not agree(text, uncleaned, writing):
            return UNKNOWN
        witnessed = [
            guess.trust >= Trust.SURE and guess.text == text and not writing.at_side(glyph)
            for glyph, guess, text in zip(line.glyphs, guessed, texts, strict=True)
        ]
        self._memory.learn(line, texts, witnessed)
        if sum(w and t.isdigit() for w, t in zip(witnessed, texts, strict=True)) > 1:
            self._heights.add(_height(writing, line))
        return joined(writing, line, texts)

    def _least_trust(self, writing: Writing, line: Line, guessed: list[Guess]) -> int:
        """Many a sprite looks like a digit, so a lone one has more to prove."""
        trusted = "".join(guess.text for guess in guessed if guess.trust)
        is_among_litter = not writing.is_clean and not all(guess.trust for guess in guessed)
        if is_among_litter and sum(map(str.isalnum, trusted)) <= 2:
            return _NEVER
        if sum(not glyph.mark for glyph in line.glyphs) > 1:
            return Trust.LIKELY
        if self._heights:
            height = _height(writing, line)
            is_as_tall = any(0.8 <= height / other <= 1.25 for other in self._heights)
            return Trust.LIKELY if is_as_tall else _NEVER
        # Most games begin at 0, before there is any height to go by.
        return Trust.SURE if writing.is_clean or trusted == "0" else Trust.CERTAIN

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
            is_plain_to_see = is_certain and writing.is_clean
            if guess.text in self._font and match.text != guess.text and not is_plain_to_see:
                return UNKNOWN  # the user has shown this digit, and it looks otherwise
        # A busy background makes bars of its own, and fills the gaps between digits.
        may_be_made_up = not writing.is_clean and (guess.text == "1" or len(guess.text) > 1)
        is_risky = may_be_made_up or writing.at_top_or_bottom(glyph)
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
        if text == "8" and glyph.is_in_pieces and sum(d.is_in_pieces for d in digits) == 1:
            return False  # a small percent sign
        if others and text != "1" and not min(others) / 1.4 - 1 <= each_px <= 1.4 * max(others) + 1:
            return False
        return glyph.rect.height >= 0.7 * max(digit.rect.height for digit in digits)

    return [
        text if taught or not text.isdigit() or fits(glyph, text) else UNKNOWN
        for glyph, text, taught in zip(line.glyphs, texts, known, strict=True)
    ]
