"""The Q-network: a dueling head on what is perceived."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from agents.perception import Perceiver, Shift
from core.profile.model import Profile
from core.profile.training import DqnSettings


def dqn_settings(profile: Profile) -> DqnSettings:
    assert isinstance(profile.training, DqnSettings)
    return profile.training


class QNetwork(Perceiver):
    # The reward that counts as 1 in the network's values.
    reward_unit: Tensor

    def __init__(self, profile: Profile) -> None:
        super().__init__(profile)
        self.register_buffer("reward_unit", torch.ones(1))
        self.head = nn.Linear(self.features, 1 + self.action_count)
        nn.init.zeros_(self.head.weight)
        nn.init.zeros_(self.head.bias)

    def forward(
        self, stacks: Sequence[Tensor], last_action: Tensor, shift: Shift = (0, 0)
    ) -> Tensor:
        hidden = self.perceive(stacks, last_action, shift)
        # The gaps between actions are too small for bfloat16.
        with torch.autocast(hidden.device.type, enabled=False):
            output: Tensor = self.head(hidden.float())
        value, advantages = output[:, :1], output[:, 1:]
        return value + advantages - advantages.mean(dim=1, keepdim=True)
