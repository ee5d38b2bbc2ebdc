"""The profile."""

from collections.abc import Iterator
from typing import Annotated, Self

from pydantic import Field, model_validator

from capture.crops import Rect
from capture.settings import Settings
from capture.sources import AnySource
from core.profile.controls import Action, MacroStep
from core.profile.rules import Condition, Reward
from core.profile.training import DqnSettings
from core.profile.views import View
from core.readings import AnyReading

FORMAT = 1
NOTHING = "Nothing"
LAST_ACTION = "last_action"

Name = Annotated[str, Field(min_length=1, max_length=80)]
_Length = Annotated[int, Field(ge=1, le=16384)]


class Box(Settings):
    x: int = Field(ge=0)
    y: int = Field(ge=0)
    width: _Length
    height: _Length

    @classmethod
    def of(cls, rect: Rect) -> "Box":
        return cls(**rect._asdict())

    @property
    def rect(self) -> Rect:
        return Rect(self.x, self.y, self.width, self.height)


class Profile(Settings):
    """Always consistent, though not always complete: see `missing`."""

    format: int = Field(FORMAT, ge=1, le=FORMAT)
    name: Name
    size: tuple[_Length, _Length] | None = None
    """Width and height of the game's client area when the boxes were drawn."""
    step_ms: int = Field(67, ge=16, le=10_000, title="Step length")
    """How long each of the agent's choices lasts."""
    time_limit_ms: int = Field(300_000, ge=100)
    """An episode that lasts this long is cut short."""
    score: str | None = None
    """The reading that is the game's own score. Without one, the summed reward stands in."""
    source: AnySource
    boxes: dict[Name, Box] = Field({}, max_length=64)
    views: dict[Name, View] = Field({}, max_length=8)
    readings: dict[Name, AnyReading] = Field({}, max_length=64)
    actions: tuple[Action, ...] = Field((), max_length=255)
    """What the agent can do besides nothing, which is always action 0."""
    rewards: tuple[Reward, ...] = Field((), max_length=64)
    playing: Condition | None = None
    """The gate: while this is false, the agent keeps its hands off."""
    game_over: Condition | None = None
    life_lost: Condition | None = None
    """For the learner, nothing that comes after this counts. The game itself goes on."""
    restart: tuple[MacroStep, ...] = Field((), max_length=256)
    training: DqnSettings = Field(default_factory=DqnSettings)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        for name, box in self.boxes.items():
            if self.size is None:
                raise ValueError("boxes need `size`, the width and height of the game")
            if box.rect.right > self.size[0] or box.rect.bottom > self.size[1]:
                raise ValueError(f"the box {name!r} reaches beyond the game's size, {self.size}")
        for name, part in (*self.views.items(), *self.readings.items()):
            if part.box not in self.boxes:
                raise ValueError(
                    f"{name!r} uses the box {part.box!r}, which is not among the boxes"
                )
        for name in self._readings_in_use():
            if name not in self.readings:
                raise ValueError(f"{name!r} is used as a reading, but is not among the readings")
        if LAST_ACTION in self.views:
            raise ValueError(f"a view cannot be called {LAST_ACTION!r}")
        return self

    def _readings_in_use(self) -> Iterator[str]:
        if self.score is not None:
            yield self.score
        for rule in (*self.rewards, self.playing, self.game_over, self.life_lost):
            if rule is not None:
                yield from rule.readings()

    @property
    def action_labels(self) -> list[str]:
        return [NOTHING, *(action.label for action in self.actions)]

    def missing(self) -> str:
        """What must be added before it can be trained, in words. Empty if nothing."""
        needs = {
            "a view": self.views,
            "an action": self.actions,
            "a reward": self.rewards,
        }
        absent = [need for need, present in needs.items() if not present]
        return " and ".join(filter(None, [", ".join(absent[:-1]), *absent[-1:]]))
