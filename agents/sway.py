"""Which pixels sway a network: the gradient of a figure of its, times what each pixel shows."""

from collections.abc import Callable, Mapping, Sequence

import cv2
import torch
from torch import Tensor

from agents.heat import as_heat
from agents.perception import Perceiver
from capture.crops import Pixels
from core.policy import Observation
from core.profile.views import View

_BLUR_SHARE = 0.025  # of a view's mean side


def sway_of(
    figure: Callable[[Sequence[Tensor]], Tensor],
    network: Perceiver,
    views: Mapping[str, View],
    observation: Observation,
) -> dict[str, Pixels]:
    stacks = [torch.tensor(observation.views[name][None]).float() for name in views]
    # The network works on its input in place.
    inputs = [stack.requires_grad_().clone() for stack in stacks]
    gradients, heat = torch.autograd.grad(figure(inputs), stacks), {}
    for name, encoder, stack, gradient in zip(views, network.views, stacks, gradients, strict=True):
        sway = (gradient * (stack.detach() - encoder.background)).abs().sum(dim=(0, 1)).numpy()
        heat[name] = cv2.GaussianBlur(sway, (0, 0), _BLUR_SHARE * sum(sway.shape) / 2)
    return as_heat(heat)
