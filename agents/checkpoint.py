"""A learner's networks, Adam's moments and some counters, in one file."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn

from agents.adam import Adam
from agents.agent_file import Weights
from capture.errors import BadInput
from core.files import save_bytes

CHECKPOINT = "checkpoint.safetensors"


def weights_of(network: nn.Module) -> Weights:
    return {name: part.numpy() for name, part in _portable(network.state_dict()).items()}


def save_checkpoint(
    path: Path, networks: Mapping[str, nn.Module], adam: Adam, notes: dict[str, str]
) -> None:
    parts = {name: network.state_dict() for name, network in networks.items()}
    parts |= {f"adam{n}": state for n, state in enumerate(adam.states)}
    tensors = {
        f"{part}/{name}": tensor
        for part, state in parts.items()
        for name, tensor in _portable(state).items()
    }
    save_bytes(path, save(tensors, notes))


def load_checkpoint(path: Path, networks: Mapping[str, nn.Module], adam: Adam) -> dict[str, str]:
    """Gives its notes."""
    parts: dict[str, dict[str, Tensor]] = {}
    with safe_open(path, "pt") as file:
        notes = file.metadata() or {}
        for key in file.keys():  # noqa: SIM118 (not a dict)
            part, name = key.split("/")
            parts.setdefault(part, {})[name] = file.get_tensor(key).clone()
    for name, network in networks.items():
        network.load_state_dict(parts.pop(name))
    for part, state in parts.items():
        for name, kept in adam.states[int(part.removeprefix("adam"))].items():
            kept.copy_(state[name])
    return dict(notes)


@contextmanager
def restoring(path: Path) -> Iterator[None]:
    try:
        yield
    except (SafetensorError, LookupError, RuntimeError, ValueError) as error:
        raise BadInput(f"{path} is damaged, or does not fit the run's profile.") from error


def _portable(state: dict[str, Tensor]) -> dict[str, Tensor]:
    layout = torch.contiguous_format
    return {name: part.to("cpu", memory_format=layout, copy=True) for name, part in state.items()}
