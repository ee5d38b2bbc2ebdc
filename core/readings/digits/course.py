"""All that a reading's examples teach: digits, ink colours and labels."""

from collections.abc import Iterable

from capture.crops import Pixels
from core.readings.digits import ink
from core.readings.digits.font import Font
from core.readings.digits.lessons import Hints, Lesson, lesson
from core.readings.digits.lines import Line
from core.readings.digits.writing import Writing


class Course:
    def __init__(self, examples: Iterable[tuple[Pixels, str]], hints: Hints | None = None) -> None:
        self.font = Font()
        self.colours: list[ink.Colour] = []
        self.lessons: list[Lesson] = []
        unclear = [example for example in examples if not self._learn(*example, hints)]
        # The digits of the other examples may show where the number is in these.
        for pixels, typed in unclear:
            self._learn(pixels, typed, hints)

    def known(self, writing: Writing, line: Line) -> list[str | None]:
        return [glyph.mark or self.font.known(glyph, writing.size) for glyph in line.glyphs]

    def without_label(self, line: Line) -> Line | None:
        labelled = (each for each in self.lessons if each.end - each.start < len(each.line.glyphs))
        return next(filter(None, (each.without_label(line) for each in labelled)), None)

    def _learn(self, pixels: Pixels, typed: str, hints: Hints | None) -> bool:
        found = lesson(pixels, typed, self.font, hints)
        if found is None or found.is_ambiguous:
            return False
        found.teach(self.font)
        self.lessons.append(found)
        colour = found.writing.colour
        if colour and not any(ink.are_alike(colour, known) for known in self.colours):
            self.colours.append(colour)
        return True
