"""The guard: it releases the sender's keys and buttons on the stop key, and if the sender dies."""

import os
import signal
import sys
import threading
import time
from contextlib import suppress
from typing import Any

from capture.crops import Point
from capture.desktop import open_desktop
from capture.keys import KEYS, PUNCTUATION, STOP_KEY

_PYNPUT_NAMES = {"esc": "escape", "page_up": "pageup", "page_down": "pagedown"}
_HANDOVER_S = 0.3


class _Watch:
    def __init__(self) -> None:
        self.held: set[str] = set()
        self._game: int | None = None  # the window that is being overheard
        self._heard: set[str] = set()  # down, and reported as such
        self._is_playing = False  # the last press was in the game
        self._desktop = open_desktop()
        self._lock = threading.RLock()

    def release(self) -> None:
        with self._lock:
            self._desktop.release(self.held)

    def overhear(self, window_id: int | None) -> None:
        with self._lock:
            self._game, self._heard = window_id, set()
            self._is_playing = True
            _tell("obeyed")

    def on_key(self, key: Any, is_down: bool) -> None:
        name = _name_of(key)
        if name == STOP_KEY and is_down:
            _tell("stop")
            self.release()
        with self._lock:
            if not self._game:
                return
            # Shift changes a key's name, even between its press and its release.
            name = self._desktop.key_name(getattr(key, "vk", None) or 0) or name
            if not self._is_news(name, is_down):
                return
            if is_down:
                self._is_playing = self._had_focus(self._game)
            if self._is_playing or not is_down:
                self._report(name, is_down)

    def on_button(self, point: Point, name: str, is_down: bool) -> None:
        with self._lock:
            if not self._game or not self._is_news(name, is_down):
                return
            if not (placement := self._desktop.locate(self._game)):
                if not is_down:
                    self._report(name, is_down)
                return
            area = placement.window.area
            # The focus is no test here: it follows the click, some time later.
            if is_down:
                self._is_playing = area.contains(point) and self._desktop.is_at(self._game, point)
            if self._is_playing or not is_down:
                x, y = area.nearest(point)
                self._report(name, is_down, x - area.x, y - area.y, *area.size)

    def _had_focus(self, game: int) -> bool:
        """A key may have closed a dialog before we hear it, and then nobody has the focus."""
        desktop, deadline = self._desktop, time.monotonic() + _HANDOVER_S
        while not desktop.has_focus(game):
            others = (window.id for window in desktop.windows() if window.id != game)
            if not self._is_playing or any(map(desktop.has_focus, others)):
                return False
            if time.monotonic() > deadline:
                return False
            time.sleep(0.005)
        return True

    def _is_news(self, name: str, is_down: bool) -> bool:
        return name in KEYS and is_down != (name in self._heard)

    def _report(self, name: str, is_down: bool, *place: int) -> None:
        self._heard ^= {name}
        _tell(" ".join(["down" if is_down else "up", name, *map(str, place)]))


def _name_of(key: Any) -> str:
    name = getattr(key, "name", None) or getattr(key, "char", None) or ""
    name = name.lower().removesuffix("_l").removesuffix("_r")
    return _PYNPUT_NAMES.get(name) or PUNCTUATION.get(name) or name


def _tell(line: str) -> None:
    with suppress(OSError):  # the sender is dead, and the end of our input will say so
        os.write(sys.stdout.fileno(), f"{line}\n".encode())


def main() -> None:
    from pynput import keyboard, mouse  # connects to the display on import

    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    watch = _Watch()
    keys = keyboard.Listener(
        on_press=lambda key: watch.on_key(key, is_down=True),
        on_release=lambda key: watch.on_key(key, is_down=False),
    )
    buttons = mouse.Listener(
        on_click=lambda x, y, button, is_down: watch.on_button(
            (int(x), int(y)), f"mouse_{button.name}", is_down
        )
    )
    for listener in keys, buttons:
        listener.start()
        listener.wait()
    _tell("ready")
    try:
        for line in sys.stdin:
            match line.split():
                case ["held", *names]:
                    watch.held = set(names)
                case ["overhear", window_id]:
                    watch.overhear(int(window_id))
                case ["ignore"]:
                    watch.overhear(None)
    finally:
        watch.release()


if __name__ == "__main__":
    main()
