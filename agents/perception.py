"""What every network begins with: an encoder for each view, then dense layers."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from core.profile.model import Profile
from core.profile.training import NetworkSettings
from core.profile.views import View
from core.steps import Rows

Shift = tuple[int, int]  # right and down, in the view's pixels

_FILTERS = 32
_HIDDEN = 256
_MOST_CELLS = 100
_PIXEL_SPREAD, _CELL_SPREAD = 32, 128


class ViewEncoder(nn.Module):
    # Each pixel's usual value. Taking it away keeps a fixed background from drowning a sprite.
    background: Tensor

    def __init__(self, view: View, *, convolves: bool) -> None:
        super().__init__()
        channels, height, width = view.stack_shape
        self.register_buffer("background", torch.zeros(1, channels, height, width))
        self._spread = _CELL_SPREAD if view.tiles else _PIXEL_SPREAD
        self.layers = nn.Sequential()
        while convolves and (len(self.layers) < 4 or height * width > _MOST_CELLS):
            layer = (_over_cells if view.tiles else _over_pixels)(
                channels, height, width, not self.layers
            )
            self.layers.extend([layer, nn.ReLU(inplace=True)])
            stride = layer.stride[0]
            channels, height, width = layer.out_channels, -(-height // stride), -(-width // stride)
        self.features = channels * height * width

    def forward(self, stack: Tensor, shift: Shift = (0, 0)) -> Tensor:
        # Channels last. On a CPU, stacking them is quicker than a change of layout.
        layers = stack.permute(0, 2, 3, 1) if stack.is_cuda else torch.stack(stack.unbind(1), 3)
        pixels = layers.to(torch.float32, memory_format=torch.contiguous_format)
        pixels.flatten(1).sub_(self.background.permute(0, 2, 3, 1).flatten(1)).div_(self._spread)
        pixels = pixels.permute(0, 3, 1, 2)
        if any(shift):
            pixels = functional.pad(pixels, (shift[0], -shift[0], shift[1], -shift[1]))
        encoded: Tensor = self.layers(pixels)
        return encoded.permute(0, 2, 3, 1).flatten(1)  # channels-last, so this copies nothing


def _over_pixels(channels: int, height: int, width: int, is_first: bool) -> nn.Conv2d:
    stride = 4 if is_first and min(height, width) >= 24 else 2
    # Padded so that no row or column is left out: paddles live at the edge.
    padding = [(stride + -side % stride + 1) // 2 for side in (height, width)]
    return nn.Conv2d(channels, _FILTERS, 2 * stride, stride, (padding[0], padding[1]))


def _over_cells(channels: int, height: int, width: int, is_first: bool) -> nn.Conv2d:
    """Every cell counts, so the first layer strides over none."""
    return nn.Conv2d(channels, _FILTERS // 2 if is_first else _FILTERS, 3, 1 if is_first else 2, 1)


class Perceiver(nn.Module):
    def __init__(self, profile: Profile) -> None:
        super().__init__()
        settings = profile.training
        assert isinstance(settings, NetworkSettings)
        self.action_count = len(profile.action_labels)
        convolves = settings.network == "convolutional"
        self.views = [ViewEncoder(view, convolves=convolves) for view in profile.views.values()]
        self.encoders = nn.ModuleList(self.views)
        self.features = sum(view.features for view in self.views) + self.action_count
        self.trunk = nn.Sequential()
        for units in (_HIDDEN,) if convolves else settings.dense_units:
            self.trunk.extend([nn.Linear(self.features, units), nn.LayerNorm(units), nn.ReLU()])
            self.features = units
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def perceive(
        self, stacks: Sequence[Tensor], last_action: Tensor, shift: Shift = (0, 0)
    ) -> Tensor:
        features = [encode(stack, shift) for encode, stack in zip(self.views, stacks, strict=True)]
        features.append(functional.one_hot(last_action, self.action_count).to(features[0].dtype))
        hidden: Tensor = self.trunk(torch.cat(features, dim=1))
        return hidden

    def measure_backgrounds(self, rows: Rows) -> None:
        frames = rows["frames"]
        for name, encoder in zip(frames.dtype.names or (), self.views, strict=True):
            usual = torch.from_numpy(frames[name].mean(axis=0, dtype=np.float32))
            encoder.background.copy_(usual.repeat(encoder.background.shape[1] // len(usual), 1, 1))
