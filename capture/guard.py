"""Our end of the guard, a process that hears the stop key and releases keys if we die."""

import threading
from collections.abc import Set
from contextlib import suppress

from capture.companion import start_companion
from capture.desktop import open_desktop
from capture.errors import Problem, StopKeyPressed
from capture.keys import STOP_KEY, key_label


class Guard:
    def __init__(self) -> None:
        open_desktop().close()  # says what is wrong, if there is none
        self._process = start_companion("capture.guard_process")
        assert self._process.stdin and self._process.stdout
        self._orders, self._news = self._process.stdin, self._process.stdout
        self._tripped = threading.Event()
        self._stop_key_pressed = False
        self.announced: Set[str] = frozenset()
        self._overhearing = False
        self._down: set[str] = set()
        self._pressed: set[str] = set()
        if self._news.readline() != "ready\n":
            self._process.wait()
            raise Problem("The stop key cannot be heard on this desktop, so no key will be sent.")
        self._reader = threading.Thread(target=self._read_news, daemon=True)
        self._reader.start()

    def announce(self, keys: Set[str]) -> None:
        """Name the keys that may be down. Call it before pressing and after releasing."""
        if keys != self.announced:
            self.announced = keys
            self._order("held", *keys)

    def wait(self, seconds: float = 0) -> None:
        """Sleep, but raise at once on the stop key or the guard's death."""
        if not self._tripped.wait(max(seconds, 0)):
            return
        if self._stop_key_pressed:
            raise StopKeyPressed(f"The stop key, {key_label([STOP_KEY])}, was pressed.")
        raise Problem("The process that listens for the stop key ended, so input has stopped.")

    def overhear(self, enabled: bool) -> frozenset[str]:
        if enabled != self._overhearing:
            self._overhearing = enabled
            self._down = set()
            self._order("overhear" if enabled else "ignore")
        pressed, self._pressed = self._pressed, set()
        return frozenset(pressed | self._down)

    def close(self) -> None:
        with suppress(OSError):
            self._orders.close()
        self._process.wait()
        self._reader.join()
        self._news.close()

    def _order(self, *words: str) -> None:
        try:
            self._orders.write(" ".join(words) + "\n")
        except OSError:
            self._tripped.set()

    def _read_news(self) -> None:
        for line in self._news:
            match line.split():
                case ["stop"]:
                    self._stop_key_pressed = True
                    self._tripped.set()
                case ["down", key]:
                    self._down = self._down | {key}
                    self._pressed.add(key)
                case ["up", key]:
                    self._down = self._down - {key}
        self._tripped.set()
