"""Macros, as they stand in a profile. `core.macros` performs them."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from capture.keys import key_label
from capture.settings import Settings
from core.profile.gestures import Clicking, Dragging, Gesture, Keys
from core.profile.rules import Condition

LONGEST_MS = 60_000


class _Step(Gesture):
    only_if: Condition | None = None
    """The step is left out unless this is so when its turn comes."""


class Press(_Step):
    kind: Literal["press"] = "press"
    keys: Keys
    ms: int = Field(100, ge=1, le=LONGEST_MS)

    @property
    def label(self) -> str:
        return f"Press {key_label(self.keys)}"


class Click(_Step, Clicking):
    kind: Literal["click"] = "click"


class Drag(_Step, Dragging):
    kind: Literal["drag"] = "drag"


class Wait(_Step):
    kind: Literal["wait"] = "wait"
    ms: int = Field(ge=1, le=LONGEST_MS)

    @property
    def label(self) -> str:
        return "Wait"


class Until(_Step):
    kind: Literal["until"] = "until"
    condition: Condition

    @property
    def label(self) -> str:
        return "Wait until"


class Relaunch(_Step):
    """Ends the macro: the game is opened afresh, and its first start follows."""

    kind: Literal["relaunch"] = "relaunch"

    @property
    def label(self) -> str:
        return "Relaunch the game"


MacroStep = Annotated[Press | Click | Drag | Wait | Until | Relaunch, Field(discriminator="kind")]


class Macro(Settings):
    steps: tuple[MacroStep, ...] = Field((), max_length=256)
    timeout_ms: int = Field(10_000, ge=100, le=600_000, title="Time-out")
    """How long it waits for a condition, or for its result, before it tries again."""
    tries: int = Field(8, ge=1, le=100)
    """After this many tries with no result, the run saves and stops."""

    @property
    def relaunches(self) -> bool:
        return any(isinstance(step, Relaunch) for step in self.steps)

    def readings(self) -> Iterator[str]:
        for step in self.steps:
            if step.only_if:
                yield from step.only_if.readings()
            if isinstance(step, Until):
                yield from step.condition.readings()


class Prompt(Macro):
    """When this shows, run the steps and go on."""

    when: Condition

    def readings(self) -> Iterator[str]:
        yield from self.when.readings()
        yield from super().readings()
