"""Torch's fused Adam without its optimiser class, whose first use spends a second on imports."""

from collections.abc import Iterable

import torch
from torch import Tensor
from torch.optim.adam import adam

_MOMENTS = "exp_avg", "exp_avg_sq"


class Adam:
    def __init__(self, weights: Iterable[Tensor], rate: float) -> None:
        self.rate, self._weights = rate, list(weights)
        self.states = [
            {"step": weight.new_zeros(())} | {name: torch.zeros_like(weight) for name in _MOMENTS}
            for weight in self._weights
        ]

    @torch.no_grad()
    def step(self) -> None:
        """Moves the weights that have gradients, and clears those."""
        moved = [
            (weight, weight.grad, *(state[name] for name in (*_MOMENTS, "step")))
            for weight, state in zip(self._weights, self.states, strict=True)
            if weight.grad is not None
        ]
        weights, gradients, means, squares, steps = map(list, zip(*moved, strict=True))
        adam(
            weights, gradients, means, squares, [], steps, foreach=False, fused=True, amsgrad=False,
            beta1=0.9, beta2=0.999, lr=self.rate, weight_decay=0, eps=1e-5, maximize=False,
        )  # fmt: skip
        self.clear_gradients()

    def clear_gradients(self) -> None:
        for weight in self._weights:
            weight.grad = None
