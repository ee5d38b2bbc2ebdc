"""Steps that Dino needs to reach a mean of 300, with and without ten games of a scripted player.

python -m benchmarks.own_play PAGE [with|without|both] [SEED...]

A training is paused at regular steps, and its newest agent plays 20 games.
"""

import statistics
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from app.new_runs import create_run
from app.play.recorder import Recorder
from benchmarks.training import Training
from capture.web.source import WebSource
from core.engine import Engine
from core.evaluation import Summary, play_games, play_steps
from core.policy import Choice, Observation
from core.profile.model import Profile
from core.profile.storage import load_profile, overridden
from core.profile.trust import trust
from core.recordings import own_scores, recordings_in
from core.run.folder import RunSettings
from core.run.metrics import Status
from core.steps import Who

GOAL = 300
RECORDED_GAMES, JUDGED_GAMES = 10, 20
STEPS_BETWEEN_LOOKS, MOST_STEPS = 2500, 50_000
# It jumps so as to be highest over the middle of the next obstacle.
SHOULD_JUMP = """(() => {
  const { tRex, horizon, currentSpeed } = Runner.instance_;
  const next = horizon.obstacles.find((obstacle) => obstacle.xPos + obstacle.width > tRex.xPos);
  if (!next || tRex.jumping || next.yPos < 60) return false;
  return next.xPos + next.width / 2 - tRex.xPos - 22 < 21 * currentSpeed;
})()"""


class ScriptedPlayer:
    """Has the agent's actions and pace, but reads the game's true state."""

    def __init__(self, engine: Engine) -> None:
        self._sources = [stream.source for stream in engine.streams]

    def choose(self, observations: Sequence[Observation]) -> list[Choice]:
        return [Choice(self._action(obs.copy), Who.PERSON) for obs in observations]

    def _action(self, copy: int) -> int:
        source = self._sources[copy]
        assert isinstance(source, WebSource) and source._tab
        return int(source._browser.run(source._tab._page.evaluate(SHOULD_JUMP)))


def record(profile: Profile, folder: Path, seed: int) -> None:
    recorder = Recorder(folder, profile)
    with Engine(profile, seed=seed) as engine:
        for steps in play_steps(engine, ScriptedPlayer(engine), RECORDED_GAMES):
            for step in steps:
                recorder.add(step)
    games = recordings_in(folder)
    print(
        f"Seed {seed}: the scripted player recorded {sum(game.steps for game in games):,} steps, "
        f"with a mean of {statistics.fmean(own_scores(games)):.0f}",
        flush=True,
    )


def steps_to_goal(profile: Profile, folder: Path, seed: int, games: Path | None) -> int:
    settings = RunSettings(seed=seed, own_games=games)
    run = create_run(profile, settings, folder, studies=games is not None)
    with Engine(profile, JUDGED_GAMES // 2) as judge, Training(run) as training:
        for due in range(STEPS_BETWEEN_LOOKS, MOST_STEPS + 1, STEPS_BETWEEN_LOOKS):
            training.wait_for(partial(_has_played, due))
            with training.paused() as (status, policy):
                for stream in judge.streams:
                    stream.restart(1000 + stream.copy)
                mean = Summary.of(play_games(judge, policy, JUDGED_GAMES)).mean
            print(f"  {status.steps:,} steps, {status.active_seconds:.0f} s: {mean:.0f}")
            if mean >= GOAL:
                break
    return status.steps


def _has_played(steps: int, status: Status) -> bool:
    return status.steps >= steps


def main(page: str, which: str = "both", *seeds: str) -> None:
    profile = overridden(load_profile("dino"), [], page)
    trust(profile)
    for way in ("with", "without") if which == "both" else (which,):
        needed = []
        for seed in map(int, seeds or "123"):
            with tempfile.TemporaryDirectory() as scratch:
                games = Path(scratch) / "games" if way == "with" else None
                if games:
                    record(profile, games, seed)
                needed.append(steps_to_goal(profile, Path(scratch) / "run", seed, games))
        print(f"Steps {way} recorded games: {needed}, median {statistics.median(needed):,}")


if __name__ == "__main__":
    main(*sys.argv[1:])
