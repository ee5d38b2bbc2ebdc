"""How often each copy acts at random while training."""

import random
from collections.abc import Sequence

from core.policy import Choice, Observation, Policy
from core.profile.training import ReplaySettings, Training
from core.steps import Who

_HIGHEST = 0.4
_LADDER_STEEPNESS = 7
_FEWEST_RUNGS = 4
_NEARLY_GREEDY = 0.05
_SCHEDULE_HALVING_STEPS = 400
_SCHEDULE_FLOOR = 0.005
_DECAY_STEPS = 100
_BY_LOT = 0.001  # for a policy that draws its moves, and so explores by itself
_NEARLY_RANDOM = 0.999  # a rate of 1 marks the games that measure random play


def exploration_rate(settings: Training, copy: int, copies: int, steps_learned: int) -> float:
    """Ape-X's ladder, least exploring first. Too few copies for a ladder follow a schedule."""
    if not isinstance(settings, ReplaySettings):
        return _BY_LOT
    if settings.exploration_decay:
        decayed = settings.exploration_decay ** (steps_learned / _DECAY_STEPS)
        return min(max(float(decayed), settings.exploration_floor), _NEARLY_RANDOM)
    if copies >= _FEWEST_RUNGS:
        return float(_HIGHEST ** (1 + _LADDER_STEEPNESS * (1 - copy / (copies - 1))))
    return max(_HIGHEST / (1 + steps_learned / _SCHEDULE_HALVING_STEPS), _SCHEDULE_FLOOR)


def telling_exploration(settings: Training, copies: int) -> float:
    """The low rungs of a ladder show the agent's own skill. A schedule has nothing else to show."""
    if not isinstance(settings, ReplaySettings):
        return _NEARLY_GREEDY
    if settings.exploration_decay:
        return _NEARLY_RANDOM
    return _NEARLY_GREEDY if copies >= _FEWEST_RUNGS else _HIGHEST


class Exploring:
    def __init__(self, policy: Policy, action_count: int, copies: int, seed: int) -> None:
        self.rates = [1.0] * copies
        self._policy = policy
        self._action_count = action_count
        self._random = random.Random(seed)

    def choose(self, observations: Sequence[Observation]) -> list[Choice]:
        choices = zip(observations, self._policy.choose(observations), strict=True)
        return [self._explore(choice, self.rates[seen.copy]) for seen, choice in choices]

    def _explore(self, choice: Choice, rate: float) -> Choice:
        if choice.odds is not None:
            choice = choice._replace(odds=choice.odds * (1 - rate) + rate / self._action_count)
        if self._random.random() >= rate:
            return choice
        return choice._replace(action=self._random.randrange(self._action_count), who=Who.CHANCE)
