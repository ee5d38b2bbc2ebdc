"""The steps of many copies since the last lesson, put in order for learning."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from capture.crops import Pixels
from core.steps import Ending, Rows

Indices = NDArray[np.intp]
Floats = NDArray[np.float32]


class Passages(NamedTuple):
    """Runs of one situation's steps within a stretch, with those of other situations left out."""

    steps: Indices  # a row for each passage, padded with -1
    memory: Floats  # before each

    def some(self, which: Indices) -> "Passages":
        return Passages(self.steps[which], self.memory[which])

    @property
    def flat(self) -> Indices:
        return self.steps[self.steps >= 0]

    @property
    def lengths(self) -> Indices:
        lengths: Indices = (self.steps >= 0).sum(axis=1)
        return lengths


class Carry(NamedTuple):
    """Each copy's last steps: the newest awaits its action, and the others fill its stack."""

    rows: Rows
    memory: Floats  # for each row, though only the newest of a copy counts


class Rollout:
    """A stretch is one copy's steps within one episode. Its last step has no action yet."""

    def __init__(self, carry: Carry, new: list[Rows]) -> None:
        rows = np.concatenate([carry.rows, *new])
        order = np.argsort(rows["copy"], kind="stable")
        self.rows = rows = rows[order]
        is_carried, copy = order < len(carry.rows), rows["copy"]
        self._ends_copy = np.append(copy[1:] != copy[:-1], True)
        begins = rows["first"] | np.roll(self._ends_copy, 1)
        self._stretch = np.cumsum(begins) - 1
        self._stretch_start = np.flatnonzero(begins)[self._stretch]
        self._is_last = np.roll(begins, -1)
        # Those that only fill a stack were learned from the last time.
        self._is_due = ~(is_carried & np.roll(is_carried, -1) & ~self._is_last)
        self.is_acted_on = self._is_due & ~self._is_last
        self._memory = np.zeros((begins.sum(), *carry.memory.shape[1:]), np.float32)
        resumed = is_carried & self._is_due
        self._memory[self._stretch[resumed]] = carry.memory[order[resumed]]
        # Of the move made from each step.
        self.action, self.odds, self.reward = (
            np.roll(rows[name], -1) for name in ("action", "odds", "reward")
        )
        self._is_final = np.roll((rows["ending"] == Ending.GAME_OVER) | rows["life_lost"], -1)

    def stacks(self, view: str, depth: int, steps: Indices) -> Pixels:
        history = np.maximum(
            steps[:, None] + np.arange(1 - depth, 1), self._stretch_start[steps, None]
        )
        frames: Pixels = self.rows["frames"][view][history]
        return frames.reshape(len(steps), -1, *frames.shape[-2:])

    def waves(self, situation: int, length: int | None) -> Iterator[Indices]:
        """The steps acted on, as passages. Each wave goes on where the last left off.

        With no length, there is no memory to hand on, so each step stands alone.
        """
        steps = np.flatnonzero(self.is_acted_on & (self.rows["situation"] == situation))
        if not len(steps):
            return
        if length is None:
            yield steps[:, None]
            return
        stretch = self._stretch[steps]
        wave, place = np.divmod(np.arange(len(steps)) - np.searchsorted(stretch, stretch), length)
        for number in range(wave.max() + 1):
            own = wave == number
            passage = np.cumsum(place[own] == 0) - 1
            padded = np.full((passage[-1] + 1, length), -1)
            padded[passage, place[own]] = steps[own]
            yield padded

    def last_steps(self, situation: int) -> Indices:
        """Their values stand for whatever came after them."""
        return np.flatnonzero(self._is_last & (self.rows["situation"] == situation))[:, None]

    def passages(self, situation: int, steps: Indices) -> Passages:
        return Passages(steps, self._memory[self._stretch[steps[:, 0]], situation])

    def remember(self, situation: int, steps: Indices, memory: Floats) -> None:
        self._memory[self._stretch[steps[:, 0]], situation] = memory

    def advantages(self, values: Floats, trust: Floats, discount: float, decay: float) -> Floats:
        """Generalised advantages. `trust` cuts a trace short at moves that it now makes less often.

        Each step's value comes from its own situation's network, so they hand over to each other.
        """
        onward = discount * ~self._is_final * self.is_acted_on
        errors = (self.reward + onward * np.roll(values, -1) - values) * self.is_acted_on
        shares, later, advantages = onward * decay * np.roll(trust, -1), 0.0, []
        for error, share in zip(errors[::-1].tolist(), shares[::-1].tolist(), strict=True):
            advantages.append(later := error + share * later)
        return np.array(advantages[::-1], np.float32)

    def carry(self, deepest_stack: int) -> Carry:
        newest = np.flatnonzero(self._ends_copy)
        kept = np.unique(
            np.maximum(
                newest[:, None] - np.arange(deepest_stack), self._stretch_start[newest, None]
            )
        )
        return Carry(self.rows[kept], self._memory[self._stretch[kept]])
