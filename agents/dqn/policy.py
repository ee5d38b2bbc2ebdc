"""Acting on a Q-network's values."""

from collections.abc import Sequence

import numpy as np
import torch

from agents.agent_file import Weights
from agents.dqn.network import QNetwork
from core.policy import Choice, Observation
from core.profile.model import Profile
from core.steps import Who


class DqnPolicy:
    def __init__(self, profile: Profile) -> None:
        self._views = list(profile.views)
        self._gap_widening = profile.training.gap_widening
        self._network = QNetwork(profile).requires_grad_(False)

    def load(self, weights: Weights) -> None:
        self._network.load_state_dict({name: torch.from_numpy(w) for name, w in weights.items()})

    @torch.inference_mode()
    def choose(self, observations: Sequence[Observation]) -> list[Choice]:
        stacks = [np.stack([obs.views[name] for obs in observations]) for name in self._views]
        last_action = torch.tensor([obs.last_action for obs in observations])
        scaled = self._network([torch.from_numpy(stack) for stack in stacks], last_action)
        # Learning widened each action's gap to the best one; people are shown the true values.
        true = scaled.lerp(scaled.amax(dim=1, keepdim=True), self._gap_widening)
        values = (true * self._network.reward_unit).numpy()
        best = values.argmax(axis=1).tolist()
        return [Choice(action, Who.AGENT, row) for action, row in zip(best, values, strict=True)]
