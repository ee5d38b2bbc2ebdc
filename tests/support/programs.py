"""Running our command line, and waiting for things."""

import json
import subprocess
import sys
import time
from pathlib import Path

import psutil

from capture.companion import module_command


def command(*arguments):
    return module_command("app", *map(str, arguments))


def toy_command(report, title="Toy"):
    """A real X11 program that writes down what reaches it."""
    toy = Path(__file__).parents[1] / "capture" / "toy_game.py"
    return [sys.executable, str(toy), str(report), title]


def heard_in(report):
    lines = report.read_text().split("\n")[:-1] if report.exists() else []
    return [tuple(json.loads(line)) for line in lines]


def pixelpupil(*arguments, status=0):
    done = subprocess.run(
        command(*arguments), capture_output=True, text=True, stdin=subprocess.DEVNULL, check=False
    )
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done


def as_json(*arguments):
    return json.loads(pixelpupil(*arguments, "--json").stdout)


def wait_for(condition, seconds=40):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
