"""What is done in a set-up and what is not, in words."""

from enum import StrEnum
from typing import NamedTuple

from app.setup.sentences import condition_in_words
from core.profile.macros import Until, Wait
from core.profile.model import Profile


class Topic(StrEnum):
    GAME = "Game"
    VIEW = "What it sees"
    CONTROLS = "Controls"
    LANES = "Lanes"
    REWARDS = "Rewards"
    GAME_OVER = "Game over"
    RESTART = "Restart"
    PROMPTS = "Prompts"
    SITUATIONS = "Situations"
    CHECK = "Check"


class Entry(NamedTuple):
    done: bool
    summary: str


def checklist(profile: Profile, problems: int | None) -> dict[Topic, Entry]:
    """`problems` is how many the check found, if it has seen this very profile."""
    views = ", ".join(f"{view.width} × {view.height}" for view in profile.views.values())
    restart = [step.label for step in profile.restart.steps if not isinstance(step, Wait | Until)]
    restart = ["Reload", *restart] if profile.source.opens_each_game else restart
    ending = condition_in_words(profile, profile.game_over) if profile.game_over else ""
    summaries = {
        Topic.GAME: (profile.name, ""),
        Topic.VIEW: (views, "Draw a box around the action"),
        Topic.CONTROLS: (", ".join(a.label for a in profile.actions), "Add a key or a click"),
        Topic.LANES: (
            f"{profile.lane_count} lanes" * bool(profile.lanes),
            "Only for parts that play alike",
        ),
        Topic.REWARDS: (_counted(len(profile.rewards), "rule"), "Draw a box on the score"),
        Topic.GAME_OVER: (ending, "Box the game-over screen"),
        Topic.RESTART: (", ".join(restart), "Record how a new game starts"),
        Topic.PROMPTS: (_counted(len(profile.prompts), "prompt"), "Only if the game stops to ask"),
        Topic.SITUATIONS: (
            ", ".join(situation.name for situation in profile.situations),
            "Only if play comes in phases",
        ),
        Topic.CHECK: (
            "Passed" * (problems == 0),
            _counted(problems or 0, "problem") or "Try it all before training",
        ),
    }
    return {topic: Entry(bool(done), done or todo) for topic, (done, todo) in summaries.items()}


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count > 1)}" if count else ""
