import tracemalloc

import numpy as np
import pytest
import torch

from agents.dqn.feed import Drawn
from agents.dqn.learner import DqnLearner
from agents.exploration import exploration_rate
from agents.perception import ViewEncoder
from agents.plan import make_plan
from agents.pool.solo import in_one_process, train
from agents.replay.ring import Replay
from capture.errors import BadInput
from core.profile.storage import load_profile, overridden
from core.profile.training import DqnSettings
from core.profile.views import View
from tests.support.probes import Cue, Fountain, probe_profile


def restored(profile, folder):
    learner = DqnLearner(profile, make_plan(profile, 1), seed=9)
    learner.restore(folder)
    return learner


def after_learning(learner, batch):
    for _ in range(8):
        errors = learner.learn_from([Drawn(learner.replay, batch)]).cpu().numpy()
    return errors, np.concatenate([part.ravel() for part in learner.weights().values()])


@pytest.fixture
def saved(use_probe, tmp_path):
    use_probe(Cue)
    with in_one_process(probe_profile(prize=50)) as (actor, trainer):
        train(actor, trainer, 400)
        trainer.learner.save(tmp_path)
        return trainer.learner


def test_a_restored_learner_goes_on_exactly_as_the_saved_one(saved, tmp_path):
    twin = restored(probe_profile(prize=50), tmp_path)
    assert twin.report()[:4] == saved.report()[:4]
    batch = saved.replay.sample(32)
    for ours, theirs in zip(after_learning(saved, batch), after_learning(twin, batch), strict=True):
        assert np.array_equal(ours, theirs)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
def test_the_gpu_updates_as_the_cpu_does(saved, tmp_path):
    on_gpu = restored(probe_profile(prize=50, training={"device": "auto"}), tmp_path)
    assert torch.cuda.get_device_name() in on_gpu.report().device
    batch = saved.replay.sample(64)
    for cpu, gpu in zip(after_learning(saved, batch), after_learning(on_gpu, batch), strict=True):
        assert gpu == pytest.approx(cpu, abs=0.02)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
def test_short_of_gpu_memory_it_shrinks_its_plan_says_so_and_goes_on():
    large = ["views.Court.width=256", "views.Court.height=256", "views.Court.stack=4"]
    profile = overridden(load_profile("bounce"), [*large, "training.batch_size=1024"])
    learner = DqnLearner(profile, make_plan(profile), 0)
    learner.add(np.zeros(100, learner.replay.row_type))
    assert "Short" not in learner.report().device
    torch.cuda.empty_cache()
    allowed = torch.cuda.memory_reserved() + 2**28
    torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.mem_get_info()[1])
    try:
        for _ in range(12):
            learner.update()
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    report = learner.report()
    assert "Short of GPU memory" in report.device and "batches are of" in report.device
    assert report.updates == 12 and report.loss is not None


def test_lock_step_actors_wait_and_the_samples_keep_their_ratio(use_probe):
    use_probe(Fountain)
    with in_one_process(probe_profile()) as (actor, trainer):
        assert not all(actor.step() for _ in range(40))
        train(actor, trainer, 1000)
        report = trainer.learner.report()
    assert report.updates * 64 / (report.steps - 200) == pytest.approx(16, rel=0.1)


def test_a_learner_with_a_core_of_its_own_reuses_steps_while_it_waits_up_to_a_limit(use_probe):
    use_probe(Fountain)
    profile = probe_profile()
    plan = make_plan(profile, 1)._replace(cores=2, most_samples_per_step=40)
    with in_one_process(profile, plan=plan) as (actor, trainer):
        train(actor, trainer, 600)
        while trainer.step():
            pass
        report = trainer.learner.report()
    assert report.updates * 64 / (report.steps - 200) == pytest.approx(40, rel=0.05)


@pytest.mark.parametrize(
    "height, width", [(1, 1), (200, 1), (4, 4), (32, 40), (37, 103), (5, 256), (256, 256)]
)
def test_every_corner_of_any_view_reaches_the_network(height, width):
    torch.manual_seed(0)
    encoder = ViewEncoder(View(box="box", width=width, height=height, stack=1), convolves=True)
    stacks = torch.zeros(5, 1, height, width, dtype=torch.uint8)
    for index, (row, column) in enumerate([(0, 0), (0, -1), (-1, 0), (-1, -1)], start=1):
        stacks[index, 0, row, column] = 255
    blank, *marked = encoder(stacks)
    assert len(blank) == encoder.features <= 3200
    assert not any(torch.equal(blank, features) for features in marked)


def test_many_copies_explore_by_a_ladder_and_one_by_a_schedule():
    ladder = [exploration_rate(DqnSettings(), copy, 16, 0) for copy in range(16)]
    assert ladder == sorted(ladder) and ladder[0] < 0.001 and ladder[-1] == 0.4
    early, late = (exploration_rate(DqnSettings(), 0, 1, steps) for steps in (0, 10**6))
    assert early > 0.1 > 0.01 > late > 0


def test_replay_stays_within_its_budget_and_an_impossible_one_is_refused():
    profile = overridden(load_profile("bounce"), ["training.replay_mb=20"])
    tracemalloc.start()
    replay = Replay(profile, make_plan(profile).replay)
    allocated, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert 0.95 * 20 * 2**20 < allocated < 1.01 * 20 * 2**20 and not len(replay)
    with pytest.raises(BadInput, match="are free"):
        make_plan(overridden(profile, ["training.replay_mb=100000000"]))
