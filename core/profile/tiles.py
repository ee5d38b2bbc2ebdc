"""A box as a grid of tiles, each told apart by its picture."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from capture.settings import HIDDEN, Settings
from core.pictures import Embedded

OTHER = "Other"
"""The kind of every tile that is like none of the pictures."""
MOST_TILES_ALONG = 256
MOST_KINDS = 30
MOST_PICTURES = 32  # of one kind

_Name = Annotated[str, Field(min_length=1, max_length=40)]
_Pictures = Annotated[tuple[Embedded, ...], Field(min_length=1, max_length=MOST_PICTURES)]


class Tiles(Settings):
    columns: int = Field(ge=1, le=MOST_TILES_ALONG)
    """How many tiles lie side by side in the box."""
    rows: int = Field(ge=1, le=MOST_TILES_ALONG)
    """How many tiles lie one above the other."""
    least_match: float = Field(0.9, gt=0, le=1, title="Alike from")
    """How well a tile must match a picture to be of its kind, from 0 to 1."""
    kinds: dict[_Name, _Pictures] = Field({}, max_length=MOST_KINDS, json_schema_extra=HIDDEN)
    player: str | None = Field(None, json_schema_extra=HIDDEN)
    """The kind that views centre on, and that leaves a trail."""

    @model_validator(mode="after")
    def _names_fit(self) -> Self:
        if OTHER in self.kinds:
            raise ValueError(f"{OTHER!r} stands for the tiles of no kind, so choose another name")
        if self.player is not None and self.player not in self.kinds:
            raise ValueError(
                f"the player is the tile {self.player!r}, which is not among the kinds"
            )
        return self

    @property
    def names(self) -> list[str]:
        """A kind's number is its place here."""
        return [OTHER, *self.kinds]
