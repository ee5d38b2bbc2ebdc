"""The processor time that a step takes in random play, with the game's own share apart.

python benchmarks/step_cost.py [STEPS] [PROFILE...]

Ours is everything but the game: capture, readings, rules, views and the engine around them. Each
profile gets a process of its own, so that loading OCR and learning the digits are counted.
"""

import multiprocessing
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import ParamSpec, TypeVar

from capture.lockstep import LockStepSource
from core.engine import Engine
from core.policy import RandomPlay
from core.profile.storage import load_profile
from resources.games import Game

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

SEED = 0


class GameTimer:
    """Adds up the time that a source spends inside its game."""

    def __init__(self, source: LockStepSource) -> None:
        self.seconds = 0.0
        game: type[Game] = type(source.game)  # the class, as a restart may make a new game
        for method in "tick", "draw":
            setattr(game, method, self._timed(getattr(game, method)))

    def _timed(self, work: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        def timed(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            began = time.thread_time()
            result = work(*args, **kwargs)
            self.seconds += time.thread_time() - began
            return result

        return timed


def measure(name: str, steps: int) -> str:
    profile = load_profile(name)
    policy, games = RandomPlay(len(profile.moves), SEED), 0
    began = time.process_time()
    with Engine(profile, seed=SEED) as engine:
        [stream] = engine.streams
        if not isinstance(stream.source, LockStepSource):
            return f"{profile.name}: only practice and Atari games can be timed apart."
        timer = GameTimer(stream.source)
        for _ in range(steps):
            games += sum(bool(step.ending) for step in engine.step(policy))
        total_ms = (time.process_time() - began) * 1000 / steps
    game_ms = timer.seconds * 1000 / steps
    return (
        f"{profile.name}: ours {total_ms - game_ms:.3f} ms, the game {game_ms:.3f} ms, "
        f"in all {total_ms:.3f} ms a step; {steps:,} steps, {games:,} games, "
        f"{stream.health.unsure_steps:,} steps with an unsure number"
    )


def main(steps: str = "20000", *names: str) -> None:
    for name in names or ("bounce", "frogger", "dungeon"):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            print(fresh.submit(measure, name, int(steps)).result(), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
