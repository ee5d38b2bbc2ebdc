"""Whose move is made: the agent's, the person's, or the person's unless it is much worse."""

from collections.abc import Sequence

from app.play.messages import Mode
from core.policy import Choice, Observation, Policy
from core.steps import Who

_MUCH_WORSE = 0.1  # of the largest value lately
_MUCH_LESS_LIKELY = 0.1
_MEMORY = 0.999


class Drivers:
    """The person has the first copy. In Versus, the agent has the second."""

    def __init__(self, mode: Mode, agent: Policy | None, lanes: int = 1) -> None:
        self.persons_moves = [0] * lanes
        self.taken_over = False
        self.helped = 0
        self.advice: Choice | None = None
        """The agent's own choice at the first copy's last turn, in the first lane."""
        self._mode, self._agent = mode, agent
        self._scale = 0.0

    @property
    def person_plays(self) -> bool:
        return self.taken_over or self._mode is not Mode.WATCH

    def choose(self, observations: Sequence[Observation]) -> list[Choice]:
        persons = [Choice(move, Who.PERSON) for move in self.persons_moves]
        if not self._agent:
            return [persons[observation.lane] for observation in observations]
        choices = self._agent.choose(observations)
        if observations[0].copy == 0:
            self.advice = choices[0]
            for lane, (own, advice) in enumerate(zip(persons, choices, strict=False)):
                if self._mode is Mode.ASSIST and self._is_much_worse(own, advice):
                    self.helped += 1
                elif self.person_plays:
                    choices[lane] = own._replace(memory=advice.memory)
        return choices

    def _is_much_worse(self, persons: Choice, advice: Choice) -> bool:
        if (odds := advice.odds) is not None:
            return bool(odds[persons.action] < _MUCH_LESS_LIKELY * odds[advice.action])
        if (values := advice.values) is None:
            return False
        self._scale = max(self._scale * _MEMORY, float(abs(values).max()))
        return bool(values[advice.action] - values[persons.action] > _MUCH_WORSE * self._scale)
