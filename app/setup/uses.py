"""The rules that use a reading, and what becomes of them when it changes or goes."""

from collections.abc import Callable
from typing import TypeVar

from app.setup.checklist import Topic
from app.setup.edits import likely_check
from capture.settings import Settings
from core.profile.macros import Macro
from core.profile.model import CONDITIONS, MACROS, Profile
from core.profile.rules import ChangeReward, Check, Condition, Reward, ValueReward
from core.readings import AnyReading
from core.readings.picture import PictureReading
from core.readings.screen import ScreenReading
from core.readings.text import TextReading

_Rule = TypeVar("_Rule", bound=Settings)
_Revision = Callable[[Check], Check | None]


def topics_using(profile: Profile, reading: str) -> list[Topic]:
    rules = {
        Topic.REWARDS: profile.rewards,
        Topic.GAME_OVER: [getattr(profile, name) for name in CONDITIONS],
        Topic.RESTART: [getattr(profile, name) for name in MACROS],
        Topic.PROMPTS: profile.prompts,
        Topic.SITUATIONS: profile.situations,
    }
    return [
        topic
        for topic, listed in rules.items()
        if any(rule and reading in rule.readings() for rule in listed)
    ]


def without_uses(profile: Profile, reading: str) -> Profile:
    """A joined condition keeps its other parts. A rule with no part left goes."""
    rewards = [r for r in profile.rewards if not _follows_value(r, reading)]
    profile = profile.changed(
        rewards=rewards, score=None if profile.score == reading else profile.score
    )
    return _with_checks(profile, _dropping(reading))


def without_reading(condition: Condition | None, reading: str) -> Condition | None:
    return condition and _revised(condition, _dropping(reading))


def adapted(profile: Profile, name: str, new: AnyReading) -> Profile:
    """The rules, made fit for another kind of reading in the place of this one."""
    old, likely = profile.readings[name], likely_check(name, new)

    def adapt(check: Check) -> Check:
        if check.reading != name or check.kind not in ("above", "below"):
            return check
        if _tells_what_shows(old) and _tells_what_shows(new):
            return check.changed(value=likely.value)
        return likely

    rewards = [
        rule.changed(per=1)
        if isinstance(rule, ChangeReward) and rule.reading == name and old.is_share != new.is_share
        else rule
        for rule in profile.rewards
    ]
    return _with_checks(profile.changed(rewards=rewards), adapt)


def _tells_what_shows(reading: AnyReading) -> bool:
    if isinstance(reading, PictureReading):
        return reading.measure in ("match", "search")
    return isinstance(reading, ScreenReading | TextReading)


def _follows_value(rule: Reward, reading: str) -> bool:
    return isinstance(rule, ChangeReward | ValueReward) and rule.reading == reading


def _dropping(reading: str) -> _Revision:
    return lambda check: None if check.reading == reading else check


def _with_checks(profile: Profile, revise: _Revision) -> Profile:
    def kept(*rules: _Rule) -> list[_Rule]:
        return [new for rule in rules if (new := _revised_rule(rule, revise))]

    def macro(old: Macro) -> Macro:
        return old.changed(steps=kept(*old.steps))

    conditions = {name: getattr(profile, name) for name in CONDITIONS}
    return profile.changed(
        rewards=kept(*profile.rewards),
        situations=kept(*profile.situations),
        prompts=[macro(prompt) for prompt in kept(*profile.prompts)],
        **{name: macro(getattr(profile, name)) for name in MACROS},
        **{name: old and _revised(old, revise) for name, old in conditions.items()},
    )


def _revised_rule(rule: _Rule, revise: _Revision) -> _Rule | None:
    conditions = {
        setting: _revised(old, revise)
        for setting in ("condition", "only_if", "when")
        if (old := getattr(rule, setting, None))
    }
    return rule.changed(**conditions) if all(conditions.values()) else None


def _revised(condition: Condition, revise: _Revision) -> Condition | None:
    if isinstance(condition, Check):
        return revise(condition)
    parts = [new for part in condition.of if (new := _revised(part, revise))]
    if len(parts) == 1 < len(condition.of) and condition.kind != "not" and not condition.for_ms:
        return parts[0]
    return condition.changed(of=parts) if parts else None
