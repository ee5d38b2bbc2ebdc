"""Our end of a private X display with one program on it."""

import json
import os
import threading
from typing import IO, cast

from capture.companion import start_companion
from capture.crops import Size
from capture.errors import Problem
from capture.x11.desktop import X11Desktop

_environment_lock = threading.Lock()


class PrivateDisplay:
    def __init__(self, command: list[str], screen: Size) -> None:
        self._keeper = start_companion("capture.x11.keeper", "{}x{}".format(*screen), *command)
        self._news = cast(IO[str], self._keeper.stdout)
        self._failure = ""
        opened = self._next_news()
        if "failure" in opened:
            self.close()
            raise Problem(opened["failure"])
        self.name, self.cookie_file = opened["display"], opened["cookie_file"]
        threading.Thread(target=self._await_failure, daemon=True).start()

    def connect(self) -> X11Desktop:
        # Neither python-xlib nor mss takes a cookie except through the environment.
        with _environment_lock:
            users_cookies = os.environ.get("XAUTHORITY")
            os.environ["XAUTHORITY"] = self.cookie_file
            try:
                return X11Desktop(self.name)
            finally:
                del os.environ["XAUTHORITY"]
                if users_cookies is not None:
                    os.environ["XAUTHORITY"] = users_cookies

    def check(self) -> None:
        if self._failure:
            raise Problem(self._failure)

    def close(self) -> None:
        cast(IO[str], self._keeper.stdin).close()
        self._keeper.wait()
        self._news.close()

    def _await_failure(self) -> None:
        self._failure = self._next_news()["failure"]

    def _next_news(self) -> dict[str, str]:
        line = self._news.readline()
        return json.loads(line) if line else {"failure": "The game's private display has closed."}
