"""How far a check has got."""

import time
from collections.abc import Callable

Progress = Callable[[float, str], None]

_REPORT_INTERVAL_S = 0.05


class Meter:
    """Passes on progress that only ever grows, one part of the check after another."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._share = self._from = self._to = self._reported_at = 0.0
        self._words = ""

    def begin(self, words: str, until_share: float) -> None:
        self._words, self._from, self._to = words, self._share, until_share
        self._progress(self._share, words)

    def reach(self, share_of_part: float) -> None:
        share = self._from + (self._to - self._from) * min(share_of_part, 1)
        self._share = max(self._share, share)

    def tick(self, instead: str = "") -> None:
        if (now := time.perf_counter()) - self._reported_at >= _REPORT_INTERVAL_S:
            self._reported_at = now
            self._progress(self._share, instead or self._words)
