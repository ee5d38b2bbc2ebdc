"""The guard: it releases the sender's keys on the stop key, and when the sender dies."""

import os
import signal
import sys
import threading
from contextlib import suppress
from typing import Any

from capture.desktop import open_desktop
from capture.keys import KEYS, PUNCTUATION, STOP_KEY

_PYNPUT_NAMES = {"esc": "escape", "page_up": "pageup", "page_down": "pagedown"}


class _Watch:
    def __init__(self) -> None:
        self.held: set[str] = set()
        self.overhearing = False
        self._desktop = open_desktop()
        self._lock = threading.Lock()

    def release(self) -> None:
        with self._lock:
            self._desktop.release(self.held)

    def on_key(self, key: Any, direction: str) -> None:
        name = _name_of(key)
        if name == STOP_KEY and direction == "down":
            _tell("stop")
            self.release()
        elif self.overhearing and name in KEYS:
            _tell(f"{direction} {name}")


def _name_of(key: Any) -> str:
    name = getattr(key, "name", None) or getattr(key, "char", None) or ""
    name = name.lower().removesuffix("_l").removesuffix("_r")
    return _PYNPUT_NAMES.get(name) or PUNCTUATION.get(name) or name


def _tell(line: str) -> None:
    with suppress(OSError):  # the sender is dead, and the end of our input will say so
        os.write(sys.stdout.fileno(), f"{line}\n".encode())


def main() -> None:
    from pynput import keyboard  # connects to the display on import

    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    watch = _Watch()
    listener = keyboard.Listener(
        on_press=lambda key: watch.on_key(key, "down"),
        on_release=lambda key: watch.on_key(key, "up"),
    )
    listener.start()
    listener.wait()
    _tell("ready")
    try:
        for line in sys.stdin:
            order, *keys = line.split()
            if order == "held":
                watch.held = set(keys)
            else:
                watch.overhearing = order == "overhear"
    finally:
        watch.release()


if __name__ == "__main__":
    main()
