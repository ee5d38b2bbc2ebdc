"""Where the learner runs."""

from typing import NamedTuple

import torch

from capture.errors import BadInput


class Device(NamedTuple):
    torch: torch.device
    name: str
    bfloat16: bool

    @property
    def label(self) -> str:
        return f"{self.name}, bfloat16" if self.bfloat16 else self.name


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
