"""Whatever chooses actions."""

import random
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from capture.crops import Pixels
from core.steps import Who


class Observation(NamedTuple):
    copy: int
    views: Mapping[str, Pixels]  # each a stack of frames
    last_action: int
    memory: object = None  # what the policy's last choice left; None when an episode begins
    lane: int = 0
    last_reward: float = 0
    situation: int = 0  # counted from 1; 0 while none holds


def stacked(observations: Sequence[Observation]) -> tuple[dict[str, Pixels], NDArray[np.int64]]:
    """As one batch: each view's stacks, and the last actions."""
    views = {n: np.stack([obs.views[n] for obs in observations]) for n in observations[0].views}
    return views, np.array([obs.last_action for obs in observations], np.int64)


class Choice(NamedTuple):
    action: int
    who: Who
    values: NDArray[np.float32] | None = None  # the reward expected from each action
    memory: object = None
    odds: NDArray[np.float32] | None = None  # of each action, if it was drawn by lot
    expected: float | None = None  # the reward to come, from a policy that has no `values`


class Policy(Protocol):
    def choose(self, observations: Sequence[Observation]) -> list[Choice]: ...


class RandomPlay:
    def __init__(self, action_count: int, seed: int | None = None) -> None:
        self._action_count = action_count
        self._random = random.Random(seed)

    def choose(self, observations: Sequence[Observation]) -> list[Choice]:
        return [
            Choice(self._random.randrange(self._action_count), Who.CHANCE) for _ in observations
        ]


class Repeat(NamedTuple):
    action: int
    who: Who = Who.NOBODY

    def choose(self, observations: Sequence[Observation]) -> list[Choice]:
        return [Choice(self.action, self.who)] * len(observations)
