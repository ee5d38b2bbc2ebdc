"""The table of readings: named values taken from a box each step, or unsure."""

from typing import Annotated

from pydantic import Field

from core.readings.colour import ColourReading
from core.readings.number import NumberReading
from core.readings.picture import PictureReading
from core.readings.text import TextReading

AnyReading = Annotated[
    NumberReading | ColourReading | PictureReading | TextReading, Field(discriminator="kind")
]
