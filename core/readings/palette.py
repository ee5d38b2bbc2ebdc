"""Which of several colours a box shows, each standing for a value of the user's choice."""

from collections.abc import Callable
from typing import Literal

import cv2
from pydantic import Field

from capture.crops import Pixels
from capture.settings import HIDDEN, Settings
from core.colours import MOST_COLOURS, Colour, Tolerance, matcher
from core.readings.reading import Inspection, PixelReading, Reader, highlighted


class Swatch(Settings):
    colour: Colour
    value: float = 1


class PaletteReading(PixelReading):
    kind: Literal["palette"] = "palette"
    swatches: tuple[Swatch, ...] = Field((), max_length=MOST_COLOURS, json_schema_extra=HIDDEN)
    """It reads the value of the colour that covers most of the box, or 0 while none shows."""
    tolerance: Tolerance = 24
    """How far red, green and blue may each be off, from 0 to 255."""
    least_share: float = Field(0.1, gt=0, le=1, title="Shows from")
    """How much of the box a colour must cover to count, from 0 to 1."""

    @property
    def is_share(self) -> bool:
        return False

    def reader(self) -> Reader:
        showing = self._finder()
        return lambda pixels: found[0] if (found := showing(pixels)) else 0.0

    def inspect(self, pixels: Pixels) -> Inspection:
        found = self._finder()(pixels)
        return Inspection(highlighted(pixels, found[1]) if found else pixels)

    def _finder(self) -> Callable[[Pixels], tuple[float, Pixels] | None]:
        matchers = [(s.value, matcher(s.colour, self.tolerance)) for s in self.swatches]

        def showing(pixels: Pixels) -> tuple[float, Pixels] | None:
            masks = ((value, matching(pixels)) for value, matching in matchers)
            most = max(masks, key=lambda found: cv2.countNonZero(found[1]), default=None)
            if most and cv2.countNonZero(most[1]) >= self.least_share * most[1].size:
                return most
            return None

        return showing
