"""Prioritised replay that stores each frame once. Stacks and returns are made when sampling."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agents.replay.priorities import Priorities, Slots
from capture.crops import Pixels
from core.profile.model import Profile
from core.profile.training import ReplaySettings
from core.steps import Ending, Rows, row_type

_PRIORITY_POWER = 0.5
_CORRECTION_POWER = 0.5
_LEAST_ERROR = 1e-3
_PEAK_DECAY = 0.99


class Observations(NamedTuple):
    views: dict[str, Pixels]
    last_action: NDArray[np.int64]


class Batch(NamedTuple):
    slots: Slots
    obs: Observations
    action: NDArray[np.int64]
    reward: NDArray[np.float32]  # discounted over up to n steps
    discount: NDArray[np.float32]  # of next_obs: zero after a game over or a lost life
    next_obs: Observations
    weight: NDArray[np.float32]  # makes up for sampling by priority


class Replay:
    """A ring of steps from many copies, each linked to its neighbours in its episode.

    An episode's ends link to themselves, so following links never needs a special case.
    """

    def __init__(self, profile: Profile, capacity: int, seed: int = 0) -> None:
        self.profile, self.capacity = profile, capacity
        self.added = 0
        self.rows: Rows = np.zeros(capacity, row_type(profile))
        self._stacks = {name: view.stack for name, view in profile.views.items()}
        self._deepest_stack = max(self._stacks.values())
        assert isinstance(profile.training, ReplaySettings)
        self._n_step, self._discount = profile.training.n_step, profile.training.discount
        self._before = np.zeros(capacity, np.int64)
        self._after = np.zeros(capacity, np.int64)
        self._last_of_copy: dict[int, int] = {}  # as a value of `added`
        self._priorities = Priorities(capacity)
        self._peak_priority = 1.0
        self._random = np.random.default_rng(seed)

    def __len__(self) -> int:
        return min(self.added, self.capacity)

    @property
    def can_sample(self) -> bool:
        return self._priorities.total > 0

    def add(self, rows: Rows) -> None:
        for start in range(0, len(rows), self.capacity):
            self._add(rows[start : start + self.capacity])

    def newest(self, count: int, skip: int = 0) -> Rows:
        """In order, `count` steps that end `skip` steps before the newest."""
        return self.rows[np.arange(self.added - skip - count, self.added - skip) % self.capacity]

    def end_episodes(self) -> None:
        """Whatever is added next does not follow on from what is here."""
        self._last_of_copy.clear()

    def sample(self, size: int) -> Batch:
        strata = (np.arange(size) + self._random.random(size)) / size
        return self.batch(self._priorities.find(strata))

    def batch(self, slots: Slots) -> Batch:
        life_lost = self.rows["life_lost"]
        path = [slots, self._after[slots]]
        for _ in range(self._n_step - 1):
            path.append(np.where(life_lost[path[-1]], path[-1], self._after[path[-1]]))
        walked = np.array(path)
        moved, last = walked[1:] != walked[:-1], walked[-1]
        worth = self._discount ** np.arange(self._n_step)
        reward = worth @ (self.rows["reward"][walked[1:]] * moved)
        goes_on = (self.rows["ending"][last] != Ending.GAME_OVER) & ~life_lost[last]
        weight = self._priorities.get(slots) ** -_CORRECTION_POWER
        return Batch(
            slots=slots,
            obs=self._observe(slots),
            action=self.rows["action"][walked[1]].astype(np.int64),
            reward=reward.astype(np.float32),
            discount=(self._discount ** moved.sum(axis=0) * goes_on).astype(np.float32),
            next_obs=self._observe(last),
            weight=(weight / weight.mean()).astype(np.float32),
        )

    def reprioritise(self, slots: Slots, errors: NDArray[np.float32]) -> None:
        priorities = (np.abs(errors) + _LEAST_ERROR) ** _PRIORITY_POWER
        self._priorities.set(slots, priorities)
        self._peak_priority = max(self._peak_priority * _PEAK_DECAY, float(priorities.max()))

    def _observe(self, slots: Slots) -> Observations:
        history = [slots]
        for _ in range(self._deepest_stack - 1):
            history.insert(0, self._before[history[0]])
        frames_at = np.stack(history, axis=1)
        views = {}
        for name, stack in self._stacks.items():
            frames = self.rows["frames"][name][frames_at[:, -stack:]]
            views[name] = frames.reshape(len(slots), -1, *frames.shape[-2:])
        return Observations(views, self.rows["action"][slots].astype(np.int64))

    def _add(self, rows: Rows) -> None:
        serials = np.arange(self.added, self.added + len(rows))
        slots = serials % self.capacity
        self._forget(slots[serials >= self.capacity])
        self.added += len(rows)
        self.rows[slots] = rows

        earlier = serials.copy()
        copies, firsts = rows["copy"].tolist(), rows["first"].tolist()
        for index, (serial, copy, first) in enumerate(
            zip(serials.tolist(), copies, firsts, strict=True)
        ):
            newest = self._last_of_copy.get(copy)
            if not first and newest is not None and newest >= self.added - self.capacity:
                earlier[index] = newest
            self._last_of_copy[copy] = serial
        linked = earlier != serials
        self._before[slots], self._after[slots] = earlier % self.capacity, slots
        self._after[earlier[linked] % self.capacity] = slots[linked]
        # A step can be learned from once we know what followed it.
        followed = earlier[linked] % self.capacity
        self._priorities.set(followed[self._has_whole_stack(followed)], self._peak_priority)

    def _has_whole_stack(self, slots: Slots) -> NDArray[np.bool_]:
        whole = np.ones(len(slots), bool)
        for _ in range(self._deepest_stack - 1):
            whole &= (self._before[slots] != slots) | self.rows["first"][slots]
            slots = self._before[slots]
        return whole

    def _forget(self, slots: Slots) -> None:
        """These are about to be overwritten, and the stacks that reach back to them with them."""
        if not len(slots):
            return
        successors = self._after[slots]
        self._before[successors] = successors
        for _ in range(self._deepest_stack):
            self._priorities.set(slots, 0)
            slots = self._after[slots]
