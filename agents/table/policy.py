"""Acting on a table's values."""

from collections.abc import Sequence

import numpy as np

from agents.agent_file import Weights
from agents.heat import as_heat
from agents.table.states import Numbers, States, points_in
from capture.crops import Pixels
from core.policy import Choice, Observation, stacked
from core.profile.model import Profile
from core.steps import Who


class TablePolicy:
    def __init__(self, profile: Profile, seed: int = 0) -> None:
        self._views, self._states = profile.views, States(profile)
        self._values = np.zeros((self._states.count, self._states.action_count), np.float32)

    def load(self, weights: Weights) -> None:
        if weights["values"].shape != self._values.shape:
            raise ValueError("the table is of other states or actions")
        self._values = weights["values"]

    def choose(self, observations: Sequence[Observation]) -> list[Choice]:
        """In a state that it has never met all values are equal, so it does nothing."""
        values = self._values[self._states.numbers(*stacked(observations))]
        best = values.argmax(axis=1).tolist()
        return [Choice(action, Who.AGENT, row) for action, row in zip(best, values, strict=True)]

    def attention(self, observation: Observation) -> dict[str, Pixels]:
        """How far the values would move if each point were blank."""
        digits: Numbers = self._states.digits(*stacked([observation]))[0]
        state = digits @ self._states.weights
        blanked = state - (digits * self._states.weights)[1:]
        sways = np.abs(self._values[blanked] - self._values[state]).max(axis=1)
        heat = {}
        for name, view in self._views.items():
            own, sways = np.split(sways, [points_in(view)])
            heat[name] = own.reshape(-1, view.height, view.width).sum(axis=0)
        return as_heat(heat)
