"""Batches from replay, as tensors on the learner's device."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from agents.device import Device
from agents.replay.mirror import Mirror
from agents.replay.ring import Batch, Observations, Replay

_MIRROR_SHARE = 0.5  # of the GPU's free memory, at most


class Drawn(NamedTuple):
    replay: Replay
    batch: Batch


class Feed:
    """A person's recorded steps are few, and only the learner's own replay is mirrored."""

    def __init__(self, replay: Replay, device: Device) -> None:
        self._replay, self._device = replay, device
        self._mirrors: dict[str, Mirror] = {}
        needed = sum(kept.pixels.nbytes + kept.lines.nbytes for kept in replay.frames.values())
        if device.is_cuda and needed <= _MIRROR_SHARE * torch.cuda.mem_get_info()[0]:
            with suppress(torch.OutOfMemoryError):
                self._mirrors = {name: Mirror(kept, device) for name, kept in replay.frames.items()}
        for name, mirror in self._mirrors.items():
            replay.frames[name].on_store = mirror.follow

    @property
    def is_mirrored(self) -> bool:
        return bool(self._mirrors)

    def drop_mirror(self) -> None:
        self._mirrors.clear()
        for frames in self._replay.frames.values():
            frames.on_store = None

    def tensors(self, parts: Sequence[Drawn]) -> list[Tensor]:
        """A table of each sample's numbers, each view's stacks, and each view's next stacks."""
        each = [self._tensors(*part) for part in parts]
        return each[0] if len(each) == 1 else [torch.cat(same) for same in zip(*each, strict=True)]

    def _tensors(self, replay: Replay, batch: Batch) -> list[Tensor]:
        actions = batch.obs.last_action, batch.action, batch.next_obs.last_action
        is_recorded = np.full(len(batch.slots), replay is not self._replay)
        numbers = *actions, batch.reward, batch.discount, batch.weight, is_recorded
        return [
            self._device.send(np.stack(numbers, axis=1, dtype=np.float32)),
            *self._stacks(replay, batch.obs),
            *self._stacks(replay, batch.next_obs),
        ]

    def _stacks(self, replay: Replay, seen: Observations) -> list[Tensor]:
        if replay is not self._replay or not self._mirrors:
            return [self._device.send(stack) for stack in replay.stacks(seen).values()]
        views = replay.profile.views.items()
        return [self._mirrors[name].stacks(seen.frames_at[:, -v.stack :]) for name, v in views]
