"""The actor-critic: odds for each action and the reward to come, from one network per situation."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from agents.perception import Perceiver
from core.profile.model import Profile
from core.profile.training import A3cSettings


def a3c_settings(profile: Profile) -> A3cSettings:
    assert isinstance(profile.training, A3cSettings)
    return profile.training


class Inputs(NamedTuple):
    """Some steps. For an LSTM they are passages: runs of consecutive steps, one after the other."""

    stacks: Sequence[Tensor]
    last_action: Tensor
    last_reward: Tensor
    memory: Tensor  # before each passage: its hidden state, then its cell state
    lengths: Tensor  # of each passage, on the CPU


class Outputs(NamedTuple):
    log_odds: Tensor
    value: Tensor  # in reward units
    memory: Tensor  # after each passage


class ActorCritic(Perceiver):
    def __init__(self, profile: Profile) -> None:
        super().__init__(profile)
        units = a3c_settings(profile).lstm_units
        self.lstm = nn.LSTM(self.features + self.action_count + 1, units) if units else None
        # The heads also see past the LSTM, so that what needs no memory is learned as quickly.
        self.actor = nn.Linear(self.features + units, self.action_count)
        self.critic = nn.Linear(self.features + units, 1)
        for part in *self.actor.parameters(), *self.critic.parameters():
            nn.init.zeros_(part)

    def forward(self, inputs: Inputs) -> Outputs:
        hidden, memory = self.perceive(inputs.stacks, inputs.last_action), inputs.memory
        if self.lstm:
            recalled, memory = self._recall(self.lstm, hidden, inputs)
            hidden = torch.cat([hidden, recalled], dim=1)
        return Outputs(self.actor(hidden).log_softmax(dim=1), self.critic(hidden)[:, 0], memory)

    def _recall(self, lstm: nn.LSTM, hidden: Tensor, inputs: Inputs) -> tuple[Tensor, Tensor]:
        action, lengths = functional.one_hot(inputs.last_action, self.action_count), inputs.lengths
        steps = torch.cat([hidden, action, inputs.last_reward.asinh()[:, None]], dim=1)
        is_step = (torch.arange(int(lengths.max())) < lengths[:, None]).to(steps.device)
        padded = steps.new_zeros(*is_step.shape, steps.shape[1]).index_put((is_step,), steps)
        packed = pack_padded_sequence(padded, lengths, batch_first=True, enforce_sorted=False)
        recalled, after = lstm(packed, inputs.memory.transpose(0, 1).contiguous().chunk(2))
        return pad_packed_sequence(recalled, batch_first=True)[0][is_step], torch.cat(
            after
        ).transpose(0, 1)


class Team(nn.Module):
    """The first network plays while no situation holds."""

    # The reward that counts as 1 in the networks' values.
    reward_unit: Tensor

    def __init__(self, profile: Profile) -> None:
        super().__init__()
        self.register_buffer("reward_unit", torch.ones(1))
        self.members = [ActorCritic(profile) for _ in range(1 + len(profile.situations))]
        self.networks = nn.ModuleList(self.members)
        self.memory_shape = len(self.members), 2, a3c_settings(profile).lstm_units
        """Each network has its own memory, which only its own steps change."""

    @torch.no_grad()
    def change_unit(self, unit: float) -> None:
        """The rewards that it expects stay as they are."""
        for member in self.members:
            for part in member.critic.parameters():
                part.mul_(self.reward_unit / unit)
        self.reward_unit.fill_(unit)
