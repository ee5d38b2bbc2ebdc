"""Steps to a score, with the defaults for one slow window and with those for fast sources.

Both play a lock-step game, the first on one copy, so that neither has to take real hours.
"""

import statistics

import torch

from agents.algorithms import ALGORITHMS
from agents.plan import REAL_TIME, Plan, make_plan, with_replay
from agents.pool.solo import in_one_process, train
from app.setup.edits import replaced
from benchmarks.peers.race import looks
from benchmarks.speed.bench import Bench
from benchmarks.speed.judge import Judge
from core.profile.model import Profile

GOALS = {"dino": 300, "frogger": 25, "pong": -15}
_FIRST_LOOK_STEPS = {"dino": 1500, "frogger": 1500, "pong": 10_000}
_MOST_STEPS = 400_000


def measure(bench: Bench, game: str) -> None:
    profile, medians = bench.profile(game), []
    for pace, plan in plans(profile).items():
        steps = (
            bench.once(f"steps, {game}, {pace}, seed {seed}", _to_goal, game, profile, plan, seed)
            for seed in bench.seeds
        )
        medians.append(statistics.median(steps))
    slow, fast = medians
    print(f"{game}, steps to a mean of {GOALS[game]}: {slow:,} against {fast:,}: {slow / fast:.0%}")


def plans(profile: Profile) -> dict[str, Plan]:
    fast = make_plan(profile, actors=1)
    unfitted = replaced(profile, ["training", "samples_per_step"], None)
    slow = with_replay(fast._replace(copies_per_actor=1), unfitted, REAL_TIME)
    return {"slow window": slow.without_spare_updates(), "fast": fast.without_spare_updates()}


def _to_goal(game: str, profile: Profile, plan: Plan, seed: int) -> int:
    torch.set_num_threads(1)
    policy = ALGORITHMS[profile.training.kind].policy(profile, seed)
    with in_one_process(profile, seed, plan) as pool, Judge(profile, GOALS[game]) as judge:
        learner = pool[1].learner
        for due in looks(_MOST_STEPS, _FIRST_LOOK_STEPS[game]):
            train(*pool, round(due))
            policy.load(learner.weights())
            is_learning = learner.steps > plan.warm_up_steps
            if is_learning and judge.mean(policy, f"{learner.steps:,} steps") >= GOALS[game]:
                break
    return learner.steps
