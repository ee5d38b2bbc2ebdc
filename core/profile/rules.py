"""Conditions and rewards, as they stand in a profile. `core.rules` applies them."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from capture.settings import Settings

Comparison = Literal["above", "below", "rose", "fell", "changed", "still", "readable", "unreadable"]
MOST_PARTS = 16
MOST_SITUATIONS = 7
CHANGES = "rose", "fell", "changed"


class Check(Settings):
    """A condition on one reading."""

    kind: Comparison
    reading: str
    value: float = 0
    """What `above` and `below` compare with."""
    for_ms: int = Field(0, ge=0)
    """How long it must have been so."""

    def readings(self) -> Iterator[str]:
        yield self.reading


class Group(Settings):
    """All, any or none of some conditions."""

    kind: Literal["all", "any", "not"]
    of: tuple["Condition", ...] = Field(min_length=1, max_length=MOST_PARTS)
    for_ms: int = Field(0, ge=0)

    def readings(self) -> Iterator[str]:
        for condition in self.of:
            yield from condition.readings()


Condition = Annotated[Check | Group, Field(discriminator="kind")]


class Situation(Settings):
    """While its condition is the first that holds, a network of its own plays."""

    name: str = Field(min_length=1, max_length=40)
    when: Condition

    def readings(self) -> Iterator[str]:
        return self.when.readings()


class ChangeReward(Settings):
    """Give `amount` for every `per` that a reading rises, falls or beats the episode's best."""

    kind: Literal["rises", "falls", "best"]
    reading: str
    amount: float = 1
    per: float = Field(1, gt=0)

    def readings(self) -> Iterator[str]:
        yield self.reading


class ValueReward(Settings):
    """Give `amount` times a reading's new value whenever it changes, as for a judgement."""

    kind: Literal["value"] = "value"
    reading: str
    amount: float = 1

    def readings(self) -> Iterator[str]:
        yield self.reading


class ConditionReward(Settings):
    """Give `amount` once when a condition becomes true, or at each step while it is."""

    kind: Literal["when", "while"]
    condition: Condition
    amount: float = 1

    def readings(self) -> Iterator[str]:
        return self.condition.readings()


class StepReward(Settings):
    kind: Literal["step"] = "step"
    amount: float = 1

    def readings(self) -> Iterator[str]:
        yield from ()


class ActionReward(Settings):
    kind: Literal["action"] = "action"
    action: int = Field(ge=0)
    """Which of the profile's actions, counted from 1. 0 is doing nothing."""
    only_if: Condition | None = None
    """What must be so after the step, such as that the player really moved."""
    amount: float = 1

    def readings(self) -> Iterator[str]:
        yield from self.only_if.readings() if self.only_if else ()


Reward = Annotated[
    ChangeReward | ValueReward | ConditionReward | StepReward | ActionReward,
    Field(discriminator="kind"),
]
