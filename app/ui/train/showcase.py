"""A run on the whole screen, for a stream or a classroom."""

import math
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent, QPalette
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from app.monitor.outlook import outlook
from app.runs import FollowedRun
from app.ui import look
from app.ui.train.plotting import Legend, Reading
from app.ui.train.score_chart import Line, ScoreChart
from app.ui.train.tiles import GamePicture
from app.ui.widgets import STRETCH, column, label, row
from app.wording import clock_time, figure
from core.run.metrics import ActorRow

_MOST_GAMES = 9
_DIM = "#9aa2b2"


class Showcase(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Pixel Pupil")
        unit = self._unit = parent.screen().size().height() // 45
        palette = self.palette()
        palette.setColor(QPalette.ColorRole.Window, QColor(look.STAGE))
        self.setPalette(palette)
        self.chart, self.games = ScoreChart(font_px=unit, ink=look.ON_STAGE), list[GamePicture]()
        self._legend, self._grid = Legend(look.ON_STAGE), QGridLayout()
        self._legend.setStyleSheet(f"font-size: {unit}px")
        self._name, self._outlook = self._words("", 2.4), self._words("", 1.2, _DIM)
        self.best, self._time = self._words("", 3.6, look.GOLD), self._words("", 3.6)
        figures = []
        for name, shown in ("Trained for", self._time), ("Best score", self.best):
            figures.append(column(self._words(name, 1, _DIM), shown))
            figures[-1].setSpacing(0)
        self._name.setMinimumWidth(1)
        self._outlook.setWordWrap(True)
        titles = column(self._name, self._outlook)
        top = row(titles, *figures, grow=titles)
        top.setSpacing(3 * unit)
        middle = row()
        middle.setSpacing(2 * unit)
        middle.addLayout(self._grid, 2)
        middle.addLayout(column(self._legend, self.chart, grow=self.chart), 3)
        foot = row(
            self._words("Pixel Pupil", 0.9, _DIM), STRETCH, self._words("Esc leaves", 0.9, _DIM)
        )
        layout = column(top, middle, foot, grow=middle)
        layout.setContentsMargins(2 * unit, unit, 2 * unit, unit)
        layout.setSpacing(unit)
        self.setLayout(layout)

    def show_run(self, run: FollowedRun, actors: list[ActorRow]) -> None:
        self._name.setText(run.name)
        self._outlook.setText(run.status.message or outlook(run.status, run.history).words)
        self.best.setText(figure(run.status.best_score))
        self._time.setText(clock_time(run.status.active_seconds))
        actors = actors[:_MOST_GAMES]
        if len(actors) != len(self.games):
            for game in self.games:
                game.deleteLater()
            self.games = [GamePicture() for _ in actors]
            for number, game in enumerate(self.games):
                self._grid.addWidget(game, *divmod(number, round(math.sqrt(len(actors)))))
        for game, actor in zip(self.games, actors, strict=True):
            game.show_actor(actor)

    def show_lines(self, lines: Sequence[Line], reading: Reading, own_score: float | None) -> None:
        self.chart.show_lines(lines, reading, own_score)
        self._legend.show_entries(self.chart.legend)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_F11):
            self.close()

    def _words(self, text: str, size: float, colour: str = look.ON_STAGE) -> QLabel:
        made = label(text)
        weight = 600 if size > 2 else 400
        made.setStyleSheet(
            f"color: {colour}; font-size: {size * self._unit:.0f}px; font-weight: {weight}"
        )
        return made
