"""Acting by lot on an actor-critic's odds. Always taking the likeliest move walks in circles."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from agents.a3c.network import Inputs, Team
from agents.agent_file import Weights
from agents.sway import sway_of
from capture.crops import Pixels
from core.policy import Choice, Observation, stacked
from core.profile.model import Profile
from core.steps import Who


class A3cPolicy:
    def __init__(self, profile: Profile, seed: int = 0) -> None:
        self._views = profile.views
        self._team = Team(profile).requires_grad_(False)
        self._no_memory = np.zeros(self._team.memory_shape, np.float32)
        self._random = np.random.default_rng(seed)

    def load(self, weights: Weights) -> None:
        self._team.load_state_dict({name: torch.from_numpy(w) for name, w in weights.items()})

    @torch.inference_mode()
    def choose(self, observations: Sequence[Observation]) -> list[Choice]:
        choices, unit = {}, self._team.reward_unit.item()
        for situation in sorted({observation.situation for observation in observations}):
            own = {n: seen for n, seen in enumerate(observations) if seen.situation == situation}
            inputs, memories = self._inputs(list(own.values()))
            outputs = self._team.members[situation](inputs)
            log_odds, memories[:, situation] = outputs.log_odds.numpy(), outputs.memory.numpy()
            actions = (log_odds + self._random.gumbel(size=log_odds.shape)).argmax(axis=1).tolist()
            each = zip(
                own, actions, memories, np.exp(log_odds), outputs.value.tolist(), strict=True
            )
            for number, action, memory, odds, value in each:
                choices[number] = Choice(action, Who.AGENT, None, memory, odds, value * unit)
        return [choices[number] for number in range(len(observations))]

    def attention(self, observation: Observation) -> dict[str, Pixels]:
        network, (inputs, _) = (
            self._team.members[observation.situation],
            self._inputs([observation]),
        )

        def conviction(stacks: Sequence[torch.Tensor]) -> torch.Tensor:
            log_odds, value, _ = network.forward(inputs._replace(stacks=stacks))
            return value[0] + log_odds.max() - log_odds.mean()

        return sway_of(conviction, network, self._views, observation)

    def _inputs(self, observations: list[Observation]) -> tuple[Inputs, NDArray[np.float32]]:
        """They are all in one situation. Also gives their memories of every situation."""
        views, last_action = stacked(observations)
        memories = np.array(
            [self._no_memory if o.memory is None else o.memory for o in observations]
        )
        inputs = Inputs(
            [torch.from_numpy(views[name]) for name in self._views],
            torch.from_numpy(last_action),
            torch.tensor([observation.last_reward for observation in observations]).float(),
            torch.from_numpy(memories[:, observations[0].situation]),
            torch.ones(len(observations), dtype=torch.int64),
        )
        return inputs, memories
