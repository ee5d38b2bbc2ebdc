"""Replay's bytes for each step: its budget, over the steps of Frogger that it holds once full."""

from agents.plan import make_plan
from agents.replay.ring import Replay
from benchmarks.speed.bench import Bench
from core.engine import Engine
from core.policy import RandomPlay
from core.profile.storage import load_profile, overridden
from core.steps import as_rows

_COPIES = 16
_WHOLE_SCREEN = [
    "step_ms=67",
    "boxes.View={x=0, y=0, width=160, height=210}",
    'views.View={box="View", width=84, height=84, stack=4, max_of_two=true}',
]


def measure(bench: Bench) -> None:
    each = bench.once("replay bytes", _bytes_per_step, 8 if bench.quick else 32)
    print(f"replay, Frogger at 84 × 84: {each:,} bytes a step")


def _bytes_per_step(budget_mb: int) -> int:
    profile = overridden(
        load_profile("frogger"), [*_WHOLE_SCREEN, f"training.replay_mb={budget_mb}"]
    )
    replay = Replay(profile, make_plan(profile).replay)
    chance = RandomPlay(len(profile.action_labels), 0)
    with Engine(profile, _COPIES, 0) as engine:
        while len(replay) == replay.added:
            replay.add(as_rows(engine.step(chance), replay.row_type))
    return (budget_mb << 20) // len(replay)
