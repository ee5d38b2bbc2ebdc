"""Our end of a private X display with one program on it."""

import json
import os
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

from capture.companion import start_companion
from capture.errors import Problem
from capture.x11.keeper import AGAIN, END, Launch
from capture.x11.private_desktop import PrivateDesktop

_environment_lock = threading.Lock()


class PrivateDisplay:
    def __init__(self, launch: Launch) -> None:
        self._keeper = start_companion("capture.x11.keeper")
        self._orders = cast(IO[str], self._keeper.stdin)
        self._news = cast(IO[str], self._keeper.stdout)
        self._ended, self._cleared = threading.Event(), threading.Event()
        self._failure = ""
        self.launched_at: float | None = None
        """By `time.perf_counter`; None while the program waits for its turn."""
        self._order(json.dumps(launch))
        opened = self._next_news()
        if "failure" in opened:
            self.close()
            raise Problem(opened["failure"])
        self.name, self.cookie_file = opened["display"], opened["cookie_file"]
        self.folder = Path(opened["folder"])
        threading.Thread(target=self._follow_news, daemon=True).start()

    def connect(self) -> PrivateDesktop:
        # Neither python-xlib nor mss takes a cookie except through the environment.
        with _environment_lock:
            users_cookies = os.environ.get("XAUTHORITY")
            os.environ["XAUTHORITY"] = self.cookie_file
            try:
                return PrivateDesktop(self.name)
            finally:
                del os.environ["XAUTHORITY"]
                if users_cookies is not None:
                    os.environ["XAUTHORITY"] = users_cookies

    def check(self) -> None:
        if self._failure:
            raise Problem(self._failure)

    def launch_again(self) -> bool:
        """Returns once the last game is gone. False if that had already ended, or we have."""
        self._cleared.clear()  # first, or an end that comes just now would go unnoticed
        if self._ended.is_set():
            return False
        self._order(AGAIN)
        self._cleared.wait()
        return not self._ended.is_set()

    def end_program(self, patience_s: float) -> None:
        """Wait for the program to end by itself, then end it. Its folder stays until `close`."""
        if not self._ended.wait(patience_s):
            self._order(END)
            self._ended.wait()

    def close(self) -> None:
        with suppress(OSError):
            self._orders.close()
        self._keeper.wait()
        self._news.close()

    def _order(self, line: str) -> None:
        with suppress(OSError):  # the keeper is dead, and the end of its news will say so
            self._orders.write(f"{line}\n")

    def _follow_news(self) -> None:
        while "failure" not in (news := self._next_news()):
            self.launched_at = time.perf_counter() if "launched" in news else None
            if "folder" in news:
                self._cleared.set()
        self._failure = news["failure"]
        self._ended.set()
        self._cleared.set()

    def _next_news(self) -> dict[str, str]:
        with suppress(ValueError):  # closed by another thread
            if line := self._news.readline():
                return dict(json.loads(line))
        return {"failure": "The game's private display has closed."}
