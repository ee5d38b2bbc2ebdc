"""From the command to a painted window, on a display of its own."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

import mss
import numpy as np

from benchmarks.speed.bench import Bench
from capture.companion import module_command
from core.profile.storage import load_profile
from core.run.folder import Run, RunSettings

_STARTS = 5
_CORNER = {"left": 0, "top": 0, "width": 400, "height": 60}
_SHADES_OF_LETTERING = 20


def measure(bench: Bench) -> None:
    for runs in 0, 20, 200:
        seconds = bench.once(f"start, {runs} runs", _on_a_display, runs)
        print(f"start of the app, with {runs} runs in its list: {seconds:.2f} s")


def _on_a_display(runs: int) -> float:
    command = "xvfb-run", "--auto-servernum", sys.executable, "-m", __name__, str(runs)
    with tempfile.TemporaryDirectory() as home:
        return float(subprocess.check_output(command, env=os.environ | {"PIXELPUPIL_HOME": home}))


def _start_s(screen: mss.MSS) -> float:
    def is_painted() -> bool:
        return len(np.unique(np.asarray(screen.grab(_CORNER))[..., 1])) > _SHADES_OF_LETTERING

    while is_painted():
        time.sleep(0.02)
    began_s = time.perf_counter()
    with subprocess.Popen(module_command("app"), stderr=subprocess.DEVNULL) as app:
        while not is_painted():
            assert app.poll() is None
            time.sleep(0.02)
        app.terminate()
        return time.perf_counter() - began_s


if __name__ == "__main__":
    profile = load_profile("bounce")
    for _ in range(int(sys.argv[1])):
        Run.create(profile, RunSettings())
    with mss.MSS() as display:
        print(statistics.median(_start_s(display) for _ in range(_STARTS)))
