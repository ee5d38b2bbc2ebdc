"""What the agent sees of a box."""

import math
from typing import Self

from pydantic import Field, model_validator

from capture.crops import Colours, Crop, Rect
from capture.settings import HIDDEN, Settings
from core.colours import MOST_COLOURS, Colour, Tolerance
from core.profile.tiles import MOST_KINDS

TRAIL_CHANNELS = 2

_DEFAULT_PIXELS = 3600
_LONGEST_SIDE = 256


class View(Settings):
    box: str = Field(json_schema_extra=HIDDEN)
    """The box to look at."""
    width: int = Field(64, ge=1, le=_LONGEST_SIDE)
    """Width of the picture that the agent gets. Smaller learns faster, if the game still shows."""
    height: int = Field(64, ge=1, le=_LONGEST_SIDE)
    """Height of the picture that the agent gets."""
    colours: Colours = "grey"
    """Grey is fastest. Keep colour, or one channel, where colour tells things apart."""
    stack: int = Field(4, ge=1, le=8, title="Frames")
    """How many recent frames the agent sees at once, so that it can tell speed and direction."""
    max_of_two: bool = Field(False, title="Cure flicker")
    """Keep the brighter of two frames. It erases dark sprites on a light background."""
    moving_only: bool = Field(False, title="Hide background")
    """Show only what has moved in the last few seconds. For games whose background changes."""
    sampled: bool = Field(False, title="Sampled points")
    """Each pixel is one point of the box, instead of the average of its part."""
    palette: tuple[Colour, ...] = Field((), max_length=MOST_COLOURS, json_schema_extra=HIDDEN)
    """With any, the agent sees only where these colours are: a channel for each."""
    tolerance: Tolerance = 24
    """How far red, green and blue may each be off a colour of the palette, from 0 to 255."""
    tiles: tuple[str, ...] = Field((), max_length=MOST_KINDS + 1, json_schema_extra=HIDDEN)
    """With any, it is a cell view of a box of tiles: a channel for each of these kinds."""
    tiles_per_cell: int = Field(1, ge=1, le=8)
    """Each cell shows every kind in a square this many tiles wide, so the view sees farther."""
    centred: bool = Field(True, title="Follows the player")
    """Keep the player's tile in the middle. Otherwise the middle of the box is."""
    trail: bool = False
    """Two more channels show how often, and how lately, the player has been at each place."""
    place_px: int = Field(16, ge=1, le=1024, title="Size of a place")
    """The trail counts visits to squares this many of the game's pixels wide."""

    @model_validator(mode="after")
    def _hides_once(self) -> Self:
        if self.palette and self.moving_only:
            raise ValueError("a palette hides the background already, so a view cannot have both")
        if self.tiles and (self.palette or self.moving_only or self.sampled):
            raise ValueError("a cell view has no palette, sampled points or hidden background")
        return self

    @classmethod
    def fitted(cls, box: str, rect: Rect) -> "View":
        """A view with the shape of its box, small enough to learn from quickly."""
        shrink = min(math.sqrt(_DEFAULT_PIXELS / (rect.width * rect.height)), 1)
        width, height = (
            min(max(round(side * shrink / 4) * 4, 4), _LONGEST_SIDE) for side in rect.size
        )
        return cls(box=box, width=width, height=height)

    @property
    def needs_player(self) -> bool:
        return self.trail

    @property
    def frame_shape(self) -> tuple[int, int, int]:
        channels = len(self.tiles or self.palette) or (3 if self.colours == "colour" else 1)
        return channels + TRAIL_CHANNELS * self.trail, self.height, self.width

    @property
    def stack_shape(self) -> tuple[int, int, int]:
        """Frames lie along the channels, oldest first."""
        return self.stack * self.frame_shape[0], self.height, self.width

    def crop(self, rect: Rect) -> Crop:
        return Crop(rect, (self.width, self.height), self.colours, self.max_of_two)
