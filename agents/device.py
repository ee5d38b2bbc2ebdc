"""Where the learner runs."""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from numpy.typing import NDArray
from torch import Tensor

from capture.errors import BadInput


class Device(NamedTuple):
    torch: torch.device
    name: str
    bfloat16: bool

    @property
    def label(self) -> str:
        return f"{self.name}, bfloat16" if self.bfloat16 else self.name

    @property
    def is_cuda(self) -> bool:
        return self.torch.type == "cuda"

    def send(self, array: NDArray[Any]) -> Tensor:
        """From pinned memory the copy is only queued, so we go on while the GPU is still busy."""
        tensor = torch.from_numpy(array)
        if self.is_cuda:
            tensor = tensor.pin_memory()
        return tensor.to(self.torch, non_blocking=self.is_cuda)

    def fetch(self, tensor: Tensor) -> Callable[[], NDArray[Any]]:
        """Queues the copy back, and gives a function that waits for it."""
        copied = tensor.to("cpu", non_blocking=self.is_cuda)
        if not self.is_cuda:
            return copied.numpy
        arrival = torch.cuda.Event(blocking=True)  # type: ignore[no-untyped-call]
        arrival.record()

        def wait() -> NDArray[Any]:
            arrival.synchronize()
            return copied.numpy()

        return wait


def choose_device(wanted: str = "auto") -> Device:
    if wanted in ("auto", "cuda") and torch.cuda.is_available():
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return Device(torch.device("cuda"), torch.cuda.get_device_name(), native)
    if wanted in ("auto", "mps") and torch.backends.mps.is_available():
        return Device(torch.device("mps"), "Apple GPU", bfloat16=False)
    if wanted not in ("auto", "cpu"):
        raise BadInput(f"training.device is {wanted!r}, which this machine lacks. Use 'auto'.")
    features = torch.cpu.get_capabilities()
    native = bool(features.get("avx512_bf16") or features.get("amx_bf16"))
    return Device(torch.device("cpu"), "CPU", native)
