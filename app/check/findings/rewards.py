"""Whether the rewards tell good play from bad."""

from collections.abc import Iterator

from app.check.evidence import Evidence
from app.check.report import Finding, Level
from app.check.words import counted, listed
from app.setup.checklist import Topic
from core.profile.model import Profile
from core.profile.rules import ChangeReward, Reward, StepReward
from core.steps import Ending

_FEWEST_STEPS = 30
_ALWAYS = 0.95


def findings(profile: Profile, evidence: Evidence) -> Iterator[Finding]:
    if evidence.steps < _FEWEST_STEPS:
        return
    can_lose = bool(evidence.ended(Ending.GAME_OVER))
    for number, (rule, fired) in enumerate(zip(profile.rewards, evidence.fired, strict=True), 1):
        names = list(dict.fromkeys(rule.readings()))
        title = f"Reward rule {number}" + (f", on {listed(names)}," if names else "")
        box = profile.readings[names[0]].box if names else None
        if not fired and not evidence.halt:
            yield _never(title, box, evidence)
        elif fired >= _ALWAYS * evidence.steps and not _may_always_fire(rule, can_lose):
            yield Finding(
                "reward_always",
                Level.ADVICE if can_lose else Level.PROBLEM,
                f"{title} fired at nearly every step, whatever was pressed.",
                "Watch its reading while you play, and set the rule so that it fires only for "
                "what you want more or less of. To reward lasting, use a reward for each step.",
                Topic.REWARDS,
                box,
            )


def _never(title: str, box: str | None, evidence: Evidence) -> Finding:
    fix = "Earn it yourself and watch its reading. If the value does not follow, move its box. "
    if any(evidence.fired):
        level, fix = Level.ADVICE, fix + "If it does, random play was just too poor to earn it."
    else:
        level = Level.PROBLEM
        fix += "If it does, add an easier reward, such as one for each step: with none, "
        fix += "the agent has nothing to learn from."
    headline = f"{title} never fired in {counted(evidence.steps, 'step')}."
    return Finding("reward_never", level, headline, fix, Topic.REWARDS, box)


def _may_always_fire(rule: Reward, can_lose: bool) -> bool:
    """A score that ticks up rewards lasting, as long as there is something to outlast."""
    return isinstance(rule, StepReward) or (isinstance(rule, ChangeReward) and can_lose)
