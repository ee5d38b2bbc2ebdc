"""The raw record of play, the same for an agent, for chance and for a person."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from capture.crops import Pixels
from core.profile.model import Profile

Rows = NDArray[np.void]


class Who(IntEnum):
    NOBODY = 0
    AGENT = 1
    CHANCE = 2
    PERSON = 3


class Ending(IntEnum):
    NONE = 0
    GAME_OVER = 1
    TIME_LIMIT = 2
    CUT_SHORT = 3


class Episode(NamedTuple):
    score: float | None  # None if the score could never be read
    reward: float
    steps: int
    ending: Ending
    true_score: float | None


class Step(NamedTuple):
    """An action and what followed it. An episode's first step has only its first frames.

    The step stays open, and gathers what happens, until it is the agent's turn again.
    An episode that is interrupted has no ending: a first step simply comes next.
    """

    copy: int
    first: bool
    action: int
    who: Who
    frames: Mapping[str, Pixels]
    readings: Mapping[str, float | None]
    playing: bool
    ending: Ending = Ending.NONE
    duration_ms: float = 0
    reward: float = 0
    life_lost: bool = False
    episode: Episode | None = None  # on the step that ends it
    further_lanes: tuple["Step", ...] = ()
    situation: int = 0  # after the step
    odds: float = 1  # that this action would be the one taken

    @property
    def lanes(self) -> tuple["Step", ...]:
        return self, *self.further_lanes

    @property
    def total_reward(self) -> float:
        return sum(lane.reward for lane in self.lanes)

    def with_actions(self, actions: Sequence[int]) -> "Step":
        each = zip(self.lanes, actions, strict=True)
        first, *further = (lane._replace(action=action) for lane, action in each)
        return first._replace(further_lanes=tuple(further))


def row_type(profile: Profile) -> np.dtype[np.void]:
    """Steps as fixed-size records, for shared memory, replay and the disk."""
    for_a3c = [("situation", "u1"), ("odds", "<f4")] * (profile.training.kind == "a3c")
    return np.dtype(
        [
            ("copy", "<u2"),
            ("first", "?"),
            ("action", "<u2"),
            ("who", "u1"),
            ("playing", "?"),
            ("ending", "u1"),
            ("duration_ms", "<f4"),
            ("reward", "<f4"),
            ("life_lost", "?"),
            ("readings", "<f8", (len(profile.readings),)),
            ("frames", [(name, "u1", view.frame_shape) for name, view in profile.views.items()]),
            *for_a3c,
        ]
    )


def as_rows(steps: list[Step], dtype: np.dtype[np.void], first_copy: int = 0) -> Rows:
    """To a learner, each lane is a copy of its own."""
    fields = len(dtype.names or ())
    records = [
        (
            (first_copy + step.copy) * len(whole.lanes) + lane,
            *(step.first, step.action, step.who, step.playing),
            *(step.ending, step.duration_ms, step.reward, step.life_lost),
            [np.nan if value is None else value for value in step.readings.values()],
            tuple(step.frames.values()),
            *(step.situation, step.odds),
        )[:fields]
        for whole in steps
        for lane, step in enumerate(whole.lanes)
    ]
    return np.array(records, dtype)
