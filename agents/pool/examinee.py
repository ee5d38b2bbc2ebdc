"""An actor's part in an evaluation: some of its copies play one saved agent."""

from collections.abc import Iterable, Iterator, Sequence

from safetensors.numpy import load_file

from agents.algorithms import ALGORITHMS
from agents.pool.messages import Examine
from core.policy import Choice, Observation, Policy
from core.profile.model import Profile
from core.steps import Step


class Examinee:
    """Every game that it begins is played to its end, so short games are not favoured."""

    def __init__(self, profile: Profile, otherwise: Policy, seed: int = 0) -> None:
        self.seated: set[int] = set()
        self.order: Examine | None = None
        self._policy = ALGORITHMS[profile.training.kind].policy(profile, seed)
        self._otherwise = otherwise
        self._invited: list[int] = []
        self._games_left = 0
        self._scores: list[tuple[Examine, float | None]] = []

    @property
    def busy_copies(self) -> set[int]:
        return self.seated.union(self._invited if self._games_left else ())

    def begin(self, order: Examine, copies: Iterable[int]) -> None:
        self._policy.load(load_file(order.agent))
        self.order, self._games_left, self._invited = order, order.games, list(copies)
        self.seated.clear()

    def note(self, step: Step) -> None:
        if step.first and self._games_left and step.copy in set(self._invited) - self.seated:
            self._games_left -= 1
            self.seated.add(step.copy)
        elif step.episode and step.copy in self.seated and self.order:
            self.seated.remove(step.copy)
            self._scores.append((self.order, step.episode.score))

    def take_scores(self) -> list[tuple[Examine, float | None]]:
        scores, self._scores = self._scores, []
        return scores

    def choose(self, observations: Sequence[Observation]) -> list[Choice]:
        choices: dict[bool, Iterator[Choice]] = {}
        for policy, seated in (self._policy, True), (self._otherwise, False):
            if own := [obs for obs in observations if (obs.copy in self.seated) == seated]:
                choices[seated] = iter(policy.choose(own))
        return [next(choices[obs.copy in self.seated]) for obs in observations]
