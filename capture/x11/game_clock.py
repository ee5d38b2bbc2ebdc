"""A launched game's clock: how fast it runs, and that no two copies read the same time from it."""

import hashlib
import os
import random
import time
from pathlib import Path

import platformdirs
from filelock import FileLock

# Many games seed their chance with the clock's second. The rest allows for an uneven start.
_LAUNCH_GAP_S = 1.5
_LARGEST_OFFSET_S = 30 * 24 * 3600


def sped_up(command: list[str], speed: float) -> list[str]:
    """The command with a clock of its own, which also starts at a time of its own."""
    clock = f"+{random.randrange(_LARGEST_OFFSET_S)} x{speed:g}"
    return ["faketime", "-m", "-f", clock, *command]


def remove_clock(process_id: int) -> None:
    """A faketime that is ended by a signal leaves its shared memory behind."""
    for name in f"faketime_shm_{process_id}", f"sem.faketime_sem_{process_id}":
        Path("/dev/shm", name).unlink(missing_ok=True)


def claim_launch(command: list[str]) -> bool:
    """For games on the real clock: False if any process launched this command just now."""
    folder = platformdirs.user_cache_path("PixelPupil", appauthor=False) / "launches"
    folder.mkdir(parents=True, exist_ok=True)
    # A short name bounds the number of files; commands that share one merely wait for each other.
    stamp = folder / hashlib.sha256(os.fsencode(" ".join(command))).hexdigest()[:2]
    with FileLock(folder / "lock"):
        if stamp.exists() and abs(time.time() - stamp.stat().st_mtime) < _LAUNCH_GAP_S:
            return False
        stamp.touch()
        return True
