"""How a profile is to be learned. Whatever is left out is fitted to the source and the machine."""

import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from capture.settings import Settings


class _Training(Settings):
    discount: float = Field(0.98, ge=0, lt=1)
    """What a reward is worth if it comes one step later."""


class ReplaySettings(_Training):
    """Of the algorithms that learn values from stored steps."""

    replay_mb: int | None = Field(None, ge=1, title="Replay, in MB")
    """Memory for past steps. By default 1,024 MB, or a quarter of what is free if that is less."""
    n_step: int = Field(3, ge=1, le=50, title="Steps in a target")
    """How many steps of real rewards each target adds up."""
    samples_per_step: float | None = Field(None, gt=0, le=4096)
    """How many samples the learner takes for each step played."""
    warm_up_steps: int | None = Field(None, ge=1)
    """Steps of random play before learning begins."""
    exploration_decay: float | None = Field(None, gt=0, le=0.999999)
    """The share of random moves starts at 1, and is multiplied by this every 100 steps."""
    exploration_floor: float = Field(0.01, ge=0, le=0.5)
    """The share of random moves at which their decay ends."""


def _listed(units: object) -> object:
    return re.findall(r"[^,\s]+", units) if isinstance(units, str) else units


class NetworkSettings(_Training):
    device: Literal["auto", "cuda", "mps", "cpu"] = "auto"
    """Where the learner runs."""
    network: Literal["convolutional", "dense"] = "convolutional"
    """Convolutional finds a shape wherever it is. Dense is quicker, and suits small views."""
    dense_units: Annotated[
        tuple[Annotated[int, Field(ge=2, le=4096)], ...], BeforeValidator(_listed)
    ] = Field((128, 64), min_length=1, max_length=8)
    """The size of each layer of the dense network."""


class DqnSettings(NetworkSettings, ReplaySettings):
    kind: Literal["dqn"] = "dqn"
    learning_rate: float = Field(5e-4, gt=0, le=1)
    """The size of Adam's steps."""
    batch_size: int = Field(64, ge=1, le=8192)
    """Samples in one update."""
    shift_px: int | None = Field(None, ge=0, le=3, title="Random shift")
    """The learner sees each batch moved at random by up to this many of the view's pixels."""
    gap_widening: float = Field(0.5, ge=0, le=0.95)
    """The share of its gap to the best action by which each other action is marked down."""
    imitation_margin: float = Field(0.5, ge=0, le=10)
    """By how many typical rewards a recorded move of yours is taught to beat the other moves."""
    target_rate: float = Field(0.02, gt=0, le=1)
    """How far the target network moves towards the learning one at each update."""


class TableSettings(ReplaySettings):
    kind: Literal["table"] = "table"
    learning_rate: float = Field(0.01, gt=0, le=1)
    """How far a value moves towards each target. Its first targets are simply averaged."""
    batch_size: int = Field(256, ge=1, le=8192)
    """Samples in one update."""
    shades: int = Field(2, ge=2, le=16)
    """How many levels of brightness it tells apart, in a view without a palette."""


class A3cSettings(NetworkSettings):
    kind: Literal["a3c"] = "a3c"
    update: Literal["ppo", "plain"] = "ppo"
    """Plain takes one gradient step for each batch of new steps. PPO uses them several times."""
    lstm_units: int = Field(0, ge=0, le=1024, title="LSTM units")
    """The size of its memory of the game so far. With 0 it has none, and learns faster."""
    learning_rate: float = Field(6e-4, gt=0, le=1)
    """The size of Adam's first steps. They shrink as it learns."""
    batch_size: int = Field(256, ge=1, le=8192)
    """Samples in one update."""
    rollout_steps: int | None = Field(None, ge=1, le=32768)
    """How many new steps PPO gathers before it learns from them."""
    passes: int | None = Field(None, ge=1, le=64)
    """How many times PPO learns from each step."""
    variety_bonus: float = Field(0.01, ge=0, le=1)
    """How strongly every move is kept possible, so that it goes on exploring."""
    trace_decay: float = Field(0.8, ge=0, le=1)
    """How far its targets rest on the rewards that followed, rather than on its own estimates."""


_AnySettings = DqnSettings | A3cSettings | TableSettings
ALGORITHM_SETTINGS: dict[str, type[_AnySettings]] = {
    "dqn": DqnSettings,
    "a3c": A3cSettings,
    "table": TableSettings,
}


def _dqn_unless_said(settings: Any) -> Any:
    return {"kind": "dqn", **settings} if isinstance(settings, dict) else settings


Training = Annotated[_AnySettings, Field(discriminator="kind"), BeforeValidator(_dqn_unless_said)]


def for_algorithm(settings: Training, kind: str) -> Training:
    """What the two algorithms share is kept."""
    if kind == settings.kind:
        return settings
    new, families = ALGORITHM_SETTINGS[kind], (_Training, ReplaySettings, NetworkSettings)
    of_both = (one for one in families if isinstance(settings, one) and issubclass(new, one))
    return new(
        **settings.model_dump(include={name for one in of_both for name in one.model_fields})
    )
