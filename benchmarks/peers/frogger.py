"""Stable-Baselines3 on Frogger, with the emulator's reward: frogger.py dqn|ppo SEED GOAL SECONDS"""

import sys
from typing import Any

import ale_py
import gymnasium
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.env_util import make_atari_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecEnv, VecFrameStack

from benchmarks.peers.sb3_race import Race

HOP_FRAMES, TUNE_FRAMES, MOST_FRAMES = 8, 420, 18_000
PLANNED_STEPS = 200_000


class AfterTheTune(gymnasium.Wrapper[Any, Any, Any, Any]):
    def reset(self, **options: Any) -> Any:
        self.env.reset(**options)
        for _ in range(TUNE_FRAMES):
            picture, *_, facts = self.env.step(0)
        return picture, facts


def frogger(copies: int, seed: int) -> VecEnv:
    """It gets the two things that our profile knows: a step is a hop, and the tune is idle time."""

    def game() -> gymnasium.Env[Any, Any]:
        options: dict[str, Any] = {"frameskip": 1, "max_num_frames_per_episode": MOST_FRAMES}
        return AfterTheTune(gymnasium.make("ALE/Frogger-v5", **options))

    games = make_atari_env(game, copies, seed, wrapper_kwargs={"frame_skip": HOP_FRAMES})
    return VecFrameStack(games, 4)


def model_of(algorithm: str, seed: int) -> BaseAlgorithm:
    """RL Baselines3 Zoo's settings for Atari, with DQN's long schedules cut to a short training."""
    if algorithm == "ppo":
        return PPO(
            "CnnPolicy", frogger(8, seed), 2.5e-4, n_steps=128, batch_size=256, n_epochs=4,
            clip_range=0.1, ent_coef=0.01, seed=seed,
        )  # fmt: skip
    return DQN(
        "CnnPolicy", frogger(1, seed), 1e-4, buffer_size=100_000, learning_starts=1000,
        target_update_interval=1000, exploration_fraction=5000 / PLANNED_STEPS,
        exploration_final_eps=0.01, n_steps=3, seed=seed,
    )  # fmt: skip


def main(algorithm: str, seed: str, goal: str, limit_s: str) -> None:
    gymnasium.register_envs(ale_py)
    model, judges = model_of(algorithm, int(seed)), dict[int, VecEnv]()

    def play(games: int) -> list[float]:
        judge = judges[0] = judges.get(0) or frogger(5, 1000)
        is_greedy = algorithm == "dqn"  # PPO plays better when it draws its moves
        scores, _ = evaluate_policy(model, judge, games, is_greedy, return_episode_rewards=True)
        assert isinstance(scores, list)
        return scores

    Race(play, float(goal), float(limit_s)).run(model, PLANNED_STEPS)


if __name__ == "__main__":
    main(*sys.argv[1:])
