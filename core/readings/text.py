"""Whether a box shows some words."""

from typing import ClassVar, Literal

from capture.crops import Pixels
from core.readings.reading import Inspection, PixelReading, Reader
from core.readings.spelling import plain


class TextReading(PixelReading):
    has_memory: ClassVar[bool] = True  # words may have to wait their turn to be read

    kind: Literal["text"] = "text"
    contains: str = "GAME OVER"
    """The reading is 1 while the box shows these words, in any case or spacing, and else 0."""

    def reader(self) -> Reader:
        if not plain(self.contains):
            return lambda pixels: None
        from core.readings.words.watcher import Watcher  # the window never loads OCR

        return Watcher(self.contains)

    @property
    def is_share(self) -> bool:
        return False

    def show(self, value: float) -> str:
        return "yes" if value else "no"

    def inspect(self, pixels: Pixels) -> Inspection:
        if plain(self.contains):
            return Inspection(pixels)
        return Inspection(pixels, "Type the words to look for, with at least one letter or digit.")
