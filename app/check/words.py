"""Small pieces of a report's sentences."""

from collections.abc import Iterable

from app.check.evidence import Effect, Response
from core.profile.model import Profile


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def duration(seconds: float) -> str:
    if seconds < 120:
        return counted(round(seconds), "second")
    return counted(round(seconds / 60), "minute")


def listed(names: Iterable[str]) -> str:
    *others, last = (f"“{name}”" for name in names)
    return f"{', '.join(others)} and {last}" if others else last


def actions_with(effect: Effect, profile: Profile, response: Response) -> list[str]:
    pairs = zip(profile.actions, response.effects, strict=True)
    return [action.label for action, found in pairs if found is effect]
