"""What the supervisor and its workers tell each other."""

from pathlib import Path
from typing import NamedTuple

from agents.agent_file import Record
from agents.pool.transport import WeightBoard
from core.steps import Episode


class Learning(NamedTuple):
    device: str
    steps: int
    updates: int
    replay_steps: int
    loss: float | None
    value: float | None


class LearnerReady(NamedTuple):
    board: WeightBoard
    learning: Learning


class Save(NamedTuple):
    agents: list[Path]
    record: Record
    checkpoint: bool


class Saved(NamedTuple):
    learning: Learning
    order: Save


class Pause(NamedTuple):
    paused: bool


class Acting(NamedTuple):
    """What an actor did since its last report, and how its first copy looks."""

    episodes: list[tuple[Episode, float]]  # each with its exploration rate
    late_steps: int
    unsure_steps: int
    exploration: float
    picture: bytes
    action: str
    score: float | None
    away: str
    remark: str
