"""What each action does in a game that cannot be replayed, from the statistics of random play.

Moves are drawn independently. So if an action does nothing, the steps that follow it cannot be
told from those that follow no input, whatever the game does by itself.
"""

from collections.abc import Mapping

import cv2
import numpy as np
from numpy.typing import NDArray

from app.check.evidence import Effect, Response
from capture.crops import Pixels
from core.profile.model import Profile
from core.steps import Step

_LONGEST_LATENCY_MS = 1000
_FAINT = 4  # of 255
_CELLS, _STRIPS = 8, 24
_FEWEST_TRIES = 15
# In standard errors. Some thousand comparisons are made, so chance alone reaches about 4.
_CERTAIN, _SUGGESTIVE = 5.0, 3.5
_REPEATED = -1

Floats = NDArray[np.float32]


class Reactions:
    def __init__(self, profile: Profile) -> None:
        self._action_count = len(profile.actions)
        self._action_of = [
            max(move.actions, default=0) if len(move.actions) <= 1 else _REPEATED
            for move in profile.moves
        ]
        self._lags = 1 if profile.turn_based else _LONGEST_LATENCY_MS // profile.step_ms + 1
        self._last_frames: Mapping[str, Pixels] = {}
        self._actions: list[int] = []
        self._changes: list[Floats] = []

    def see(self, step: Step, is_random: bool) -> None:
        if not step.first and not step.ending:
            parts = [_change(self._last_frames[name], now) for name, now in step.frames.items()]
            self._changes.append(np.concatenate([*parts, [abs(step.reward)]], dtype=np.float32))
            self._actions.append(self._action_of[step.action] if is_random else _REPEATED)
        self._last_frames = step.frames

    def response(self) -> Response:
        actions, numbers = np.array(self._actions), range(1, self._action_count + 1)
        tries = [self._actions.count(action) for action in numbers]
        if self._actions.count(0) < _FEWEST_TRIES:
            return Response([Effect.UNKNOWN] * len(tries), tries, None)
        changes = np.stack(self._changes)
        # Only "more than usual" counts, so that one flash of the screen outweighs nothing.
        lively = (changes > np.median(changes, axis=0)).astype(np.float32)
        contrasts = [self._contrasts(lively, actions, action) for action in numbers]
        lag = min((_onset(c) for c in contrasts if max(c) >= _CERTAIN), default=None)
        effects = []
        for action, contrast in zip(numbers, contrasts, strict=True):
            after = changes[lag or 0 :][actions[: len(actions) - (lag or 0)] == action]
            if max(contrast) >= _CERTAIN:
                effects.append(Effect.SEEN)
            elif len(after) >= _FEWEST_TRIES and not after.any():
                effects.append(Effect.NONE)
            else:
                effects.append(Effect.UNKNOWN)
        return Response(effects, tries, None if lag is None else lag + 1)

    def _contrasts(self, lively: Floats, actions: NDArray[np.int_], action: int) -> list[float]:
        """For each delay, how clearly some part of the view tells the action from no input."""
        contrasts = []
        for lag in range(min(self._lags, len(actions))):
            causes = actions[: len(actions) - lag]
            acted, rested = lively[lag:][causes == action], lively[lag:][causes == 0]
            if min(len(acted), len(rested)) < _FEWEST_TRIES:
                break
            share = (acted.sum(axis=0) + rested.sum(axis=0)) / (len(acted) + len(rested))
            variance = np.maximum(share * (1 - share), 0.02) * (1 / len(acted) + 1 / len(rested))
            gap = np.abs(acted.mean(axis=0) - rested.mean(axis=0))
            contrasts.append(float((gap / np.sqrt(variance)).max()))
        return contrasts or [0]


def _onset(contrasts: list[float]) -> int:
    clear = max(_SUGGESTIVE, max(contrasts) / 3)
    return next(lag for lag, contrast in enumerate(contrasts) if contrast >= clear)


def _change(before: Pixels, now: Pixels) -> Floats:
    """How much changed in all, and in each cell, row and column: a paddle keeps to one row."""
    difference = np.abs(now.astype(np.float32) - before).max(axis=0)
    difference[difference <= _FAINT] = 0
    shapes = (1, 1), (_CELLS, _CELLS), (1, _STRIPS), (_STRIPS, 1)
    parts = [cv2.resize(difference, shape, interpolation=cv2.INTER_AREA) for shape in shapes]
    return np.concatenate([part.ravel() for part in parts], dtype=np.float32)
