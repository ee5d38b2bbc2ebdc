"""Acting on a Q-network's values."""

from collections.abc import Sequence

import torch

from agents.agent_file import Weights
from agents.dqn.network import QNetwork, dqn_settings
from agents.sway import sway_of
from capture.crops import Pixels
from core.policy import Choice, Observation, stacked
from core.profile.model import Profile
from core.steps import Who


class DqnPolicy:
    def __init__(self, profile: Profile, seed: int = 0) -> None:
        self._views = profile.views
        self._gap_widening = dqn_settings(profile).gap_widening
        self._network = QNetwork(profile).requires_grad_(False)

    def load(self, weights: Weights) -> None:
        self._network.load_state_dict({name: torch.from_numpy(w) for name, w in weights.items()})

    @torch.inference_mode()
    def choose(self, observations: Sequence[Observation]) -> list[Choice]:
        views, last_action = stacked(observations)
        stacks = [torch.from_numpy(views[name]) for name in self._views]
        scaled = self._network(stacks, torch.from_numpy(last_action))
        # Learning widened each action's gap to the best one; people are shown the true values.
        true = scaled.lerp(scaled.amax(dim=1, keepdim=True), self._gap_widening)
        values = (true * self._network.reward_unit).numpy()
        best = values.argmax(axis=1).tolist()
        return [Choice(action, Who.AGENT, row) for action, row in zip(best, values, strict=True)]

    def attention(self, observation: Observation) -> dict[str, Pixels]:
        def value_and_lead(stacks: Sequence[torch.Tensor]) -> torch.Tensor:
            values = self._network.forward(stacks, torch.tensor([observation.last_action]))
            return 2 * values.max() - values.mean()

        return sway_of(value_and_lead, self._network, self._views, observation)
