"""The list of agents, and the user's own recorded games below it."""

import statistics
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QFileDialog, QFrame, QListWidgetItem, QWidget

from agents.agent_file import Agent
from app.play.library import Entry, library
from app.ui import look
from app.ui.errands import send_errand
from app.ui.picture import to_image
from app.ui.setup.bench import Bench
from app.ui.widgets import STRETCH, ask, button, column, hint, item_list, label, menu_button, row
from app.wording import counted, figure
from capture.crops import within
from capture.errors import BadInput, Problem
from core.files import remember
from core.pictures import unembedded
from core.recordings import Recording, own_scores, recordings_in

WIDTH_PX = 290
_THUMBNAIL = QSize(56, 48)


class Library(QWidget):
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._entries: list[Entry] = []
        self._opened: list[Path] = []
        self.list = item_list(WIDTH_PX)
        self.list.setIconSize(_THUMBNAIL)
        self.list.setAccessibleName("Agents")
        self.list.currentRowChanged.connect(lambda: self.chosen.emit())
        top = row(label("Agents", "hint"), STRETCH, button("Open a file…", self._open_file))
        self.setLayout(layout := column(top, self.list))
        layout.setContentsMargins(0, 0, 0, 0)

    @property
    def agent(self) -> Agent | None:
        index = self.list.currentRow()
        return self._entries[index].agent if index >= 0 else None

    def refresh(self) -> None:
        opened = self._opened

        def show(entries: list[Entry]) -> None:
            if opened is self._opened:  # or else one has been opened since
                self._show(entries)

        send_errand(self, lambda: library(opened), show)

    def open(self, path: Path) -> None:
        try:
            entry = Entry.of(path)
        except Problem as problem:
            ask(self, str(problem))
            return
        if not entry.agent.run:
            with suppress(OSError):
                remember("agents", entry.agent.path)
        self._opened = [entry.agent.path, *self._opened]
        others = [other for other in self._entries if other.agent.path != entry.agent.path]
        self._show([entry, *others], entry.agent.path)
        self.refresh()

    def _open_file(self) -> None:
        path, _ = QFileDialog.getOpenFileName(self, "Open an agent", "", "Agents (*.safetensors)")
        if path:
            self.open(Path(path))

    def _show(self, entries: list[Entry], wanted: Path | None = None) -> None:
        before, paths = self.agent, [entry.agent.path for entry in entries]
        is_same_list = paths == [entry.agent.path for entry in self._entries]
        # A new run's agent is what the user has come for.
        wanted = wanted or (before.path if before and (is_same_list or self._opened) else None)
        self._entries = entries
        self.list.blockSignals(True)
        self.list.clear()
        for entry in entries:
            QListWidgetItem(_thumbnail(entry.agent), entry.words, self.list)
        self.list.setCurrentRow(paths.index(wanted) if wanted in paths else 0)
        self.list.blockSignals(False)
        if not (before and self.agent and before.path == self.agent.path):
            self.chosen.emit()


class OwnGames(QFrame):
    def __init__(self, bench: Bench, record: Callable[[], object]) -> None:
        super().__init__()
        self.setObjectName("card")
        self._bench = bench
        self.games: list[Recording] = []
        self.words = hint("")
        forgetting = {
            "The last game": lambda: self._forget(1),
            "All of them": lambda: self._forget(0),
        }
        self._forget_menu = menu_button("Forget", forgetting)
        buttons = row(button("Record my games", record), self._forget_menu)
        self.setLayout(layout := column(label("Learn from my play"), self.words, buttons))
        layout.setSpacing(4)

    def refresh(self) -> None:
        folder = self._bench.draft.own_games
        send_errand(self, lambda: recordings_in(folder), self._show, self.words.setText)

    def _show(self, games: list[Recording]) -> None:
        self.games, profile = games, self._bench.profile
        self._forget_menu.setEnabled(bool(games))
        words = f"Play “{profile.name}” yourself, and a new training starts from your games."
        if games:
            scores = own_scores(games)
            mean = f", with a mean of {figure(statistics.fmean(scores))}" if scores else ""
            words = f"{counted(len(games), 'game')} of “{profile.name}”{mean}."
        if misfits := [misfit for game in games if (misfit := game.misfit(profile))]:
            words += f" {len(misfits)} cannot be used, as you have changed {misfits[-1]}."
        self.words.setText(words)

    def _forget(self, last: int) -> None:
        doomed = self.games[-last:]
        if ask(self, f"Delete {counted(len(doomed), 'recorded game')} for good?", "Delete"):
            for game in doomed:
                game.path.unlink(missing_ok=True)
            self.refresh()


def _thumbnail(agent: Agent) -> QIcon:
    framed = QPixmap(_THUMBNAIL * 2)
    framed.fill(QColor(look.STAGE))
    with suppress(BadInput, ValueError):  # an agent need not have a picture
        picture = QPixmap(to_image(within(unembedded(agent.record.picture), framed.width())))
        with QPainter(framed) as painter:
            painter.drawPixmap(framed.rect().center() - picture.rect().center(), picture)
    icon = QIcon(framed)
    icon.addPixmap(framed, QIcon.Mode.Selected)
    return icon
