"""Whether this computer keeps up."""

from collections.abc import Iterator

from app.check.evidence import Evidence
from app.check.memory import Memory
from app.check.player import speed_of
from app.check.report import Finding, Level
from app.check.words import gigabytes
from app.setup.checklist import Topic
from core.profile.model import Profile

_FEWEST_LOOKS = 50
_OFTEN_LATE = 0.2
_WELL_SHORT = 0.6


def findings(profile: Profile, evidence: Evidence) -> Iterator[Finding]:
    speed = speed_of(profile)
    if evidence.looks >= _FEWEST_LOOKS and evidence.late_looks > _OFTEN_LATE * evidence.looks:
        relief = "lower the speed" if speed > 1 else "make the step length longer"
        yield Finding(
            "late_steps",
            Level.ADVICE,
            f"This computer did not keep up: {evidence.late_looks / evidence.looks:.0%} "
            "of the steps came late.",
            f"Close other programs, make the game's window or the boxes smaller, or {relief}.",
            Topic.GAME,
        )
    if evidence.real_speed is not None and evidence.real_speed < _WELL_SHORT * speed:
        yield Finding(
            "speed_short",
            Level.ADVICE,
            f"The speed is set to {speed:g}, but the game ran at about {evidence.real_speed:.1f} "
            "times real time. An agent trained so meets another pace at normal speed.",
            f"Lower the speed to {max(int(evidence.real_speed), 1)}.",
            Topic.GAME,
        )


def memory_findings(memory: Memory) -> Iterator[Finding]:
    if memory.refusal:
        yield Finding(
            "memory",
            Level.PROBLEM,
            f"Training could not start. {memory.refusal}",
            "Close other programs, make the views smaller, or change the memory for past steps.",
            Topic.VIEW,
        )
    elif memory.total_mb > memory.free_mb:
        yield Finding(
            "memory",
            Level.ADVICE,
            f"Training will take about {gigabytes(memory.total_mb)} of memory, "
            f"and only {gigabytes(memory.free_mb)} is free.",
            "Close other programs, train with fewer actors, or lower the memory for past steps.",
            Topic.GAME,
        )
