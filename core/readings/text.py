"""Whether a box shows some words."""

from typing import Literal

from capture.crops import Pixels
from core.readings.reading import Reader, Reading
from core.readings.spelling import plain


class TextReading(Reading):
    kind: Literal["text"] = "text"
    contains: str = "GAME OVER"
    """The reading is 1 while the box shows these words, in any case or spacing, and else 0."""

    def reader(self) -> Reader:
        from core.readings.ocr import recognise  # the window never loads it

        def read(pixels: Pixels) -> float:
            return float(plain(self.contains) in plain(recognise(pixels)[0]))

        return read

    @property
    def is_share(self) -> bool:
        return False

    def show(self, value: float) -> str:
        return "yes" if value else "no"
