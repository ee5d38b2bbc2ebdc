"""What a check found, in plain words."""

from enum import StrEnum
from typing import NamedTuple

from app.setup.checklist import Topic
from core.profile.model import Profile
from core.profile.rules import Condition, Reward


class Level(StrEnum):
    PROBLEM = "problem"  # training would be wasted, so the check fails
    ADVICE = "advice"


class Finding(NamedTuple):
    kind: str  # a fixed name, for programs
    level: Level
    headline: str
    fix: str
    topic: Topic  # where in Set up the fix is made
    box: str | None = None


class Report(NamedTuple):
    findings: list[Finding]
    facts: dict[str, str]  # what was measured, such as the step rate

    @property
    def passed(self) -> bool:
        return all(finding.level is not Level.PROBLEM for finding in self.findings)


def box_of(profile: Profile, rule: Condition | Reward | None) -> str | None:
    """The box that a finding about this rule leads to."""
    reading = next(rule.readings(), None) if rule else None
    return profile.readings[reading].box if reading else None
