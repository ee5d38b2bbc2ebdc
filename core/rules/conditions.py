"""Conditions over time: true, false or unknown."""

from collections.abc import Mapping
from typing import NamedTuple

from core.profile.rules import CHANGES, Check, Condition

Readings = Mapping[str, float | None]
Truth = bool | None  # None is unknown


class Moment(NamedTuple):
    seen: Readings
    now: Readings  # what is believed of it
    last_sure: Mapping[str, float]  # before this moment
    duration_ms: float

    def change(self, reading: str) -> float | None:
        now, before = self.now[reading], self.last_sure.get(reading)
        return None if now is None or before is None else now - before


class Watch:
    """Follows one condition. It must be shown every moment, to know how long it has held."""

    def __init__(self, condition: Condition) -> None:
        self._condition = condition
        self._parts = [] if isinstance(condition, Check) else [*map(Watch, condition.of)]
        self._true_for_ms: float | None = None

    def test(self, moment: Moment) -> Truth:
        condition = self._condition
        if isinstance(condition, Check):
            truth = _compare(condition, moment)
        else:
            truth = _combine(condition.kind, [part.test(moment) for part in self._parts])
        if not truth:
            if truth is False:
                self._true_for_ms = None
            return truth
        began_earlier = self._true_for_ms is not None
        self._true_for_ms = (self._true_for_ms or 0) + moment.duration_ms * began_earlier
        return self._true_for_ms >= condition.for_ms


class Event:
    """Happens when a condition becomes true."""

    def __init__(self, condition: Condition) -> None:
        self._watch = Watch(condition)
        self._was_true = False
        # Each rise or fall is an event of its own, even straight after another.
        self._repeats = condition.kind in CHANGES and not condition.for_ms

    def happens(self, moment: Moment) -> bool:
        truth = self._watch.test(moment)
        happens = bool(truth) and (self._repeats or not self._was_true)
        if truth is not None:
            self._was_true = truth
        return happens


def shows(condition: Condition, moment: Moment) -> Truth:
    """Does this one moment look like it, however briefly? Standing still cannot be seen in one."""
    if isinstance(condition, Check):
        return None if condition.kind == "still" else _compare(condition, moment)
    return _combine(condition.kind, [shows(part, moment) for part in condition.of])


def time_to_tell_ms(condition: Condition) -> int:
    """How long it must be watched before it can be true."""
    parts = () if isinstance(condition, Check) else condition.of
    return condition.for_ms + max(map(time_to_tell_ms, parts), default=0)


def _combine(kind: str, truths: list[Truth]) -> Truth:
    deciding = kind != "all"
    if deciding in truths:
        return kind == "any"
    return None if None in truths else kind != "any"


def _compare(check: Check, moment: Moment) -> Truth:
    kind = check.kind
    if kind in ("above", "below"):
        if (value := moment.now[check.reading]) is None:
            return None
        return value > check.value if kind == "above" else value < check.value
    if kind in ("readable", "unreadable"):
        return (moment.seen[check.reading] is None) == (kind == "unreadable")
    if (change := moment.change(check.reading)) is None:
        return None
    return {"rose": change > 0, "fell": change < 0, "changed": change != 0, "still": not change}[
        kind
    ]
