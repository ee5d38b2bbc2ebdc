"""What is done in a set-up and what is not, in words."""

from enum import StrEnum
from typing import NamedTuple

from core.profile.model import Profile
from core.profile.rules import Check, Condition

COMPARISONS = {
    "above": "is above",
    "below": "is below",
    "rose": "rises",
    "fell": "falls",
    "changed": "changes",
}


class Topic(StrEnum):
    GAME = "Game"
    VIEW = "What it sees"
    CONTROLS = "Controls"
    REWARDS = "Rewards"
    GAME_OVER = "Game over"
    RESTART = "Restart"
    PROMPTS = "Prompts"
    CHECK = "Check"


class Entry(NamedTuple):
    done: bool
    summary: str


def checklist(profile: Profile) -> dict[Topic, Entry]:
    views = ", ".join(f"{view.width} × {view.height}" for view in profile.views.values())
    presses = [step.label for step in profile.restart.steps]
    rules = len(profile.rewards)
    ending = condition_in_words(profile, profile.game_over) if profile.game_over else ""
    summaries = {
        Topic.GAME: (profile.name, ""),
        Topic.VIEW: (views, "Draw a box around the action"),
        Topic.CONTROLS: (", ".join(action.label for action in profile.actions), "Add a key"),
        Topic.REWARDS: (
            f"{rules} rule{'s' * (rules > 1)}" * bool(rules),
            "Draw a box on the score",
        ),
        Topic.GAME_OVER: (ending, "Draw a box on the game-over screen"),
        Topic.RESTART: (", ".join(presses), "Record how a new game starts"),
    }
    return {topic: Entry(bool(done), done or todo) for topic, (done, todo) in summaries.items()}


def condition_in_words(profile: Profile, condition: Condition) -> str:
    if isinstance(condition, Check):
        words = f"{condition.reading} {COMPARISONS[condition.kind]}"
        if condition.kind in ("above", "below"):
            words += f" {profile.readings[condition.reading].show(condition.value)}"
    else:
        parts = [condition_in_words(profile, part) for part in condition.of]
        words = (" and " if condition.kind == "all" else " or ").join(parts)
        words = f"not ({words})" if condition.kind == "not" else f"({words})"
    return f"{words} for {condition.for_ms / 1000:g} s" if condition.for_ms else words
