"""The table of readings: named values taken from a box each step, or unsure."""

from typing import Annotated

from pydantic import Field

from core.readings.colour import BarReading, ColourReading
from core.readings.motion import MotionReading
from core.readings.number import NumberReading
from core.readings.palette import PaletteReading
from core.readings.picture import PictureReading
from core.readings.places import TilesReading, TrailReading
from core.readings.screen import ScreenReading
from core.readings.text import TextReading

AnyReading = Annotated[
    NumberReading
    | ColourReading
    | PaletteReading
    | BarReading
    | PictureReading
    | TextReading
    | MotionReading
    | ScreenReading
    | TilesReading
    | TrailReading,
    Field(discriminator="kind"),
]
