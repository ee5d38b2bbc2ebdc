"""How well a box matches a picture taken from the game."""

import base64
from typing import Literal

import cv2
from pydantic import Field, field_validator

from capture.crops import Pixels, scale, size_of
from capture.errors import BadInput
from core.pictures import decode, encode
from core.readings.reading import Reader, Reading

# Lets a picture with no detail at all be matched by its colour.
_LEAST_VARIANCE = 64.0


class PictureReading(Reading):
    kind: Literal["picture"] = "picture"
    picture: str = Field(json_schema_extra={"hidden": True})
    """The picture to look for: a PNG in base64."""

    @field_validator("picture")
    @classmethod
    def _decodes(cls, picture: str) -> str:
        try:
            decode(base64.b64decode(picture))
        except BadInput:
            raise ValueError("the picture is damaged; take it again in Set up") from None
        return picture

    @classmethod
    def of(cls, box: str, pixels: Pixels) -> "PictureReading":
        return cls(box=box, picture=base64.b64encode(encode(pixels)).decode())

    def pixels(self) -> Pixels:
        return decode(base64.b64decode(self.picture))

    def reader(self) -> Reader:
        """1 for the same picture, 0 for one that is no closer than a blank would be."""
        wanted = self.pixels()
        detail = max(float(wanted.var(axis=(0, 1)).mean()), _LEAST_VARIANCE) * wanted.size

        def match(pixels: Pixels) -> float:
            difference = cv2.norm(scale(pixels, size_of(wanted)), wanted, cv2.NORM_L2SQR)
            return max(1 - difference / detail, 0.0)

        return match
