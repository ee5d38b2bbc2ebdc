"""Samples a second through Stable-Baselines3's DQN, with our network and n-step targets.

learner.py DEVICE WIDTH HEIGHT STACK BATCH SECONDS CONVOLUTIONS
"""

import json
import sys
import time
from typing import Any

import gymnasium
import numpy as np
import torch
from stable_baselines3 import DQN
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import Tensor, nn

STORED_STEPS, HIDDEN = 4000, 256


class Noise(gymnasium.Env[Any, Any]):
    def __init__(self, shape: tuple[int, int, int]) -> None:
        self.observation_space = gymnasium.spaces.Box(0, 255, shape, np.uint8)
        self.action_space = gymnasium.spaces.Discrete(3)
        self._shape = shape

    def reset(self, **_: Any) -> Any:
        return self.np_random.integers(256, size=self._shape, dtype=np.uint8), {}

    def step(self, action: Any) -> Any:
        return self.reset()[0], float(self.np_random.random() < 0.05), False, False, {}


class Ours(BaseFeaturesExtractor):
    def __init__(self, space: gymnasium.spaces.Box, convolutions: list[list[Any]]) -> None:
        super().__init__(space, HIDDEN)
        self.layers = nn.Sequential()
        for arguments in convolutions:
            self.layers.extend([nn.Conv2d(*arguments), nn.ReLU()])
        features = self.layers(torch.zeros(1, *space.shape)).numel()
        self.layers.extend([nn.Flatten(), nn.Linear(features, HIDDEN)])
        self.layers.extend([nn.LayerNorm(HIDDEN), nn.ReLU()])

    def forward(self, pixels: Tensor) -> Any:
        return self.layers(pixels)


def main(device: str, *numbers: str) -> None:
    width, height, stack, batch, seconds, convolutions = map(json.loads, numbers)
    torch.set_num_threads(1)
    network = {
        "features_extractor_class": Ours,
        "features_extractor_kwargs": {"convolutions": convolutions},
        "net_arch": [],
    }
    model = DQN(
        "CnnPolicy", Noise((stack, height, width)), buffer_size=STORED_STEPS, n_steps=3,
        learning_starts=STORED_STEPS, policy_kwargs=network, device=device,
    )  # fmt: skip
    model.set_logger(Logger(None, []))
    model.learn(STORED_STEPS)
    model.train(10, batch)
    began, updates = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - began) < seconds:
        model.train(5, batch)
        updates += 5
    print(round(updates * batch / elapsed))


if __name__ == "__main__":
    main(*sys.argv[1:])
