"""Shows the agent as it played at one stage of its run."""

from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSlider, QWidget

from app.ui.errands import send_errand
from app.ui.picture import Picture
from app.ui.widgets import STRETCH, button, column, label, row, small_button
from capture.crops import Pixels
from core.run.folder import Run


class ClipPlayer(QWidget):
    stage_changed = Signal()
    agent_wanted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.stage: int | None = None
        self.picture, self._title = Picture(), label()
        self._run: Run | None = None
        self._frames: list[Pixels] = []
        self._timer, self._slider = QTimer(self), QSlider(Qt.Orientation.Horizontal)
        self._timer.timeout.connect(self._advance)
        self._slider.setAccessibleName("Place in the clip")
        self._slider.valueChanged.connect(self._show_frame)
        self._pause = small_button("", "Play or pause", lambda: self._run_on(not self._is_running))
        self._open = button("Open in Play", self._open_agent)
        self._open.setToolTip("The saved agent that is nearest to this stage.")
        top = row(
            small_button("◀", "Earlier clip", lambda: self._move(-1)),
            small_button("▶", "Later clip", lambda: self._move(1)),
            self._title,
            STRETCH,
            small_button("×", "Close the clip", self.put_away),
        )
        top.setSpacing(2)
        bottom = row(self._pause, self._slider, self._open, grow=self._slider)
        layout = column(top, self.picture, bottom, grow=self.picture)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        self.setLayout(layout)
        self.hide()

    def show_stage(self, run: Run, steps: float) -> None:
        self._run, self.stage = run, run.clips.nearest(steps)
        stage, self._frames = self.stage, []
        self._run_on(False)
        self._title.setText(f"After {stage:,} steps" if stage else "At random" * (stage == 0))
        self._open.setEnabled(bool(run.earlier_agents.all()))
        self._say("This run has no clips yet." * (stage is None))
        self.show()
        self.stage_changed.emit()
        if stage is not None:
            path = run.clips.path(stage)
            send_errand(self, lambda: _read(path), lambda clip: self._play(path, *clip), self._say)

    def put_away(self) -> None:
        self.stage, self._frames = None, []
        self._run_on(False)
        self.hide()
        self.stage_changed.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        self._run_on(False)

    @property
    def _is_running(self) -> bool:
        return self._timer.isActive()

    def _say(self, words: str) -> None:
        self.picture.placeholder = words
        self.picture.show_pixels(None)

    def _play(self, path: Path, frames: list[Pixels], frame_ms: int) -> None:
        if self._run and self.stage is not None and path == self._run.clips.path(self.stage):
            self._frames = frames
            self._timer.setInterval(frame_ms)
            self._slider.setRange(0, len(frames) - 1)
            self._slider.setValue(0)
            self._show_frame(0)
            self._run_on(True)

    def _run_on(self, running: bool) -> None:
        self._pause.setText("❚❚" if running else "▶")
        self._timer.start() if running and self._frames else self._timer.stop()

    def _advance(self) -> None:
        if not self._slider.isSliderDown():
            self._slider.setValue((self._slider.value() + 1) % len(self._frames))

    def _show_frame(self, index: int) -> None:
        if index < len(self._frames):
            self.picture.show_pixels(self._frames[index])

    def _move(self, way: int) -> None:
        if self._run and self.stage is not None:
            beyond = [stage for stage in self._run.clips.all() if (stage - self.stage) * way > 0]
            if beyond:
                self.show_stage(self._run, beyond[0 if way > 0 else -1])

    def _open_agent(self) -> None:
        if self._run and (steps := self._run.earlier_agents.nearest(self.stage or 0)) is not None:
            self.agent_wanted.emit(self._run.earlier_agents.path(steps))


def _read(path: Path) -> tuple[list[Pixels], int]:
    from core.video import read_video  # its codecs would slow the app's start

    return read_video(path)
