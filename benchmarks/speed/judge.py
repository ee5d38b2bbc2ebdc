"""Judges our agents by the race's rules, on games of its own."""

from contextlib import ExitStack

from benchmarks.peers.race import judged
from core.engine import Engine
from core.evaluation import Summary, play_games
from core.policy import Policy
from core.profile.model import Profile

_COPIES, _SEED = 5, 1000


class Judge(ExitStack):
    def __init__(self, profile: Profile, goal: float) -> None:
        super().__init__()
        self._profile, self._goal = profile, goal
        self._engine: Engine | None = None

    def mean(self, policy: Policy, when: str) -> float:
        # Opened at the first look, while the clock stands.
        self._engine = self._engine or self.enter_context(Engine(self._profile, _COPIES, _SEED))
        engine = self._engine

        def play(games: int) -> list[float]:
            for stream in engine.streams:
                stream.restart()
            summary = Summary.of(play_games(engine, policy, games))
            return summary.true_scores or summary.scores

        return judged(play, self._goal, when)
