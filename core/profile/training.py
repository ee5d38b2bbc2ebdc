"""How a profile is to be learned. Whatever is left out is fitted to the source and the machine."""

from typing import Literal

from pydantic import Field

from capture.settings import Settings


class DqnSettings(Settings):
    kind: Literal["dqn"] = "dqn"
    device: Literal["auto", "cuda", "mps", "cpu"] = "auto"
    """Where the learner runs."""
    replay_mb: int | None = Field(None, ge=1, title="Replay, in MB")
    """Memory for past steps. By default 1,024 MB, or a quarter of what is free if that is less."""
    discount: float = Field(0.98, ge=0, lt=1)
    """What a reward is worth if it comes one step later."""
    n_step: int = Field(3, ge=1, le=50, title="Steps in a target")
    """How many steps of real rewards each target adds up."""
    learning_rate: float = Field(5e-4, gt=0, le=1)
    """The size of Adam's steps."""
    batch_size: int = Field(64, ge=1, le=8192)
    """Samples in one update."""
    samples_per_step: float | None = Field(None, gt=0, le=4096)
    """How many samples the learner takes for each step played."""
    warm_up_steps: int | None = Field(None, ge=1)
    """Steps of random play before learning begins."""
    shift_px: int | None = Field(None, ge=0, le=3, title="Random shift")
    """The learner sees each batch moved at random by up to this many of the view's pixels."""
    gap_widening: float = Field(0.5, ge=0, le=0.95)
    """The share of its gap to the best action by which each other action is marked down."""
    imitation_margin: float = Field(0.5, ge=0, le=10)
    """By how many typical rewards a recorded move of yours is taught to beat the other moves."""
    target_rate: float = Field(0.02, gt=0, le=1)
    """How far the target network moves towards the learning one at each update."""
