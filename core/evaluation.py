"""Whole games played for their scores."""

import statistics
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from capture.errors import Problem
from core.engine import Engine
from core.policy import Policy, RandomPlay, Repeat
from core.profile.model import Profile
from core.steps import Episode, Step

_LOCK_STEP_COPIES = 16
_STUDENTS_T = {1: 12.71, 2: 4.30, 3: 3.18}  # beyond these, a series in 1/n is close enough


def margin_of(scores: Sequence[float]) -> float:
    """Half the width of the mean's 95% interval."""
    if (freedom := len(scores) - 1) < 1:
        return 0
    t = _STUDENTS_T.get(freedom, 1.96 + 2.37 / freedom + 3.5 / freedom**2)
    return float(t * statistics.stdev(scores) / len(scores) ** 0.5)


class Summary(NamedTuple):
    scores: list[float]
    true_scores: list[float]

    @classmethod
    def of(cls, episodes: Iterable[Episode]) -> "Summary":
        summary = cls([], [])
        for episode in episodes:
            if episode.score is None:
                raise Problem("The score was unreadable for a whole game. Check its box in Set up.")
            summary.scores.append(episode.score)
            if episode.true_score is not None:
                summary.true_scores.append(episode.true_score)
        return summary

    @property
    def mean(self) -> float:
        return statistics.fmean(self.scores)

    @property
    def standard_error(self) -> float:
        count = len(self.scores)
        return float(statistics.stdev(self.scores) / count**0.5) if count > 1 else 0.0


def play_steps(engine: Engine, policy: Policy, games: int) -> Iterator[list[Step]]:
    """Each copy owes a fixed share. Taking the first to finish would favour short games."""
    owed = [len(range(copy, games, len(engine.streams))) for copy in range(len(engine.streams))]
    engine.come_forward()
    while streams := [stream for stream in engine.streams if owed[stream.copy]]:
        steps = engine.step(policy, streams)
        for step in steps:
            if step.episode:
                owed[step.copy] -= 1
                engine.streams[step.copy].source.release()
        yield steps


def play_games(
    engine: Engine, policy: Policy, games: int, after_step: Callable[[], None] = lambda: None
) -> Iterator[Episode]:
    for steps in play_steps(engine, policy, games):
        after_step()
        yield from (step.episode for step in steps if step.episode)


def evaluation_engine(profile: Profile, games: int, seed: int | None) -> Engine:
    return Engine(profile, 1 if profile.source.real_time else min(games, _LOCK_STEP_COPIES), seed)


def baseline_policies(profile: Profile, seed: int | None) -> dict[str, Policy]:
    """The baseline is the best mean score among these."""
    labels = profile.action_labels
    policies: dict[str, Policy] = {"Random play": RandomPlay(len(labels), seed)}
    return policies | {label: Repeat(action) for action, label in enumerate(labels)}
