"""A number shown in digits: right or unsure, and never a guess."""

from typing import Literal, Self

from pydantic import Field, field_validator

from capture.crops import Pixels
from capture.errors import BadInput
from capture.settings import HIDDEN, Settings
from core.pictures import Embedded, embedded
from core.readings.digits.notation import DecimalMark, Notation, Part, checked
from core.readings.digits.unsure import UnsureCrops
from core.readings.reading import Inspection, Question, Reader, Reading

__all__ = ["Example", "NumberReading", "UnsureCrops"]


class Example(Settings):
    picture: Embedded
    """A crop of the box."""
    typed: str
    """The number in it, as the user typed it."""

    @field_validator("typed")
    @classmethod
    def _is_a_number(cls, typed: str) -> str:
        try:
            return checked(typed)
        except BadInput as error:
            raise ValueError(str(error)) from None


class NumberReading(Reading):
    kind: Literal["number"] = "number"
    after: str = ""
    """Read the number that follows this label, such as Gold, wherever it is in the box."""
    part: Part = "ask"
    """Which number counts when there are several, as in 3/5; ratio is the first over the second."""
    decimal_mark: DecimalMark = "ask"
    """The mark before decimals: with point, 12.345 is about 12, and with comma it is 12345."""
    examples: tuple[Example, ...] = Field(default=(), json_schema_extra=HIDDEN)
    """Crops whose value the user typed. They teach the game's own digits."""

    def reader(self) -> Reader:
        return lambda pixels: m if isinstance(m := self._meaning(pixels), float) else None

    @property
    def is_share(self) -> bool:
        return self.part == "ratio"

    def inspect(self, pixels: Pixels) -> Inspection:
        meaning = self._meaning(pixels)
        return Inspection(pixels, question=meaning if isinstance(meaning, Question) else None)

    def taught(self, pixels: Pixels, typed: str) -> Self:
        """A copy that knows the digits in this crop. It needs no OCR, so the window may call it."""
        example = Example(picture=embedded(pixels), typed=checked(typed))
        others = [other for other in self.examples if other.picture != example.picture]
        return self.changed(examples=(*others, example))

    def _meaning(self, pixels: Pixels) -> float | Question | None:
        from core.readings.ocr import recognise  # the window never loads it

        text, confidence = recognise(pixels)
        notation = Notation(self.after, self.decimal_mark, self.part)
        return notation.meaning(text) if confidence >= 0.85 else None
