"""Applies a profile's rules. Its verdicts depend on the sequence of readings alone."""

from collections.abc import Mapping
from typing import NamedTuple

from core.profile.model import Profile
from core.profile.rules import ChangeReward, Check, Condition, ConditionReward

Readings = Mapping[str, float | None]
Truth = bool | None  # None is unknown


class _Moment(NamedTuple):
    now: Readings
    last_sure: Mapping[str, float]  # before this moment
    duration_ms: float

    def change(self, reading: str) -> float | None:
        now, before = self.now[reading], self.last_sure.get(reading)
        return None if now is None or before is None else now - before


class _Condition:
    def __init__(self, condition: Condition) -> None:
        self._condition = condition
        self._parts = [] if isinstance(condition, Check) else [*map(_Condition, condition.of)]
        self._true_for_ms: float | None = None

    def test(self, moment: _Moment) -> Truth:
        truth = self._instant(moment)
        if not truth:
            if truth is False:
                self._true_for_ms = None
            return truth
        began_earlier = self._true_for_ms is not None
        self._true_for_ms = (self._true_for_ms or 0) + moment.duration_ms * began_earlier
        return self._true_for_ms >= self._condition.for_ms

    def _instant(self, moment: _Moment) -> Truth:
        condition = self._condition
        if isinstance(condition, Check):
            return _compare(condition, moment)
        truths = [part.test(moment) for part in self._parts]
        deciding = condition.kind != "all"
        if deciding in truths:
            return condition.kind == "any"
        return None if None in truths else condition.kind != "any"


def _compare(check: Check, moment: _Moment) -> Truth:
    if check.kind in ("above", "below"):
        if (value := moment.now[check.reading]) is None:
            return None
        return value > check.value if check.kind == "above" else value < check.value
    if (change := moment.change(check.reading)) is None:
        return None
    return {"rose": change > 0, "fell": change < 0, "changed": change != 0}[check.kind]


class _ChangeRule:
    def __init__(self, rule: ChangeReward) -> None:
        self._rule = rule
        self._sign = 1 if rule.kind == "rises" else -1

    def reward(self, moment: _Moment) -> float:
        moved = self._sign * (moment.change(self._rule.reading) or 0)
        return max(moved, 0) / self._rule.per * self._rule.amount


class _Event:
    """Happens when a condition becomes true or, if it `repeats`, whenever it is."""

    def __init__(self, condition: Condition, *, repeats: bool = False) -> None:
        self._condition = _Condition(condition)
        self._was_true = False
        # Each rise or fall is an event of its own, even straight after another.
        is_change = condition.kind in ("rose", "fell", "changed") and not condition.for_ms
        self._repeats = repeats or is_change

    def happens(self, moment: _Moment) -> bool:
        truth = self._condition.test(moment)
        happens = bool(truth) and (self._repeats or not self._was_true)
        if truth is not None:
            self._was_true = truth
        return happens


class _ConditionRule:
    def __init__(self, rule: ConditionReward) -> None:
        self._amount = rule.amount
        self._event = _Event(rule.condition, repeats=rule.kind == "while")

    def reward(self, moment: _Moment) -> float:
        return self._amount if self._event.happens(moment) else 0.0


class Verdict(NamedTuple):
    reward: float
    playing: bool
    game_over: bool
    life_lost: bool


class Referee:
    """Follows one episode."""

    def __init__(self, profile: Profile) -> None:
        self.last_sure: dict[str, float] = {}
        self._rewards = [
            _ChangeRule(rule) if isinstance(rule, ChangeReward) else _ConditionRule(rule)
            for rule in profile.rewards
        ]
        self._game_over = _Condition(profile.game_over) if profile.game_over else None
        self._life_lost = _Event(profile.life_lost) if profile.life_lost else None
        self._gate = _Condition(profile.playing) if profile.playing else None
        self._playing = self._gate is None

    def judge(self, readings: Readings, duration_ms: float) -> Verdict:
        moment = _Moment(readings, self.last_sure, duration_ms)
        reward = sum(rule.reward(moment) for rule in self._rewards)
        game_over = bool(self._game_over and self._game_over.test(moment))
        life_lost = bool(self._life_lost and self._life_lost.happens(moment))
        if self._gate and (gate := self._gate.test(moment)) is not None:
            self._playing = gate
        self.last_sure |= {name: value for name, value in readings.items() if value is not None}
        return Verdict(reward, self._playing, game_over, life_lost)
