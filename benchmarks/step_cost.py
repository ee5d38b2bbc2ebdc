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
from core.profile.model import Profile
from core.profile.storage import bundled_profiles, from_toml, load_profile
from resources.games import Game

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

SEED = 0
# The emulator stops at a game over, so that is when the traffic stands still.
FROGGER = """
name = "Frogger"
size = [160, 210]
source = { kind = "atari", game = "frogger" }
score = "Score"
actions = [{ keys = ["up"] }, { keys = ["down"] }, { keys = ["left"] }, { keys = ["right"] }]
rewards = [{ kind = "rises", reading = "Score" }]
game_over = { kind = "below", reading = "Traffic", value = 1, for_ms = 500 }
restart = { steps = [{ kind = "press", keys = ["f2"] }] }
boxes.Road = { x = 8, y = 12, width = 144, height = 168 }
boxes.Score = { x = 30, y = 0, width = 60, height = 11 }
views.Road = { box = "Road", max_of_two = true }
readings.Score = { kind = "number", box = "Score" }
readings.Traffic = { kind = "motion", box = "Road" }
"""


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


def profile_named(name: str) -> Profile:
    if name == "frogger" and name not in bundled_profiles():
        return from_toml(FROGGER, name)
    return load_profile(name)


def measure(name: str, steps: int) -> str:
    profile = profile_named(name)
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
    for name in names or ("bounce", "frogger"):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            print(fresh.submit(measure, name, int(steps)).result(), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
