"""A run goes on under other reward rules, from the steps that it has stored."""

import numpy as np
import pytest

from agents.algorithms import ALGORITHMS
from agents.exploration import exploration_rate
from agents.plan import make_plan
from agents.pool.solo import in_one_process, train
from core.policy import Observation, RandomPlay
from core.profile.storage import load_profile
from core.profile.training import DqnSettings
from core.rescoring import Rescorer
from core.steps import as_rows, row_type
from tests.support.probes import Cue, lit, probe_profile, steps_of, table_profile


@pytest.mark.parametrize("make", [probe_profile, table_profile])
def test_the_opposite_reward_is_learned_without_playing_a_step(use_probe, tmp_path, make):
    use_probe(Cue)
    with in_one_process(make()) as (actor, trainer):
        train(actor, trainer, 1500)
        trainer.learner.save(tmp_path)
    files = {path: path.read_bytes() for path in tmp_path.glob("replay/*")}
    other = make(rewards=[{"kind": "while", "condition": lit("prize"), "amount": -500}])
    algorithm = ALGORITHMS[other.training.kind]
    learner, policy = algorithm.learner(other, make_plan(other), 0), algorithm.policy(other, 0)
    learner.restore(tmp_path, rescored_steps=trainer.learner.steps)
    old, new = (one.replay.rewards for one in (trainer.learner, learner))
    assert old.any() and np.array_equal(new, -500 * old)

    for _ in range(500):
        learner.update()
    policy.load(learner.weights())
    frame = np.zeros(other.views["board"].stack_shape, np.uint8)
    frame[..., : frame.shape[-1] // 4] = 255  # the cue for doing nothing
    [choice] = policy.choose([Observation(0, {"board": frame}, 0)])
    assert choice.action == 1 and choice.values == pytest.approx([-500, 0], abs=50)
    assert files and all(path.read_bytes() == content for path, content in files.items())


def test_exploration_decays_to_its_floor_in_every_copy():
    settings = DqnSettings(exploration_decay=0.9977)
    rates = [exploration_rate(settings, 7, 16, steps) for steps in (0, 30_100, 200_000, 10**9)]
    assert rates == pytest.approx([1, 0.5, 0.01, 0.01], abs=0.002) and rates[0] < 1


@pytest.mark.parametrize("name", ["bounce", "breakout", "frogger"])
def test_the_same_rules_give_the_same_rewards_and_lost_lives_again(name):
    profile = load_profile(name)
    rows = as_rows(steps_of(profile, RandomPlay(len(profile.moves), 1), 400, 2), row_type(profile))
    again = rows.copy()
    Rescorer(profile, list(profile.readings)).rescore(again, rows["readings"])
    assert rows["life_lost"].any() and rows["reward"].any()
    assert all(np.array_equal(again[column], rows[column]) for column in ("reward", "life_lost"))
