"""The time from a command to an agent that reaches a score."""

import math
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from app.new_runs import create_run
from benchmarks.peers.race import looks
from benchmarks.speed.bench import Bench
from benchmarks.speed.judge import Judge
from benchmarks.training import Training
from core.profile.model import Profile
from core.run.folder import RunSettings
from core.run.metrics import Status

Result = dict[str, float]

_OUR_LIMIT_S = 600


def dino(bench: Bench) -> None:
    page = bench.dino_page()
    script = partial(bench.peers.run, "dino", page, within=("xvfb-run", "--auto-servernum"))
    _race(bench, "dino", 300, {"the usual script": script}, multiple=10)


def frogger(bench: Bench) -> None:
    peers = {name: partial(bench.peers.run, "frogger", name.lower()) for name in ("DQN", "PPO")}
    _race(bench, "frogger", 25, dict(peers), multiple=5)


def _race(
    bench: Bench, game: str, goal: float, peers: dict[str, Callable[..., Result]], multiple: float
) -> None:
    """A peer is stopped at that multiple of our time."""

    def median_s(side: str, run: Callable[..., Result], limit_s: float) -> float:
        times: list[float] = []
        for seed in bench.seeds:
            if 2 * times.count(math.inf) <= len(bench.seeds):  # else the median is settled
                result = bench.once(f"{game}, {side}, seed {seed}", run, seed, goal, limit_s)
                times.append(result["seconds"] if result["mean"] >= goal else math.inf)
        return statistics.median(times)

    ours_s = median_s("ours", partial(seconds_to_goal, bench.profile(game)), _OUR_LIMIT_S)
    print(f"{game}, to a mean of {goal}: ours {ours_s:.0f} s")
    limit_s = (2 if bench.quick else multiple) * min(ours_s, _OUR_LIMIT_S)
    for name, run in peers.items():
        theirs_s = median_s(name, run, limit_s)
        over, theirs_s = "over " * math.isinf(theirs_s), min(theirs_s, limit_s)
        print(f"{game}, {name}: {over}{theirs_s:.0f} s, {over}{theirs_s / ours_s:.1f}× ours")


def seconds_to_goal(profile: Profile, seed: int, goal: float, limit_s: float) -> Result:
    with tempfile.TemporaryDirectory() as folder, Judge(profile, goal) as judge:
        run = create_run(profile, RunSettings(seed=seed), Path(folder))
        began_s = time.monotonic()
        with Training(run) as training:
            seconds = training.wait_for(lambda now: now.active_seconds > 0).active_seconds
            start_s = time.monotonic() - began_s - seconds
            for due_s in looks(limit_s):
                if due_s < seconds:
                    continue
                training.wait_for(partial(_has_learned_for, due_s - start_s))
                with training.paused() as (status, policy):
                    seconds = start_s + status.active_seconds
                    mean = judge.mean(policy, f"{seconds:.0f} s, {status.steps:,} steps")
                if mean >= goal:
                    break
    return {"seconds": seconds, "steps": status.steps, "mean": mean}


def _has_learned_for(seconds: float, status: Status) -> bool:
    return status.active_seconds >= seconds and status.updates > 0
