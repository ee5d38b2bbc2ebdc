"""How many threads the learner takes from the games' cores, found by trying."""

from collections.abc import Callable

_TRIAL_S, _REST_S = 1.5, 60
_WORTHWHILE = 1.1  # times the rate, since a busy core is lost to the games and to the user
_MOST_THREADS = 8


class ThreadTuner:
    """From one thread it doubles them while that speeds up the updates, and later tries again."""

    def __init__(self, cores: int, use_threads: Callable[[int], None]) -> None:
        self._most, self._use_threads = min(cores, _MOST_THREADS), use_threads
        self._threads, self._best_rate = 1, 0.0
        self._rest_s = _TRIAL_S  # the first updates are slow
        self._seconds, self._updates = 0.0, 0
        use_threads(1)

    def note_update(self, since_last_s: float) -> None:
        """The time includes waiting for steps, so that slowing the games counts against it."""
        if self._rest_s > 0:
            self._rest_s -= since_last_s
            if self._rest_s <= 0:
                self._try(max(self._threads // 2, 1), to_beat=0)
            return
        self._seconds += since_last_s
        self._updates += 1
        if self._seconds < _TRIAL_S:
            return
        rate = self._updates / self._seconds
        has_paid = rate > self._best_rate * _WORTHWHILE
        if has_paid and 2 * self._threads <= self._most:
            self._try(2 * self._threads, to_beat=rate)
        else:
            self._try(self._threads if has_paid else self._threads // 2, to_beat=0)
            self._rest_s = _REST_S

    def _try(self, threads: int, to_beat: float) -> None:
        self._threads, self._best_rate = threads, to_beat
        self._seconds, self._updates = 0.0, 0
        self._use_threads(threads)
