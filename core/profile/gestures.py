"""What actions and macros are both made of."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from capture.crops import Point
from capture.keys import checked_keys
from capture.settings import Settings
from capture.source import Controls

Keys = Annotated[tuple[str, ...], Field(min_length=1, max_length=8), AfterValidator(checked_keys)]
_Coordinate = Annotated[int, Field(ge=0, lt=16384)]
Place = tuple[_Coordinate, _Coordinate]


class Gesture(Settings):
    def places(self) -> list[Point]:
        """The points of the game that it touches."""
        return []


class WithButton(Gesture):
    button: Literal["left", "middle", "right"] = "left"
    """The mouse button to use."""

    def click_at(self, point: Point) -> Controls:
        return Controls(tapped=frozenset({f"mouse_{self.button}"}), point=point)

    def verb(self, name: str) -> str:
        return name.capitalize() if self.button == "left" else f"{self.button.capitalize()}-{name}"


class Clicking(WithButton):
    at: Place

    @property
    def label(self) -> str:
        return f"{self.verb('click')} at {place_label(self.at)}"

    @property
    def controls(self) -> Controls:
        return self.click_at(self.at)

    def places(self) -> list[Point]:
        return [self.at]


class Dragging(WithButton):
    start: Place
    end: Place

    @property
    def label(self) -> str:
        return f"{self.verb('drag')} from {place_label(self.start)} to {place_label(self.end)}"

    @property
    def controls(self) -> Controls:
        return self.click_at(self.start)._replace(drag_to=self.end)

    def places(self) -> list[Point]:
        return [self.start, self.end]


def place_label(point: Point) -> str:
    return "({}, {})".format(*point)
