"""Finds the number in a crop: tries each way of seeing it until one leaves no doubt."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from capture.crops import Pixels
from core.readings.digits.course import Course
from core.readings.digits.guesses import rough_texts
from core.readings.digits.label import Field, Label
from core.readings.digits.lines import WIDE_SPACE, Line
from core.readings.digits.notation import UNKNOWN, Meaning, Notation
from core.readings.digits.transcriber import Transcriber
from core.readings.digits.writing import Writing, familiar_writings, writings
from core.readings.reading import Question

_RIVAL_HEIGHT = 0.8  # a line less tall than this share of the main one is its caption

_Transcribe = Callable[[Line], str | None]


class Finding(NamedTuple):
    meaning: Meaning
    writing: Writing
    number: Line | None = None  # where it is or should be, without a label that was asked for

    @property
    def is_blank(self) -> bool:
        return self.writing.is_clean and not self.writing.lines


class Finder:
    def __init__(self, notation: Notation, examples: Sequence[tuple[Pixels, str]]) -> None:
        self._notation = notation
        self._label = Label(notation.after)
        self._course = Course(examples, rough_texts)
        self.lessons = self._course.lessons
        self._transcriber = Transcriber(self._course)
        self._colours = list(self._course.colours)
        self.typed_values: list[tuple[Pixels, float]] = []
        for pixels, typed in examples:
            self._take_as_answer(pixels, typed)

    def find(self, pixels: Pixels) -> Finding:
        finding = self.at_once(pixels)
        return self.by_ocr(pixels) if finding.meaning is None else finding

    def at_once(self, pixels: Pixels) -> Finding:
        """From glyphs that were taught, or that OCR has read before."""
        tried = []
        for writing in familiar_writings(pixels, self._colours):
            transcribe = partial(self._transcriber.at_once, writing)
            tried.append(self._finding(writing, transcribe, self._label.field_at_once))
            if tried[-1].meaning is not None:
                return tried[-1]
        return tried[0]

    def by_ocr(self, pixels: Pixels) -> Finding:
        tried = []
        for writing in writings(pixels):
            transcribe = partial(self._transcriber.by_ocr, writing, pixels)
            tried.append(self._finding(writing, transcribe, self._label.field_by_ocr))
            if tried[-1].meaning is not None:
                if writing.colour:
                    self._colours = list(dict.fromkeys([writing.colour, *self._course.colours]))
                return tried[-1]
        return tried[0]

    def _finding(
        self,
        writing: Writing,
        transcribe: _Transcribe,
        field_in: Callable[[list[Line]], Field | None],
    ) -> Finding:
        lines = writing.lines
        if self._notation.part != "ratio":
            for number in filter(None, map(self._course.without_label, lines)):
                alone = self._notation._replace(after="", part="ask")
                if isinstance(meaning := alone.meaning(transcribe(number) or ""), float):
                    return Finding(meaning, writing, number)
        if not self._notation.after:
            lines = [line for line in lines if line.height_px >= _RIVAL_HEIGHT * lines[0].height_px]
            return Finding(self._meaning(lines, transcribe), writing, next(iter(lines), None))
        if not (field := field_in(lines)):
            return Finding(None, writing)
        if field.beside:
            text = transcribe(field.beside) or UNKNOWN
            if not field.beneath or re.search(rf"\d|{UNKNOWN}", text):
                number = field.beside.part(len(field.label.glyphs), len(field.beside.glyphs))
                return Finding(self._notation.meaning(text), writing, number)
        if not field.beneath:
            return Finding(None, writing)
        meaning = self._meaning([field.label, field.beneath], transcribe)
        return Finding(meaning, writing, field.beneath)

    def _meaning(self, lines: list[Line], transcribe: _Transcribe) -> Meaning:
        texts = []
        for line in sorted(lines, key=lambda line: line.top):
            if (text := transcribe(line)) is None:
                return None
            is_alone = self._notation.part == "ask" and not self._notation.after
            texts.append(_without_pictures(text) if is_alone else text)
        return self._notation.meaning(WIDE_SPACE.join(texts))

    def _take_as_answer(self, pixels: Pixels, typed: str) -> None:
        """Typing 12345 for 12.345 also tells what the point means."""
        shown = self._notation._replace(after="").meaning(typed)
        if not isinstance(shown, float):
            return
        self.typed_values.append((pixels, shown))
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
