"""Readings of a box's tiles, and of where the player has been."""

from abc import abstractmethod
from typing import TYPE_CHECKING, Literal, cast

from pydantic import Field

from capture.settings import HIDDEN
from core.readings.reading import Reading

if TYPE_CHECKING:  # they are made of readings' parts in turn
    from core.places.tile_map import TileMap
    from core.places.trail import Walker


class PlaceReading(Reading):
    tile: str | None = Field(None, json_schema_extra=HIDDEN)

    @property
    def tiles(self) -> tuple[str, ...]:
        return () if self.tile is None else (self.tile,)

    @property
    def needs_player(self) -> bool:
        return True

    @property
    def is_share(self) -> bool:
        return False

    @abstractmethod
    def value(self, ground: "Walker") -> float | None: ...


class TilesReading(PlaceReading):
    kind: Literal["tiles"] = "tiles"
    tile: str = Field(json_schema_extra=HIDDEN)
    measure: Literal["count", "under", "beside"] = "count"
    """How many tiles of this kind there are: in all, under the player, or on its four sides."""

    @property
    def needs_player(self) -> bool:
        return self.measure != "count"

    def value(self, ground: "Walker") -> float | None:
        tile_map = cast("TileMap", ground)
        if self.measure == "count":
            return tile_map.count(self.tile)
        return tile_map.count_near_player(self.tile, beside=self.measure == "beside")


class TrailReading(PlaceReading):
    kind: Literal["trail"] = "trail"
    measure: Literal["places", "visits"] = "places"
    """How many places the player has been at, or how often at the one where it is."""

    def value(self, ground: "Walker") -> float | None:
        trail = ground.trail
        if self.measure == "visits":
            return trail.visits_here
        return (
            trail.places_by_kind.total() if self.tile is None else trail.places_by_kind[self.tile]
        )
