"""A profile as a Gymnasium environment, for use with other libraries."""

from pathlib import Path
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium import spaces

from capture.crops import Pixels
from core.engine import Engine
from core.policy import Repeat
from core.profile.model import LAST_ACTION, Profile
from core.profile.storage import load_profile
from core.steps import Ending, Step, Who

_Observation = dict[str, Any]


class GameEnv(gymnasium.Env[_Observation, np.int64]):
    """Observations hold each view's stack, channels first, and the last action."""

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["rgb_array"]}  # type: ignore[misc]

    def __init__(self, profile: Profile | str | Path, render_mode: str | None = None) -> None:
        profile = profile if isinstance(profile, Profile) else load_profile(profile)
        self.metadata = self.metadata | {"render_fps": 1000 / profile.step_ms}  # type: ignore[misc]
        self.render_mode = render_mode
        action_count = len(profile.action_labels)
        self.action_space = spaces.Discrete(action_count)
        parts: dict[str, spaces.Space[Any]] = {LAST_ACTION: spaces.Discrete(action_count)}
        for name, view in profile.views.items():
            parts[name] = spaces.Box(0, 255, view.stack_shape, np.uint8)
        self.observation_space = spaces.Dict(parts)
        self._engine = Engine(profile)
        self._stream = self._engine.streams[0]
        self._unreported_first: Step | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_Observation, dict[str, Any]]:
        super().reset(seed=seed)
        first, self._unreported_first = self._unreported_first, None
        if seed is not None or not first:
            mid_game = self._stream.observation is not None
            if mid_game or (seed is not None and not self._engine.profile.source.real_time):
                self._stream.restart(seed)
            if self._stream.sight is None:
                self._engine.come_forward()
            first = self._next_step(0)
        return self._observe(first), self._info(first)

    def step(self, action: np.int64) -> tuple[_Observation, float, bool, bool, dict[str, Any]]:
        if not self._stream.observation:
            raise gymnasium.error.ResetNeeded("Call reset before step, and after each episode.")
        stacks_before = self._stream.stacks
        step = self._next_step(int(action))
        if step.first:  # the game was away, so the episode ends at the last thing seen
            self._unreported_first = step
            return self._observe(step) | stacks_before, 0.0, False, True, {}
        over = step.ending is Ending.GAME_OVER
        endings = over, bool(step.ending) and not over
        return self._observe(step), step.reward, *endings, self._info(step)

    def render(self) -> Pixels | None:
        return self._stream.source.picture() if self.render_mode else None

    def close(self) -> None:
        self._engine.close()

    def _next_step(self, action: int) -> Step:
        while not (steps := self._engine.step(Repeat(action, Who.AGENT))):
            pass
        return steps[0]

    def _observe(self, step: Step) -> _Observation:
        stacks = {name: stack.copy() for name, stack in self._stream.stacks.items()}
        return {LAST_ACTION: np.int64(step.action), **stacks}

    def _info(self, step: Step) -> dict[str, Any]:
        return {"score": self._stream.score, "readings": dict(step.readings)}
