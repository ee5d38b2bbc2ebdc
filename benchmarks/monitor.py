"""What the Train tab and a run's clips cost. It needs a display: xvfb-run will do.

python benchmarks/monitor.py [SECONDS] [ROUNDS]
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer

from app.ui.look import qt_application
from app.ui.main_window import MainWindow
from capture.companion import module_command
from core.profile.storage import load_profile
from core.run.folder import Run, RunSettings
from core.run.metrics import EpisodeRow, EvaluationRow, Metrics, MixRow, ProgressRow, Row, Status

EPISODES = 1_000_000
BEAT_MS = 5


def new_run(seconds: float, **settings: int) -> Run:
    limited = RunSettings(seed=1, until_seconds=seconds).changed(**settings)
    return Run.create(load_profile("bounce"), limited)


def long_run(seconds: float) -> Run:
    """With a day's rows packed into its first steps, so that a real training can follow."""
    run, noise = new_run(seconds), np.random.default_rng(0)

    def made_up(count: int) -> Iterator[tuple[int, float]]:
        steps = np.linspace(0, 1000, count, dtype=int).tolist()
        return zip(steps, noise.exponential(20, count).tolist(), strict=True)

    rows: list[Row] = [EpisodeRow(at, n, n, 99, "game_over", 0.01) for at, n in made_up(EPISODES)]
    rows += [ProgressRow(at, 0, n, n, n, 0.07) for at, n in made_up(86_400)]
    rows += [EvaluationRow(at, 8, n, 5) for at, n in made_up(2000)]
    for at, n in made_up(28_800):
        rows.append(
            MixRow(at, np.array([n, 9], "f4").tobytes(), np.array([n, 9, 9], "f4").tobytes())
        )
    with Metrics(run) as metrics:
        metrics.record(Status(state="stopped"), rows)
    return run


def show_until(is_over: Callable[[], bool]) -> list[float]:
    """The milliseconds between beats of the window's loop."""
    loop, beats = QEventLoop(), [time.perf_counter()]
    timer = QTimer(interval=BEAT_MS, timerType=Qt.TimerType.PreciseTimer)

    def beat() -> None:
        beats.append(time.perf_counter())
        if len(beats) % 20 == 0 and is_over():
            loop.quit()

    timer.timeout.connect(beat)
    timer.start()
    loop.exec()
    timer.stop()
    return [1000 * (after - before) for before, after in pairwise(beats)]


def opened(run: Run) -> MainWindow:
    window = MainWindow()
    window.open(str(run.folder))
    window.show()
    show_until(window.isVisible)
    return window


def rate_alone(run: Run) -> float:
    command = module_command("app", "train", "--resume", str(run.folder))
    with Metrics(run) as metrics, subprocess.Popen(command, stderr=subprocess.DEVNULL) as training:
        while (status := metrics.stored_status()).state not in ("evaluating", "finished"):
            time.sleep(0.5)
        training.terminate()
    return status.steps / status.active_seconds


def rate_watched(run: Run) -> tuple[float, list[float]]:
    window = opened(run)
    followed = window.train.followed
    assert followed
    followed.train()
    gaps = show_until(lambda: followed.status.state in ("evaluating", "finished", "failed"))
    followed.request("stop")
    show_until(lambda: not window.train.is_training)
    window.close()
    return followed.status.steps / followed.status.active_seconds, gaps


def main(seconds: str = "60", rounds: str = "3") -> None:
    qt_application()
    run = long_run(float(seconds))
    began_s = time.perf_counter()
    window = opened(run)
    show_until(lambda: all(len(chart.places) for chart in window.train.charts.small))
    print(f"A run of {EPISODES:,} games is drawn after {time.perf_counter() - began_s:.2f} s")
    window.close()
    stalls = {"that run": rate_watched(run)[1], "new runs": []}
    rates: dict[str, list[float]] = {"no clips": [], "clips": [], "clips and the window": []}
    for _ in range(int(rounds)):
        rates["no clips"].append(rate_alone(new_run(float(seconds), history_mb=0)))
        rates["clips"].append(rate_alone(new_run(float(seconds))))
        rate, gaps = rate_watched(new_run(float(seconds)))
        rates["clips and the window"].append(rate)
        stalls["new runs"] += gaps
    for name, gaps in stalls.items():
        longest = ", ".join(f"{gap:.0f}" for gap in sorted(gaps)[:-4:-1])
        print(f"Longest stalls while training {name}: {longest} ms")
    for name, each in rates.items():
        listed = ", ".join(f"{rate:.0f}" for rate in each)
        print(f"Steps a second with {name}: {statistics.median(each):.0f} ({listed})")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["PIXELPUPIL_HOME"] = home
        main(*sys.argv[1:])
