"""The `program` source: a command that we launch on a private display, as often as we like."""

import shlex
import shutil
import sys
import time
from collections.abc import Set
from pathlib import Path
from typing import Literal

from pydantic import Field, field_validator

from capture.desktop import Placement
from capture.errors import BadInput, GameAway, Problem
from capture.screen import ScreenSource
from capture.source import Setup, SourceSettings

_SMALLEST_SCREEN = 1280, 960
_WINDOW_WAIT_S = 60
_SMALLEST_GAME_PX = 32


class ProgramSettings(SourceSettings):
    real_time = True
    game_field = "command"

    kind: Literal["program"] = "program"
    command: str = Field(min_length=1)
    """The command that opens the game. It starts in an empty folder, so give files in full."""
    loading_ms: int = Field(2000, ge=0, le=300_000, title="Loading time")
    """How long the game needs, once its window shows, before it takes keys."""

    @field_validator("command")
    @classmethod
    def _has_words(cls, command: str) -> str:
        if not shlex.split(command):
            raise ValueError("the command is empty")
        return command

    @property
    def risk(self) -> str:
        return f"run the command {self.command!r}"

    def open(self, setup: Setup) -> "ProgramSource":
        if sys.platform != "linux":
            raise Problem("Launching copies of a program needs Linux or WSL.")
        if not shutil.which("Xvfb"):
            raise Problem("Launching copies of a program needs Xvfb. Install the xvfb package.")
        program, *arguments = shlex.split(self.command)
        # Our own folder comes second, so `pixelpupil demo` works without being on the PATH.
        found = shutil.which(Path(program).expanduser())
        found = found or shutil.which(program, path=Path(sys.executable).parent)
        if not found:
            raise BadInput(f"The program {program!r} was not found. Give its full path.")
        return ProgramSource([str(Path(found).absolute()), *arguments], self.loading_ms, setup)


class ProgramSource(ScreenSource):
    def __init__(self, command: list[str], loading_ms: int, setup: Setup) -> None:
        super().__init__(setup)
        self._command = command
        self._loading_s = loading_ms / 1000
        self._launch()

    def restart(self, seed: int | None = None) -> bool:
        self.close()
        self._launch()
        return True

    def close(self) -> None:
        self._desktop.close()
        self.display.close()

    def _launch(self) -> None:
        from capture.x11.private_display import PrivateDisplay

        width, height = self._setup.size or (0, 0)
        screen = max(width, _SMALLEST_SCREEN[0]), max(height, _SMALLEST_SCREEN[1])
        self.display = PrivateDisplay(self._command, screen)
        self._desktop = self._x11 = self.display.connect()
        self._window_id: int | None = None
        self._launched_at = self._ready_at = time.perf_counter()

    def _locate(self) -> Placement:
        self.display.check()
        placement = self._desktop.locate(self._window_id) if self._window_id else None
        if placement is None or not placement.window.visible:
            self._adopt_window()
        elif time.perf_counter() >= self._ready_at:
            return placement
        raise GameAway("The game is starting.")

    def _adopt_window(self) -> None:
        """Take the largest window; if it is a splash screen, we come back when it closes."""
        now = time.perf_counter()
        if self._window_id:
            self._window_id, self._launched_at = None, now
        windows = [w for w in self._desktop.windows() if min(w.area.size) >= _SMALLEST_GAME_PX]
        if windows:
            self._window_id = max(windows, key=lambda w: w.area.width * w.area.height).id
            self._x11.place(self._window_id, self._setup.size)
            self._desktop.activate(self._window_id)
            self._ready_at = now + self._loading_s
        elif now - self._launched_at > _WINDOW_WAIT_S:
            raise Problem(f"{self._command[0]} opened no window within {_WINDOW_WAIT_S} seconds.")

    def _hold(self, window_id: int, keys: Set[str]) -> None:
        # No window manager runs here, so handing out the focus falls to us.
        if not self._desktop.hold(window_id, keys):
            self._desktop.activate(window_id)
            self._desktop.hold(window_id, keys)
