"""Reads a crop as a number: tries each way of seeing it until one leaves no doubt."""

import hashlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from capture.crops import Pixels
from core.readings.digits.course import Course
from core.readings.digits.guesses import guesses
from core.readings.digits.lines import WIDE_SPACE, Line
from core.readings.digits.notation import UNKNOWN, Notation
from core.readings.digits.transcriber import Transcriber
from core.readings.digits.writing import Writing, familiar_writings, writings
from core.readings.reading import Question

_REMEMBERED_CROPS = 50_000
_RIVAL_HEIGHT = 0.8  # a line less tall than this share of the main one is its caption


class Finding(NamedTuple):
    meaning: float | Question | None
    writing: Writing


class NumberReader:
    def __init__(self, notation: Notation, examples: Sequence[tuple[Pixels, str]]) -> None:
        self._notation = notation
        self._course = Course(examples, lambda line: [guess.text for guess in guesses(line)])
        self._transcriber = Transcriber(self._course.font)
        self._colours = list(self._course.colours)
        self._values: dict[bytes, float | None] = {}
        self._typed: dict[bytes, float] = {}
        for pixels, typed in examples:
            self._take_as_answer(pixels, typed)

    def __call__(self, pixels: Pixels) -> float | None:
        key = _key(pixels)
        if key not in self._values:
            if len(self._values) >= _REMEMBERED_CROPS:
                self._values.clear()
            meaning = self.find(pixels).meaning
            self._values[key] = meaning if isinstance(meaning, float) else self._typed.get(key)
        return self._values[key]

    def find(self, pixels: Pixels) -> Finding:
        for writing in familiar_writings(pixels, self._colours):
            meaning = self._meaning(writing, partial(self._transcriber.at_once, writing))
            if meaning is not None:
                return Finding(meaning, writing)
        tried = []
        for writing in writings(pixels):
            meaning = self._meaning(writing, partial(self._transcriber.by_ocr, writing, pixels))
            if meaning is not None:
                if writing.colour:
                    self._colours = list(dict.fromkeys([writing.colour, *self._course.colours]))
                return Finding(meaning, writing)
            tried.append(writing)
        return Finding(None, tried[0])

    def _meaning(
        self, writing: Writing, transcribe: Callable[[Line], str | None]
    ) -> float | Question | None:
        lines = writing.lines
        if self._notation.part != "ratio":
            for number in filter(None, map(self._course.without_label, lines)):
                alone = self._notation._replace(after="", part="ask")
                if isinstance(meaning := alone.meaning(transcribe(number) or ""), float):
                    return meaning
        if not self._notation.after:
            lines = [line for line in lines if line.height_px >= _RIVAL_HEIGHT * lines[0].height_px]
        texts = []
        for line in sorted(lines, key=lambda line: line.top):
            if (text := transcribe(line)) is None:
                return None
            texts.append(_without_pictures(text) if self._notation.part == "ask" else text)
        return self._notation.meaning(WIDE_SPACE.join(texts))

    def _take_as_answer(self, pixels: Pixels, typed: str) -> None:
        """Typing 12345 for 12.345 also tells what the point means."""
        shown = self._notation._replace(after="").meaning(typed)
        if not isinstance(shown, float):
            return
        self._typed[_key(pixels)] = shown
        if isinstance(question := self.find(pixels).meaning, Question):
            unanswered = self._notation
            for settings in question.answers.values():
                self._notation = Notation(**{**unanswered._asdict(), **settings})
                if self.find(pixels).meaning == shown:
                    return
            self._notation = unanswered


def _without_pictures(text: str) -> str:
    """Leaves out what stands well apart from a number, and is neither word nor digit."""
    phrases = text.split(WIDE_SPACE)
    kept = [
        p
        for p in phrases
        if any(map(str.isdigit, p))
        or p.replace(" ", "").isalpha() > (len(p) < 2)
        or ":" in p
        or p == "-"
    ]
    return WIDE_SPACE.join(kept) if kept or UNKNOWN not in text else text


def _key(pixels: Pixels) -> bytes:
    return hashlib.sha1(pixels.tobytes()).digest() + str(pixels.shape).encode()
