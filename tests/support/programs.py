"""Running our command line, and waiting for things."""

import json
import subprocess
import time

import psutil

from capture.companion import module_command


def command(*arguments):
    return module_command("app", *map(str, arguments))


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
