"""How many of a box's pixels changed since the last step: none, on a frozen screen."""

from typing import Literal

import cv2
from pydantic import Field

from capture.crops import Pixels, grey
from core.readings.reading import PixelReading, Reader


class MotionReading(PixelReading):
    has_memory = True

    kind: Literal["motion"] = "motion"
    tolerance: int = Field(8, ge=0, le=254)
    """A pixel whose brightness changes by no more than this, of 255, counts as still."""

    @property
    def is_share(self) -> bool:
        return False

    def reader(self) -> Reader:
        last: Pixels | None = None

        def moved(pixels: Pixels) -> float | None:
            nonlocal last
            before, last = last, grey(pixels)
            if before is None or before.shape != last.shape:
                return None
            difference = cv2.absdiff(before, last)
            return cv2.countNonZero(
                cv2.threshold(difference, self.tolerance, 1, cv2.THRESH_BINARY)[1]
            )

        return moved
