"""Trains Bounce as a user would, and sets the agent beside the baseline and a scripted player.

python benchmarks/bounce.py [MINUTES] [SEED...]
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from capture.companion import module_command
from capture.practice import PracticeSource
from core.engine import Engine
from core.evaluation import Summary, evaluation_engine, play_games
from core.policy import Choice, Observation
from core.profile.storage import load_profile
from core.steps import Who
from resources.games.bounce import PADDLE_SPEED, Bounce

GAMES = 30
EVALUATION_SEED = 1000
# Half of one step's move, so the paddle ends each step as near to the ball as it can.
CLOSE_ENOUGH_PX = 2 * PADDLE_SPEED


class BallFollower:
    """Has the agent's actions and pace, but reads the game's true state."""

    def __init__(self, engine: Engine) -> None:
        self._sources = [stream.source for stream in engine.streams]

    def choose(self, observations: Sequence[Observation]) -> list[Choice]:
        return [Choice(self._action(obs.copy), Who.PERSON) for obs in observations]

    def _action(self, copy: int) -> int:
        source = self._sources[copy]
        assert isinstance(source, PracticeSource) and isinstance(source.game, Bounce)
        gap = source.game.ball_x - source.game.paddle_x
        return 0 if abs(gap) < CLOSE_ENOUGH_PX else 1 if gap < 0 else 2


def pixelpupil(*arguments: object) -> str:
    command = module_command("app", *map(str, arguments))
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def main(minutes: str = "3", *seeds: str) -> None:
    with evaluation_engine(load_profile("bounce"), GAMES, EVALUATION_SEED) as engine:
        scripted = Summary.of(play_games(engine, BallFollower(engine), GAMES)).mean
    print(f"Scripted player: {scripted:.1f}", flush=True)
    for seed in seeds or ("1", "2", "3"):
        with tempfile.TemporaryDirectory() as folder:
            run = Path(folder)
            pixelpupil("train", "bounce", "--minutes", minutes, "--seed", seed, "--out", run)
            status = json.loads(pixelpupil("status", run, "--json"))
            options = "--episodes", GAMES, "--seed", EVALUATION_SEED, "--baseline", "--json"
            result = json.loads(pixelpupil("eval", run, *options))
        mean, baseline = result["mean"], result["baseline"]
        print(
            f"Seed {seed}: mean {mean:.1f}, {mean / scripted:.0%} of the scripted player, "
            f"baseline {baseline:.2f}; {status['steps']:,} steps, {status['updates']:,} updates "
            f"on {status['device']}; read scores true: {result['scores'] == result['true_scores']}",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
