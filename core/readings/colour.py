"""One colour in a box: how much of it there is and where, or how far a bar of it reaches."""

import re
from collections.abc import Callable
from typing import Annotated, Literal, cast

import cv2
import numpy as np
from pydantic import AfterValidator, Field

from capture.crops import Pixels, size_of
from core.readings.reading import Inspection, Reader, Reading, highlighted

# Of the bar's thickness, so that a frame around it and text over it do no harm.
_SOLID = 0.3
_TURNS = {"right": 0, "down": 1, "left": 2, "up": 3}


def _checked_colour(colour: str) -> str:
    if not re.fullmatch("#[0-9a-fA-F]{6}", colour):
        raise ValueError("a colour is written as #rrggbb, such as #ff8000")
    return colour


class OfOneColour(Reading):
    colour: Annotated[str, AfterValidator(_checked_colour)] = "#ffffff"
    """The colour to look for, as #rrggbb."""
    tolerance: int = Field(24, ge=0, le=255)
    """How far red, green and blue may each be off, from 0 to 255."""

    def matcher(self) -> Callable[[Pixels], Pixels]:
        colour = np.array(list(bytes.fromhex(self.colour[1:])), float)
        lowest, highest = colour - self.tolerance, colour + self.tolerance
        return lambda pixels: cast(Pixels, cv2.inRange(pixels, lowest, highest))

    def inspect(self, pixels: Pixels) -> Inspection:
        return Inspection(highlighted(pixels, self.matcher()(pixels)))


class ColourReading(OfOneColour):
    kind: Literal["colour"] = "colour"
    measure: Literal["share", "across", "height"] = "share"
    """The share of the box in this colour, or how far right or how high the colour is."""

    def reader(self) -> Reader:
        matching = self.matcher()

        def share(pixels: Pixels) -> float:
            mask = matching(pixels)
            return cv2.countNonZero(mask) / mask.size

        def position(pixels: Pixels) -> float | None:
            moments, (width, height) = cv2.moments(matching(pixels), True), size_of(pixels)
            if not moments["m00"]:
                return None
            if self.measure == "across":
                return moments["m10"] / moments["m00"] / max(width - 1, 1)
            return 1 - moments["m01"] / moments["m00"] / max(height - 1, 1)

        return share if self.measure == "share" else position


class BarReading(OfOneColour):
    kind: Literal["bar"] = "bar"
    grows: Literal["right", "left", "up", "down"] = "right"
    """The way that the bar fills."""
    colour_is: Literal["filled", "empty"] = "filled"
    """Which part has the colour. If the bar changes colour as it drains, pick its empty part."""

    def reader(self) -> Reader:
        matching, filled = self.matcher(), self.colour_is == "filled"
        turns = _TURNS[self.grows] + 2 * (not filled)

        def level(pixels: Pixels) -> float:
            mask = np.rot90(matching(pixels), turns)  # so that the colour starts at the left
            solid = np.flatnonzero(np.count_nonzero(mask, axis=0) >= _SOLID * len(mask))
            reach = float(solid[-1] + 1) / mask.shape[1] if solid.size else 0.0
            return reach if filled else 1 - reach

        return level
