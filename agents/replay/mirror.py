"""A copy of replay's frames on the GPU, so that no batch of pixels has to travel there."""

import torch
from torch import Tensor

from agents.device import Device
from agents.replay.frames import Frames, Lines
from agents.replay.priorities import Slots


class Mirror:
    def __init__(self, frames: Frames, device: Device) -> None:
        self._frames, self._device = frames, device
        self._pixels = torch.from_numpy(frames.pixels).to(device.torch)
        self._lines = torch.from_numpy(frames.lines).to(device.torch)

    def follow(self, slots: Slots, new_lines: Lines) -> None:
        send = self._device.send
        self._pixels[send(new_lines)] = send(self._frames.pixels[new_lines])
        self._lines[send(slots)] = send(self._frames.lines[slots])

    def stacks(self, slots: Slots) -> Tensor:
        lines = self._lines.index_select(0, self._device.send(slots.ravel()))
        pixels = self._pixels.index_select(0, lines.flatten())
        return pixels.view(len(slots), -1, *self._frames.shape[-2:])
