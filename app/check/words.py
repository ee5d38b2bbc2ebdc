"""Small pieces of a report's sentences."""

from collections.abc import Iterable

from app.check.evidence import Effect, Response
from app.setup.sentences import reward_in_words
from app.wording import counted
from core.profile.model import Profile
from core.profile.rules import Reward


def duration(seconds: float) -> str:
    if seconds < 120:
        return counted(round(seconds), "second")
    return counted(round(seconds / 60), "minute")


def gigabytes(megabytes: int) -> str:
    return f"{megabytes / 1024:,.1f} GB"


def listed(names: Iterable[str]) -> str:
    *others, last = (f"“{name}”" for name in names)
    return f"{', '.join(others)} and {last}" if others else last


def reward_name(profile: Profile, rule: Reward) -> str:
    return f"“{reward_in_words(profile, rule)}”"


def actions_with(effect: Effect, profile: Profile, response: Response) -> list[str]:
    pairs = zip(profile.actions, response.effects, strict=True)
    return [action.label for action, found in pairs if found is effect]
