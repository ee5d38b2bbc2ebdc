"""What the agent sees of a box."""

import math

from pydantic import Field

from capture.crops import Colours, Crop, Rect
from capture.settings import HIDDEN, Settings

_DEFAULT_PIXELS = 3600
_LONGEST_SIDE = 256


class View(Settings):
    box: str = Field(json_schema_extra=HIDDEN)
    """The box to look at."""
    width: int = Field(64, ge=4, le=_LONGEST_SIDE)
    """Width of the picture that the agent gets. Smaller learns faster, if the game still shows."""
    height: int = Field(64, ge=4, le=_LONGEST_SIDE)
    """Height of the picture that the agent gets."""
    colours: Colours = "grey"
    """Grey is fastest. Keep colour, or one channel, where colour tells things apart."""
    stack: int = Field(4, ge=1, le=8, title="Frames")
    """How many recent frames the agent sees at once, so that it can tell speed and direction."""
    max_of_two: bool = Field(False, title="Cure flicker")
    """Keep the brighter of two frames. It erases dark sprites on a light background."""
    moving_only: bool = Field(False, title="Hide background")
    """Show only what has moved in the last few seconds. For games whose background changes."""

    @classmethod
    def fitted(cls, box: str, rect: Rect) -> "View":
        """A view with the shape of its box, small enough to learn from quickly."""
        shrink = min(math.sqrt(_DEFAULT_PIXELS / (rect.width * rect.height)), 1)
        width, height = (
            min(max(round(side * shrink / 4) * 4, 4), _LONGEST_SIDE) for side in rect.size
        )
        return cls(box=box, width=width, height=height)

    @property
    def frame_shape(self) -> tuple[int, int, int]:
        return 3 if self.colours == "colour" else 1, self.height, self.width

    @property
    def stack_shape(self) -> tuple[int, int, int]:
        """Frames lie along the channels, oldest first."""
        return self.stack * self.frame_shape[0], self.height, self.width

    def crop(self, rect: Rect) -> Crop:
        return Crop(rect, (self.width, self.height), self.colours, self.max_of_two)
