"""A fixed step rate in real time."""

import math
import time


class StepClock:
    """Steps end on multiples of their length, so copies that step together stay together."""

    def __init__(self, step_ms: float) -> None:
        self._step_s = step_ms / 1000
        self._tick: int | None = None

    def next_step(self) -> tuple[float, int]:
        """When the coming step ends, by `time.perf_counter`, and how many steps' time it spans."""
        tick = math.floor(time.perf_counter() / self._step_s) + 1
        spans = 1 if self._tick is None else max(tick - self._tick, 1)
        self._tick = tick if self._tick is None else self._tick + spans
        return self._tick * self._step_s, spans

    def forget(self) -> None:
        """After a pause, the next step is not late."""
        self._tick = None

    def wait(self) -> None:
        time.sleep(max(self.next_step()[0] - time.perf_counter(), 0))
