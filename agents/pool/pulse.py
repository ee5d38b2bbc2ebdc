"""How an actor has fared lately."""

from collections import deque

import numpy as np

from agents.pool.messages import Acting, Effort
from core.run.metrics import Limit, Trouble

WINDOW_S = 15
_WORRYING_SHARE = 0.2
_FEWEST_STEPS = 100
_STUCK_MS = 35_000  # leaving a game in a window may rightly take 30 s
_HELD_BACK_SHARE = 0.25


class Pulse:
    def __init__(self, acting: Acting) -> None:
        self.acting = acting
        self.picture = b""
        self._efforts: deque[tuple[float, Effort]] = deque()

    def note(self, acting: Acting, now_s: float) -> None:
        self.acting, self.picture = acting, acting.picture or self.picture
        self._efforts.append((now_s, acting.effort))

    def effort(self, now_s: float) -> Effort:
        while self._efforts and self._efforts[0][0] < now_s - WINDOW_S:
            self._efforts.popleft()
        return total([effort for _, effort in self._efforts])

    def rate(self, now_s: float) -> float:
        steps = self.effort(now_s).steps
        return steps / max(now_s - self._efforts[0][0], 1) if self._efforts else 0

    def trouble(self, now_s: float) -> Trouble:
        effort = self.effort(now_s)
        too_many = _WORRYING_SHARE * max(effort.steps, _FEWEST_STEPS)
        if self.acting.idle_ms >= _STUCK_MS:
            return "stuck"
        if effort.unsure_steps > too_many:
            return "unsure"
        return "late" if effort.late_steps > too_many else ""


def total(efforts: list[Effort]) -> Effort:
    return Effort(*np.reshape(efforts, (-1, len(Effort._fields))).sum(axis=0).tolist())


def limit_of(effort: Effort, *, real_time: bool) -> Limit:
    """A real-time game sets its own pace, unless reading it takes longer than its steps."""
    spent_s = effort.game_s + effort.reading_s + effort.learner_s
    if not spent_s:
        return ""
    if not real_time and effort.learner_s > _HELD_BACK_SHARE * spent_s:
        return "learner"
    return "reading" if effort.reading_s > effort.game_s else "game"
