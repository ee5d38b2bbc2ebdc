"""Slow work in a thread, so that the window never waits for it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from app.ui.widgets import ask
from capture.errors import Problem

Result = TypeVar("Result")

_POLL_INTERVAL_MS = 20
_THREADS = ThreadPoolExecutor(3)


def send_errand(
    owner: QWidget,
    work: Callable[[], Result],
    on_done: Callable[[Result], object],
    on_problem: Callable[[str], object] | None = None,
) -> None:
    """The callbacks run in the window's thread, if their owner is still there."""
    future, timer = _THREADS.submit(work), QTimer(owner, interval=_POLL_INTERVAL_MS)

    def collect() -> None:
        if not future.done():
            return
        timer.stop()
        timer.deleteLater()
        try:
            result = future.result()
        except (Problem, OSError) as problem:
            (on_problem or (lambda words: ask(owner, words)))(str(problem))
        else:
            on_done(result)

    timer.timeout.connect(collect)
    timer.start()
