"""The controls under the game: who plays, and how fast."""

import math
from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from app.play.messages import SWAP_KEY, Mode, Remote
from app.ui.widgets import STRETCH, button, choice, column, row, segments, toggle, tooltip
from core.profile.model import Profile

_MODES = {
    Mode.WATCH: "The agent plays. You can take over at any moment.",
    Mode.ADVISE: "You play, and the agent says what it would do.",
    Mode.ASSIST: "You play, and the agent steps in when your move is much worse than its own.",
    Mode.VERSUS: "You and the agent play the same game side by side.",
}
_NOT_ON_DESKTOP = {
    Mode.ASSIST: "Your keys go straight to a game in a window, so they cannot be overruled.",
    Mode.VERSUS: "This needs two copies of the game, and a window is one.",
}
_SPEEDS = {"0.25": "¼ speed", "0.5": "½ speed", "1": "1× speed", "2": "2× speed", "4": "4× speed"}


class Transport(QWidget):
    play_toggled = Signal()
    mode_changed = Signal()
    swap_wanted = Signal()
    step_wanted = Signal()
    remote_changed = Signal()

    def __init__(self, save_clip: Callable[[], object]) -> None:
        super().__init__()
        self.mode, self.remote = Mode.WATCH, Remote()
        modes, self._modes = segments({str(m): words for m, words in _MODES.items()}, self._pick)
        self.play = button("Play", self.play_toggled.emit, primary=True)
        self.swap = button("Take over", self.swap_wanted.emit)
        self.swap.setToolTip(f"Or press {SWAP_KEY.upper()}.")
        self._pause = toggle("Pause", lambda paused: self.steer(paused=paused))
        self._step = button("Step", self.step_wanted.emit)
        speeds = _SPEEDS | {str(math.inf): "Fastest"}
        self._speed = choice(speeds, "1", lambda speed: self.steer(speed=float(speed)))
        self._speed.setAccessibleName("Speed")
        self.save = button("Save clip…", save_clip)
        self.save.setToolTip("The last minute, as a video or a GIF.")
        playing = row(self.play, self.swap, self._pause, self._step, self._speed, STRETCH)
        self.setLayout(layout := column(row(modes, STRETCH, self.save), playing))
        layout.setContentsMargins(0, 0, 0, 0)

    def steer(self, **changes: float) -> None:
        self.remote = self.remote._replace(**changes)  # type: ignore[arg-type]
        self._step.setEnabled(self.remote.paused)
        self.remote_changed.emit()

    def show_state(self, profile: Profile | None, mode: Mode | None, *, is_busy: bool) -> None:
        """`mode` is what is being played, if anything is."""
        on_desktop = bool(profile and profile.source.on_desktop)
        waits = bool(profile and not profile.source.real_time)
        for each, words in _MODES.items():
            why_not = _NOT_ON_DESKTOP.get(each) if on_desktop else None
            self._modes[each].setEnabled(bool(profile) and not why_not and mode is not Mode.RECORD)
            self._modes[each].setToolTip(tooltip(why_not or words))
            if why_not and self.mode is each:
                self.mode = Mode.WATCH
                self._modes[self.mode].setChecked(True)
        self.play.setText("Stop" if is_busy else "Play")
        self.play.setEnabled(is_busy or profile is not None)
        self.swap.setText("Take over")
        self.swap.setEnabled(mode is Mode.WATCH)
        self._pause.setChecked(False)
        self._pause.setEnabled(waits and mode is not None)
        self._step.setEnabled(False)
        self._speed.setEnabled(waits)

    def _pick(self, mode: str) -> None:
        self.mode = Mode(mode)
        self.mode_changed.emit()
