"""A function of tensors as CUDA graphs: its hundreds of small kernels become one launch."""

from collections.abc import Callable, Hashable, Sequence

import torch
from torch import Tensor

# Libraries choose their kernels and take their memory in calls that cannot be captured.
_PLAIN_CALLS = 3


class Graphed:
    """The tensors keep their shapes, and each distinct set of options is captured once.

    A result lasts until the next call.
    """

    def __init__(self, function: Callable[..., Tensor]) -> None:
        self._function, self._calls = function, 0
        self._inputs: list[Tensor] = []
        self._graphs: dict[Hashable, tuple[torch.cuda.CUDAGraph, Tensor]] = {}
        self._memory = torch.cuda.graph_pool_handle()

    def __call__(self, inputs: Sequence[Tensor], *options: Hashable) -> Tensor:
        self._calls += 1
        if self._calls <= _PLAIN_CALLS:
            return self._function(inputs, *options)
        self._inputs = self._inputs or [torch.empty_like(tensor) for tensor in inputs]
        for fixed, tensor in zip(self._inputs, inputs, strict=True):
            fixed.copy_(tensor)
        if options not in self._graphs:
            graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(graph, self._memory):
                result = self._function(self._inputs, *options)
            self._graphs[options] = graph, result
        graph, result = self._graphs[options]
        graph.replay()
        return result
