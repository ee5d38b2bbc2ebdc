"""Stable-Baselines3 under the race's rules."""

import json
import time
from collections.abc import Callable

import psutil
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.callbacks import BaseCallback

from benchmarks.peers.race import judged, looks


class Race(BaseCallback):
    def __init__(
        self,
        play: Callable[[int], list[float]],
        goal: float,
        limit_s: float,
        can_look: Callable[[], bool] = lambda: True,
    ) -> None:
        super().__init__()
        self._play, self._goal, self._limit_s, self._can_look = play, goal, limit_s, can_look
        self._began_s = psutil.Process().create_time()
        self._due_s = next(looks(limit_s))
        self._result: dict[str, float] = {}

    def run(self, model: BaseAlgorithm, steps: int) -> None:
        model.learn(steps, self)
        print(json.dumps(self._result))

    def _on_step(self) -> bool:
        seconds = time.time() - self._began_s
        if seconds < self._due_s or not (seconds >= self._limit_s or self._can_look()):
            return True
        mean = judged(self._play, self._goal, f"{seconds:.0f} s, {self.num_timesteps:,} steps")
        self._result = {"seconds": seconds, "steps": self.num_timesteps, "mean": mean}
        self._began_s = time.time() - seconds
        self._due_s = next((due for due in looks(self._limit_s) if due > seconds), 0)
        return mean < self._goal and bool(self._due_s)
