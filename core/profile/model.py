"""The profile."""

from collections.abc import Iterator
from typing import Annotated, Self

from pydantic import Field, model_validator

from capture.crops import Point, Rect
from capture.settings import Settings
from capture.sources import AnySource
from core.profile.actions import Action, Move, moves_of
from core.profile.macros import Macro, Prompt
from core.profile.rules import ActionReward, Condition, Reward
from core.profile.training import DqnSettings
from core.profile.views import View
from core.readings import AnyReading
from core.readings.picture import PictureReading

FORMAT = 1
LAST_ACTION = "last_action"
CONDITIONS = "playing", "game_over", "cut_short", "life_lost"
MACROS = "start", "restart", "leave"

Name = Annotated[str, Field(min_length=1, max_length=80)]
_Length = Annotated[int, Field(ge=1, le=16384)]


class Box(Settings):
    x: int = Field(ge=0)
    y: int = Field(ge=0)
    width: _Length
    height: _Length
    follows: str | None = None
    """A picture reading. The box moves as far as that picture has moved since it was taken."""
    beneath: bool = False
    """Read what was there before the picture that it follows covered it."""
    wraps: bool = False
    """For a view that follows: what leaves the searched box on one side comes in at the other."""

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
    turn_based: bool = Field(False, title="Turn-based")
    """The game waits for each move, so a step goes on until the picture has settled."""
    settle_ms: int = Field(150, ge=1, le=5000, title="Settled after")
    """How long the picture of a turn-based game must stand still."""
    time_limit_ms: int = Field(300_000, ge=100)
    """An episode that lasts this long is cut short."""
    score: str | None = None
    """The reading that is the game's own score. Without one, the summed reward stands in."""
    score_can_fall: bool = False
    """The game takes points away. Otherwise a score that goes back to its start is a new game."""
    source: AnySource
    boxes: dict[Name, Box] = Field({}, max_length=64)
    views: dict[Name, View] = Field({}, max_length=8)
    readings: dict[Name, AnyReading] = Field({}, max_length=64)
    actions: tuple[Action, ...] = Field((), max_length=255)
    """What the agent can do besides nothing."""
    rewards: tuple[Reward, ...] = Field((), max_length=64)
    playing: Condition | None = None
    """The gate: while this is false, the agent keeps its hands off."""
    game_over: Condition | None = None
    cut_short: Condition | None = None
    """The game is going nowhere, so it is left. The learner does not take that for a loss."""
    life_lost: Condition | None = None
    """For the learner, nothing that comes after this counts. The game itself goes on."""
    start: Macro = Field(default_factory=Macro)
    """From a game that has just opened into play. Without steps, `restart` stands in."""
    restart: Macro = Field(default_factory=Macro)
    """From a game over into play."""
    leave: Macro = Field(default_factory=Macro)
    """From the middle of a game into a new one."""
    prompts: tuple[Prompt, ...] = Field((), max_length=16)
    training: DqnSettings = Field(default_factory=DqnSettings)

    @model_validator(mode="after")
    def _all_lies_in_the_game(self) -> Self:
        if not self.is_placed:
            return self
        if self.size is None:
            raise ValueError("boxes and clicks need `size`, the width and height of the game")
        width, height = self.size
        for name, box in self.boxes.items():
            if box.rect.right > width or box.rect.bottom > height:
                raise ValueError(f"the box {name!r} reaches beyond the game's size, {self.size}")
        for x, y in self._places():
            if x >= width or y >= height:
                raise ValueError(f"the point {x, y} lies beyond the game's size, {self.size}")
        return self

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        for name, part in (*self.views.items(), *self.readings.items()):
            if part.box not in self.boxes:
                raise ValueError(
                    f"{name!r} uses the box {part.box!r}, which is not among the boxes"
                )
        for name in self.readings_in_use():
            if name not in self.readings:
                raise ValueError(f"{name!r} is used as a reading, but is not among the readings")
        if LAST_ACTION in self.views:
            raise ValueError(f"a view cannot be called {LAST_ACTION!r}")
        for rule in self.rewards:
            if isinstance(rule, ActionReward) and rule.action > len(self.actions):
                raise ValueError(f"a reward is for action {rule.action}, which does not exist")
        return self

    @model_validator(mode="after")
    def _pictures_can_be_found(self) -> Self:
        for name, reading in self.readings.items():
            if isinstance(reading, PictureReading) and not reading.fits(
                self.boxes[reading.box].rect
            ):
                raise ValueError(f"the box of {name!r} is smaller than the picture to find in it")
        for name, box in self.boxes.items():
            if box.follows is None:
                continue
            leader = self.readings[box.follows]
            if not isinstance(leader, PictureReading) or self.boxes[leader.box].follows:
                raise ValueError(f"{name!r} can only follow a picture whose own box stands still")
        return self

    @model_validator(mode="after")
    def _controls_can_be_sent(self) -> Self:
        moves_of(self.actions)
        if any(macro.relaunches for macro in (self.start, *self.prompts)):
            raise ValueError("only the macros for restarting and leaving can relaunch the game")
        return self

    def _places(self) -> list[Point]:
        steps = (step for macro in self.macros for step in macro.steps)
        return [place for gesture in (*self.actions, *steps) for place in gesture.places()]

    def readings_in_use(self) -> Iterator[str]:
        names = self.score, *(box.follows for box in self.boxes.values())
        yield from (name for name in names if name is not None)
        conditions = (getattr(self, name) for name in CONDITIONS)
        for rule in (*self.rewards, *filter(None, conditions), *self.macros):
            yield from rule.readings()

    @property
    def is_placed(self) -> bool:
        """Is anything measured in `size` yet?"""
        return bool(self.boxes or self._places())

    @property
    def macros(self) -> list[Macro]:
        return [self.start, self.restart, self.leave, *self.prompts]

    @property
    def moves(self) -> list[Move]:
        return moves_of(self.actions)

    @property
    def action_labels(self) -> list[str]:
        return [move.label for move in self.moves]

    def missing(self) -> str:
        """What must be added before it can be trained, in words. Empty if nothing."""
        needs = {
            "a view": self.views,
            "an action": self.actions,
            "a reward": self.rewards,
        }
        absent = [need for need, present in needs.items() if not present]
        return " and ".join(filter(None, [", ".join(absent[:-1]), *absent[-1:]]))
