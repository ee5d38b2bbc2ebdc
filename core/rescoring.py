"""Stored steps keep their readings, so other reward rules can be applied to them afterwards."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from capture.errors import BadInput
from core.profile.model import Profile
from core.rules.referee import Referee
from core.steps import Rows

REWARD_RULES = "rewards", "life_lost"
_SEVERAL_LOOKS = 1.75


def reward_rules(profile: Profile) -> dict[str, object]:
    return {name: getattr(profile, name) for name in REWARD_RULES}


def rewarded_readings(profile: Profile) -> set[str]:
    rules = *profile.rewards, *filter(None, [profile.life_lost])
    return {reading for rule in rules for reading in rule.readings()}


def with_rewards_of(stored: Profile, other: Profile) -> Profile:
    """The run's profile with other reward rules, if the steps that it has stored can serve them."""
    for name in sorted(rewarded_readings(other)):
        if name not in stored.readings or _taking(stored, name) != _taking(other, name):
            raise BadInput(
                f"These rewards need a new run: this one has not stored “{name}” as they read it."
            )
    if any(rule.kind == "action" for rule in other.rewards) and stored.actions != other.actions:
        raise BadInput("These rewards need a new run: this one has other actions.")
    if not other.rewards:
        raise BadInput("A run cannot go on without a reward.")
    return stored.changed(**reward_rules(other))


def _taking(profile: Profile, name: str) -> object:
    reading = profile.readings[name]
    return reading.changed(box=""), profile.boxes[reading.box]


class Rescorer:
    """Only each step's last readings are kept: what came and went behind the gate is missed."""

    def __init__(self, profile: Profile, stored_names: Sequence[str]) -> None:
        self._profile, self._moves, self._names = profile, profile.moves, stored_names
        self._referees: dict[int, Referee] = {}

    def end_episodes(self) -> None:
        self._referees.clear()

    def rescore(self, rows: Rows, stored_readings: NDArray[np.float64]) -> None:
        """In place. The steps follow on from those of the last call."""
        unknown: dict[str, float | None] = dict.fromkeys(self._profile.readings)
        columns = (rows[name].tolist() for name in ("copy", "first", "action", "duration_ms"))
        rewards, losses, situations = [], [], []
        for copy, first, action, duration_ms, values in zip(
            *columns, stored_readings.tolist(), strict=True
        ):
            named = zip(self._names, values, strict=True)
            readings = unknown | {name: value for name, value in named if not math.isnan(value)}
            if is_first := first or copy not in self._referees:
                self._referees[copy] = Referee(self._profile)
                verdict = self._referees[copy].begin(readings)
            else:
                if duration_ms >= _SEVERAL_LOOKS * self._profile.step_ms:
                    self._referees[copy].glimpse(readings)  # as in play, within the step
                verdict = self._referees[copy].judge(readings, duration_ms, self._moves[action])
            rewards.append(0 if is_first else verdict.reward)
            losses.append(verdict.life_lost and not is_first)
            situations.append(verdict.situation)
        rows["reward"], rows["life_lost"] = rewards, losses
        if "situation" in (rows.dtype.names or ()):
            rows["situation"] = situations
