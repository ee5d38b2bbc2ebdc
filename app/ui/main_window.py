"""The window: three tabs over a status strip."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QTabWidget, QWidget

from app.setup.draft import Draft, saved_profiles
from app.ui import look
from app.ui.play.tab import PlayTab
from app.ui.setup.tab import SetupTab
from app.ui.train.tab import TrainTab
from app.ui.widgets import ask, label
from capture.keys import STOP_KEY, key_label
from core.profile.model import Profile
from core.profile.storage import load_profile
from core.run.folder import Run


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Pixel Pupil")
        self.resize(1200, 680)
        self.setup = SetupTab(Draft(load_profile("bounce")))
        self.train = TrainTab(lambda: self.setup.bench.profile)
        self.play = PlayTab(lambda: self.setup.bench.profile)
        self.tabs = QTabWidget()
        self.setCentralWidget(self.tabs)
        self._senders: set[QWidget] = set()
        for name, tab in ("Set up", self.setup), ("Train", self.train), ("Play", self.play):
            self.tabs.addTab(tab, name)
            tab.sending_keys.connect(partial(self._note_sending, tab))

        self._target, self._keys = label(), label()
        self.statusBar().setContentsMargins(8, 0, 0, 0)
        self.statusBar().addWidget(self._target, 1)
        self.statusBar().addPermanentWidget(self._keys)
        self.statusBar().addPermanentWidget(label(f"   Stop key: {key_label([STOP_KEY])}", "hint"))
        self.setup.train_wanted.connect(self._start_training)
        self.train.start_wanted.connect(self._start_training)
        self._show_status()

    def open(self, target: str | None) -> None:
        """A profile, a run or an agent. Given none, the profile that was saved last."""
        if target is None:
            for latest in saved_profiles()[:1]:
                self.setup.toolbar.open_profile(latest)
        elif Path(target).is_dir():
            self.train.follow(Run(Path(target)))
            self.tabs.setCurrentWidget(self.train)
        elif target.endswith(".safetensors"):
            self.play.open(Path(target))
            self.tabs.setCurrentWidget(self.play)
        else:
            self.setup.toolbar.open_profile(target)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.setup.toolbar.may_discard() or not self._settle_training():
            event.ignore()
            return
        self.hide()
        self.setup.bench.link.close()
        self.play.link.close()
        self.train.let_go()

    def _settle_training(self) -> bool:
        if not self.train.is_training:
            return True
        answer = ask(self, "A training is still running.", "Stop and save", "Let it go on")
        if answer == "Stop and save":
            self.train.stop()
        return answer is not None

    def _start_training(self) -> None:
        if not self.setup.bench.draft.unsaved or self.setup.toolbar.save():
            self.tabs.setCurrentWidget(self.train)
            self.train.start(self.setup.bench.profile)

    def _note_sending(self, tab: QWidget, sending: bool) -> None:
        if sending:
            self._senders.add(tab)
        else:
            self._senders.discard(tab)
        self._show_status()

    def _shown_profile(self) -> Profile:
        tab = self.tabs.currentWidget()
        if tab is self.train and self.train.followed:
            return self.train.followed.profile
        if tab is self.play and self.play.agent:
            return self.play.agent.profile
        return self.setup.bench.profile

    def _show_status(self) -> None:
        self._target.setText(self._shown_profile().source.label)
        text = "● Sending keys to the game" if self._senders else "No keys are being sent"
        if text != self._keys.text():
            self._keys.setText(text)
            self._keys.setStyleSheet(f"color: {look.WARNING if self._senders else look.MUTED}")
