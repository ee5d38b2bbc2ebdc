"""Whether the rewards tell good play from bad."""

from collections.abc import Iterator

from app.check.evidence import Evidence
from app.check.report import Finding, Level, box_of
from app.check.words import duration, reward_name
from app.setup.checklist import Topic
from core.profile.model import Profile
from core.profile.rules import ChangeReward, Reward, StepReward
from core.readings.number import NumberReading
from core.steps import Ending

_FEWEST_STEPS = 30
_ALWAYS = 0.95
_SELDOM_UNSURE = 0.05


def findings(profile: Profile, evidence: Evidence) -> Iterator[Finding]:
    if evidence.steps < _FEWEST_STEPS:
        return
    can_lose = bool(evidence.ended(Ending.GAME_OVER))
    for rule, fired in zip(profile.rewards, evidence.fired, strict=True):
        if not fired and not evidence.halt:
            yield _never(profile, evidence, rule)
        elif fired >= _ALWAYS * evidence.steps and not _may_always_fire(rule, can_lose):
            yield Finding(
                "reward_always",
                Level.ADVICE if can_lose else Level.PROBLEM,
                f"The reward {reward_name(profile, rule)} came at nearly every step, "
                "whatever was pressed.",
                "Watch its reading while you play, and set the rule so that it comes only for "
                "what you want more or less of. To reward lasting, use a reward for each step.",
                Topic.REWARDS,
                box_of(profile, rule),
            )


def _never(profile: Profile, evidence: Evidence, rule: Reward) -> Finding:
    has_others = any(evidence.fired)
    may_be_hard = has_others or any(_awaits_points(profile, evidence, r) for r in profile.rewards)
    otherwise = (
        "random play was just too poor to earn it"
        if has_others
        else "add an easier reward too, such as one for each step, so that the agent has "
        "something to learn from"
    )
    return Finding(
        "reward_never",
        Level.ADVICE if may_be_hard else Level.PROBLEM,
        f"The reward {reward_name(profile, rule)} never came in {duration(evidence.seconds)}.",
        "Earn it yourself and watch its reading. If the value does not follow, move its box. "
        f"If it does, {otherwise}.",
        Topic.REWARDS,
        box_of(profile, rule),
    )


def _awaits_points(profile: Profile, evidence: Evidence, rule: Reward) -> bool:
    """A number that clearly reads 0 throughout is what a hard game's score looks like."""
    if not isinstance(rule, ChangeReward) or rule.kind == "falls":
        return False
    log = evidence.readings[rule.reading]
    is_number = isinstance(profile.readings[rule.reading], NumberReading)
    return is_number and log.largest == 0 and log.unsure_share <= _SELDOM_UNSURE


def _may_always_fire(rule: Reward, can_lose: bool) -> bool:
    """A score that ticks up rewards lasting, as long as there is something to outlast."""
    return isinstance(rule, StepReward) or (isinstance(rule, ChangeReward) and can_lose)
