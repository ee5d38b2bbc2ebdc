"""The networks of a DQN, and the gradient step that moves them."""

import copy
from collections.abc import Sequence

import torch
from torch import Tensor

from agents.adam import Adam
from agents.device import Device
from agents.dqn.network import QNetwork, dqn_settings
from agents.dqn.studies import margin_loss
from agents.perception import Shift
from core.profile.model import Profile

_LARGEST_GRADIENT = 10.0


class Descent:
    def __init__(self, profile: Profile, device: Device) -> None:
        self._settings, self._device = dqn_settings(profile), device
        self.online = QNetwork(profile).to(device.torch)
        self._target = copy.deepcopy(self.online).requires_grad_(False)
        # A slow average of the online network plays far more steadily than any one version of it.
        self.agent = copy.deepcopy(self._target)
        self.networks = {"online": self.online, "target": self._target, "agent": self.agent}
        self._online_weights: list[Tensor] = list(self.online.parameters())
        self._target_weights: list[Tensor] = list(self._target.parameters())
        self._agent_weights: list[Tensor] = list(self.agent.parameters())
        self.optimiser = Adam(self._online_weights, self._settings.learning_rate)

    def step(self, inputs: Sequence[Tensor], shift: Shift, imitates: bool) -> Tensor:
        """Takes a Feed's tensors. Gives the loss, the mean value, and each sample's error.

        A CUDA graph repeats this, so nothing in it may read a tensor back or depend on a counter.
        """
        numbers, *stacks = inputs
        views = len(stacks) // 2
        last_action, action, next_last_action = numbers[:, :3].long().unbind(1)
        reward, discount, weight, is_recorded = numbers[:, 3:].unbind(1)
        kind, bfloat16 = self._device.torch.type, self._device.bfloat16
        with torch.autocast(kind, torch.bfloat16, bfloat16, cache_enabled=False):
            with torch.no_grad():
                next_value = self._target(stacks[views:], next_last_action).amax(dim=1)
            values = self.online(stacks[:views], last_action, shift)
        value = values.gather(1, action[:, None]).squeeze(1)
        with torch.no_grad():
            # Advantage learning: a worse action is marked down, so noise seldom makes it win.
            markdown = self._settings.gap_widening * (values.amax(dim=1) - value)
            target = reward / self.online.reward_unit + discount * next_value - markdown
        errors = target - value
        # Squared error learns true means; Huber's would discount a rare big prize.
        loss = (weight * errors.square()).mean()
        if imitates:
            shortfall = is_recorded * margin_loss(values, action, self._settings.imitation_margin)
            loss, errors = loss + shortfall.mean(), errors.abs() + shortfall

        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self._online_weights, _LARGEST_GRADIENT)
        self.optimiser.step()
        with torch.no_grad():
            rate = self._settings.target_rate
            torch._foreach_lerp_(self._target_weights, self._online_weights, rate)
            return torch.cat([loss[None], value.mean()[None], errors])

    @torch.no_grad()
    def average(self, share: float) -> None:
        torch._foreach_lerp_(self._agent_weights, self._online_weights, share)
