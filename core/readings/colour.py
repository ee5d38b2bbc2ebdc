"""The share of a box that has one colour."""

from typing import Literal

import cv2
import numpy as np
from pydantic import Field

from capture.crops import Pixels
from core.readings.reading import Reader, Reading


class ColourReading(Reading):
    kind: Literal["colour"] = "colour"
    colour: str = Field("#ffffff", pattern="^#[0-9a-fA-F]{6}$")
    """The colour to look for, as #rrggbb."""
    tolerance: int = Field(24, ge=0, le=255)
    """How far red, green and blue may each be off, from 0 to 255."""

    def reader(self) -> Reader:
        colour = np.array(list(bytes.fromhex(self.colour[1:])), float)
        lowest, highest = colour - self.tolerance, colour + self.tolerance

        def share(pixels: Pixels) -> float:
            matching = cv2.inRange(pixels, lowest, highest)
            return cv2.countNonZero(matching) / matching.size

        return share
