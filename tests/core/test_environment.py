import warnings

from gymnasium.utils.env_checker import check_env
from stable_baselines3 import DQN
from stable_baselines3.common.evaluation import evaluate_policy

from core.environment import GameEnv
from tests.support.probes import Cue, Fountain, probe_profile


def test_it_passes_gymnasiums_checker():
    with warnings.catch_warnings(), GameEnv("bounce", render_mode="rgb_array") as env:
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", ".*not having a spec")
        check_env(env)


def test_a_time_limit_truncates_without_terminating(use_probe):
    use_probe(Fountain)
    with GameEnv(probe_profile(time_limit_ms=100)) as env:
        env.reset()
        assert [env.step(0)[1:4] for _ in range(6)] == [(1, False, False)] * 5 + [(1, False, True)]


def test_stable_baselines3_trains_on_bounce_unchanged():
    with GameEnv("bounce") as env:
        model = DQN("MultiInputPolicy", env, buffer_size=500, learning_starts=300, seed=0)
        model.learn(400)
    assert model._n_updates > 0 and len(model.ep_info_buffer) > 0


def test_stable_baselines3_learns_a_probe(use_probe):
    use_probe(Cue)
    view = {"board": {"box": "board", "width": 36, "height": 36, "stack": 1}}
    with GameEnv(probe_profile(views=view)) as env:
        model = DQN("MultiInputPolicy", env, 1e-3, buffer_size=1000, seed=0, device="cpu")
        model.learn(800)
        assert evaluate_policy(model, model.get_env(), 20)[0] == 1
