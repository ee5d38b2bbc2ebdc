"""How much memory a training will take."""

from contextlib import suppress
from typing import NamedTuple

import psutil

from agents.plan import ACTOR_MB, make_plan
from capture.errors import BadInput
from capture.program import ProgramSettings
from capture.web.settings import WebSettings
from core.profile.model import Profile

_MB = 1 << 20
# Resident sizes, measured on Linux with the learner on the CPU. See docs/check.md.
_SUPERVISOR_MB, _LEARNER_MB = 80, 380
_BROWSER_MB, _PAGE_MB = 300, 80


class Memory(NamedTuple):
    total_mb: int = 0
    free_mb: int = 0
    refusal: str = ""  # why no training could be planned


def memory_needed(profile: Profile) -> Memory:
    """Call it while one copy of the game is open."""
    try:
        plan = make_plan(profile)
    except BadInput as refusal:
        return Memory(refusal=str(refusal))
    total_mb = (
        plan.replay_mb + plan.rollout_mb + _SUPERVISOR_MB + _LEARNER_MB + plan.actors * ACTOR_MB
    )
    if isinstance(profile.source, ProgramSettings):
        total_mb += plan.copies * _launched_mb()
    elif isinstance(profile.source, WebSettings):
        total_mb += plan.actors * _BROWSER_MB + plan.copies * _PAGE_MB
    return Memory(total_mb, psutil.virtual_memory().available // _MB)


def _launched_mb() -> int:
    """The game and its private display are this process's descendants."""
    total = 0
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += child.memory_info().rss
    return total // _MB
