"""The raw record of play, the same for an agent, for chance and for a person."""

from collections.abc import Mapping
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


def row_type(profile: Profile) -> np.dtype[np.void]:
    """Steps as fixed-size records, for shared memory, replay and the disk."""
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
        ]
    )


def as_rows(steps: list[Step], dtype: np.dtype[np.void], first_copy: int = 0) -> Rows:
    records = [
        (
            *(first_copy + step.copy, step.first, step.action, step.who, step.playing),
            *(step.ending, step.duration_ms, step.reward, step.life_lost),
            [np.nan if value is None else value for value in step.readings.values()],
            tuple(step.frames.values()),
        )
        for step in steps
    ]
    return np.array(records, dtype)
