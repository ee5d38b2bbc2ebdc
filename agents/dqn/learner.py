"""Double Q-learning on n-step returns from prioritised replay."""

import copy
import json
import random
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from agents.agent_file import Weights
from agents.checkpoint import CHECKPOINT, load_checkpoint, restoring, save_checkpoint, weights_of
from agents.device import choose_device
from agents.dqn.network import QNetwork, dqn_settings
from agents.dqn.studies import Studies, joined, margin_loss
from agents.perception import Shift
from agents.plan import Plan
from agents.pool.messages import Learning
from agents.replay.files import load_replay, reward_size, save_replay
from agents.replay.ring import Batch, Observations, Replay
from capture.errors import Problem
from core.profile.model import Profile

_LARGEST_GRADIENT = 10.0
_AVERAGED_SHARE = 0.05  # of all updates so far
_MOST_AVERAGED_UPDATES = 1000


class DqnLearner:
    def __init__(self, profile: Profile, plan: Plan, seed: int) -> None:
        torch.manual_seed(seed)
        self._profile, self._settings, self._plan = profile, dqn_settings(profile), plan
        self._device = choose_device(self._settings.device)
        self._random = random.Random(seed)
        self.replay = Replay(profile, plan.replay_steps, seed)
        self._studies: Studies | None = None
        self._online = QNetwork(profile).to(self._device.torch)
        self._target = copy.deepcopy(self._online).requires_grad_(False)
        # A slow average of the online network plays far more steadily than any one version of it.
        self._agent = copy.deepcopy(self._target)
        self._networks = {"online": self._online, "target": self._target, "agent": self._agent}
        self._online_weights: list[Tensor] = list(self._online.parameters())
        self._target_weights: list[Tensor] = list(self._target.parameters())
        self._agent_weights: list[Tensor] = list(self._agent.parameters())
        self._optimiser = torch.optim.Adam(
            self._online_weights, self._settings.learning_rate, eps=1e-5, fused=True
        )
        self.steps = self._updates = 0
        self._reward_unit_known = False
        self._recent: list[Tensor] = []

    def study(self, rows: NDArray[np.void]) -> None:
        self._studies = Studies(self._profile, rows, self._random.getrandbits(32))

    @property
    def studied_share(self) -> float:
        return min(self._updates / self._studies.updates, 1) if self._studies else 1

    def add(self, rows: NDArray[np.void]) -> None:
        self.replay.add(rows)
        self.steps += len(rows)
        if self._updates and not self._reward_unit_known and rows["reward"].any():
            self._measure_rewards(self.replay)

    def wants_update(self) -> bool:
        if self.studied_share < 1:
            return True
        updates = self._updates - (self._studies.updates if self._studies else 0)
        return (
            updates * self._settings.batch_size <= self._plan.samples_for(self.steps)
            and self.replay.can_sample
        )

    def update(self) -> None:
        size, studies, recorded = self._settings.batch_size, self._studies, 0
        if not self._updates:
            self._measure_backgrounds(studies.replay if studies else self.replay)
            self._measure_rewards(studies.replay if studies else self.replay)
        shares = []
        if studies:
            recorded = size if self.studied_share < 1 else studies.samples_among(size, self.steps)
            shares.append((studies.replay, recorded))
        shares.append((self.replay, size - recorded))
        batches = [(replay, replay.sample(count)) for replay, count in shares if count]
        errors = self.learn_from(reduce(joined, (b for _, b in batches)), recorded).cpu().numpy()
        if not np.isfinite(errors).all():
            raise Problem("Learning broke down: its errors grew without bound. Lower the rate.")
        for replay, batch in batches:
            own, errors = np.split(errors, [len(batch.slots)])
            replay.reprioritise(batch.slots, own)
        self._updates += 1

    def learn_from(self, batch: Batch, recorded: int = 0) -> Tensor:
        """The batch begins with so many of a person's steps."""
        obs, next_obs = self._inputs(batch.obs), self._inputs(batch.next_obs)
        action, weight = self._tensor(batch.action), self._tensor(batch.weight)
        reward, discount = self._tensor(batch.reward), self._tensor(batch.discount)
        with torch.autocast(self._device.torch.type, torch.bfloat16, self._device.bfloat16):
            values = self._online(*obs, self._random_shift())
            value = values.gather(1, action[:, None]).squeeze(1)
            with torch.no_grad():
                next_action = self._online(*next_obs).argmax(dim=1, keepdim=True)
                next_value = self._target(*next_obs).gather(1, next_action).squeeze(1)
        # Advantage learning: a worse action is marked down further, so noise seldom makes it win.
        markdown = self._settings.gap_widening * (values.amax(dim=1) - value).detach()
        target = reward / self._online.reward_unit + discount * next_value - markdown
        errors: Tensor = target - value
        assert errors.shape == weight.shape
        # Squared error learns true means; Huber's would discount a rare big prize.
        loss = (weight * errors.square()).mean()
        if recorded:
            margin = self._settings.imitation_margin
            shortfall = margin_loss(values[:recorded], action[:recorded], margin)
            loss = loss + shortfall.sum() / len(errors)
            errors = errors.abs() + functional.pad(shortfall, (0, len(errors) - recorded))

        self._optimiser.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self._online_weights, _LARGEST_GRADIENT)
        self._optimiser.step()
        with torch.no_grad():
            rate = self._settings.target_rate
            torch._foreach_lerp_(self._target_weights, self._online_weights, rate)
            memory = min(1 + self._updates * _AVERAGED_SHARE, _MOST_AVERAGED_UPDATES)
            torch._foreach_lerp_(self._agent_weights, self._online_weights, 1 / memory)
            self._recent.append(torch.stack([loss, value.mean()]))
        return errors.detach()

    def weights(self) -> Weights:
        return weights_of(self._agent)

    acting_weights = weights

    def report(self) -> Learning:
        loss = value = None
        if self._recent:
            loss, value = torch.stack(self._recent).mean(dim=0).tolist()
            value *= self._online.reward_unit.item()
            self._recent.clear()
        stored = len(self.replay)
        return Learning(
            self._device.label, self.steps, self._updates, stored, loss, value, self.studied_share
        )

    def save(self, folder: Path) -> None:
        save_replay(self.replay, folder / "replay", self.steps)
        counters = json.dumps([self.steps, self._updates, self._reward_unit_known])
        metadata = {"counters": counters, "reward_size": str(self._reward_size())}
        save_checkpoint(folder / CHECKPOINT, self._networks, self._optimiser, metadata)

    def restore(self, folder: Path, rescored_steps: int = 0) -> None:
        size_before = 0.0
        if (path := folder / CHECKPOINT).exists():
            with restoring(path):
                notes = load_checkpoint(path, self._networks, self._optimiser)
                self.steps, self._updates, self._reward_unit_known = json.loads(notes["counters"])
                size_before = float(notes.get("reward_size", 0))
        stored_size = load_replay(self.replay, folder / "replay", self.steps, rescored_steps)
        if rescored_steps and self._updates:
            self._follow_rewards(size_before or stored_size)

    def _measure_backgrounds(self, replay: Replay) -> None:
        for network in self._networks.values():
            network.measure_backgrounds(replay.rows[: len(replay)])

    def _measure_rewards(self, replay: Replay) -> None:
        """One unit is a typical reward or, where rewards keep coming, a typical return."""
        sizes = np.abs(replay.rows["reward"][: len(replay)])
        if sizes.any():
            unit = max(sizes[sizes > 0].mean(), sizes.mean() / (1 - self._settings.discount))
            for network in self._networks.values():
                network.reward_unit.fill_(float(unit))
            self._reward_unit_known = True

    def _reward_size(self) -> float:
        return reward_size(self.replay.rows["reward"][: len(self.replay)])

    def _follow_rewards(self, size_before: float) -> None:
        """New rules may pay on another scale. The unit follows, so what was learned holds."""
        if not self._reward_unit_known:
            self._measure_rewards(self.replay)
        elif size_before and (size := self._reward_size()):
            for network in self._networks.values():
                network.reward_unit.mul_(size / size_before)

    def _random_shift(self) -> Shift:
        """Keeps the network from learning by heart the few steps that it sees again and again."""
        reach = self._plan.shift_px
        return self._random.randint(-reach, reach), self._random.randint(-reach, reach)

    def _inputs(self, observations: Observations) -> tuple[list[Tensor], Tensor]:
        stacks = [self._tensor(stack) for stack in observations.views.values()]
        return stacks, self._tensor(observations.last_action)

    def _tensor(self, array: NDArray[Any]) -> Tensor:
        return torch.from_numpy(array).to(self._device.torch)
