"""The score through a run, against random play, the user and other runs."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent
from PySide6.QtWidgets import QApplication

from app.monitor.history import Floats, smoothed
from app.monitor.outlook import telling
from app.runs import FollowedRun
from app.ui import look
from app.ui.train.plotting import Plot, Reading, pg, spread_over
from app.wording import clock_time, figure, short_count
from core.run.metrics import RECENT_GAMES

_MOST_DOTS, _MOST_POINTS, _MOST_EVALUATIONS = 1000, 400, 40
_NONE = np.empty(0), np.empty(0)
_CLOCK_TICKS_S = 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21_600, 86_400


class Line(NamedTuple):
    run: FollowedRun
    colour: str


class ScoreChart(Plot):
    clicked = Signal(float)  # where along the axis

    def __init__(self, *, font_px: int = 0, ink: str = "") -> None:
        super().__init__()
        self._fixed_ink, self._boldness = ink, max(font_px / 11, 1)
        self.span: tuple[float, float] | None = None
        """Set once the user has zoomed."""
        self.legend: list[tuple[str, str]] = []
        self._by_time, self._end = False, 1.0
        self.games = pg.ScatterPlotItem(pen=None, size=5 * self._boldness)
        self.addItem(self.games)
        self.random_play, self.own = (self._level(colour) for colour in (look.WARNING, look.GOOD))
        self.curves: list[pg.PlotCurveItem] = []
        self._bars = pg.ErrorBarItem(beam=0)
        self.evaluations = pg.ScatterPlotItem(size=9 * self._boldness, symbol="d")
        self.best = pg.ScatterPlotItem(
            size=19 * self._boldness, symbol="star", brush=look.GOLD, pen=look.WARNING
        )
        for item in self._bars, self.evaluations, self.best:
            item.setZValue(1)
            self.addItem(item)
        self.stage = self.upright(self.pen(look.BAD, 2))
        self._dress_axes(font_px)
        self.view.setLimits(xMin=0, minXRange=5)
        self.view.sigRangeChangedManually.connect(self._note_zoom)
        self.scene().sigMouseClicked.connect(self._note_click)

    def show_lines(self, lines: Sequence[Line], reading: Reading, own_score: float | None) -> None:
        """The first is shown in full."""
        self._by_time = reading.by_time
        while len(self.curves) < len(lines):
            self.curves.append(self.curve(look.ACCENT))
        heights = [self._show_details(lines[0] if lines else None, reading)]
        for number, curve in enumerate(self.curves):
            places, means = self._mean(lines[number].run, reading) if number < len(lines) else _NONE
            curve.setData(places, means)
            if number < len(lines):
                width = self._boldness * (1.5 if number else 2.5)
                curve.setPen(self.pen(lines[number].colour, width))
            heights.append(means)
        random_score = lines[0].run.status.random_score if lines else None
        for level, score in (self.random_play, random_score), (self.own, own_score):
            level.setVisible(score is not None)
            level.setPos(score or 0)
            heights.append(np.array([score or 0]))
        marks = [
            (self._ink, "Evaluations", len(self.evaluations.data)),
            (look.GOLD, "Best", len(self.best.data)),
            (look.WARNING, "Random play", random_score is not None),
            (look.GOOD, "You", own_score is not None),
        ]
        self.legend = [(line.colour, line.run.name) for line in lines]
        self.legend += [(colour, words) for colour, words, shown in marks if shown]
        statuses = [line.run.status for line in lines]
        ends = (s.active_seconds if reading.by_time else s.steps for s in statuses)
        self._end = max([10 if reading.by_time else 100, *ends])
        everything = np.concatenate(heights)
        lowest, highest = everything.min(), max(everything.max(), 1)
        margin = (highest - lowest) * 0.05
        across = self.span or (0, self._end * 1.02)
        self.view.setRange(xRange=across, yRange=(lowest - margin, highest + margin), padding=0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Space):
            self.clicked.emit(self._end)
        else:
            event.ignore()

    @property
    def _ink(self) -> str:
        return self._fixed_ink or QApplication.palette().text().color().name()

    def _mean(self, run: FollowedRun, reading: Reading) -> tuple[Floats, Floats]:
        games = telling(run.status, run.history)
        means = smoothed(games.score, reading.window(len(games.score), RECENT_GAMES))
        places = reading.along(run.history, games.steps)
        shown = spread_over(places, self.span, _MOST_POINTS)
        return places[shown], means[shown]

    def _show_details(self, line: Line | None, reading: Reading) -> Floats:
        """Gives the scores that must be in sight."""
        self._bars.setVisible(bool(line and line.run.history.evaluations))
        if not line:
            for item in self.games, self.evaluations, self.best:
                item.clear()
            return np.empty(0)
        history, status = line.run.history, line.run.status
        places = reading.along(history, history.episodes.steps)
        shown = spread_over(places, self.span, _MOST_DOTS)
        scores = history.episodes.score[shown]
        self.games.setData(places[shown], scores, brush=look.faded(line.colour, 75))
        steps, _, means, margins = np.array(history.evaluations, float).reshape(-1, 4).T
        places = reading.along(history, steps)
        shown = spread_over(places, self.span, _MOST_EVALUATIONS)
        places, means, margins = places[shown], means[shown], margins[shown]
        self.evaluations.setData(places, means, brush=self._ink, pen=None)
        self._bars.setData(x=places, y=means, height=2 * margins, pen=self.pen(self._ink, 1))
        best = np.array([(status.best_steps, status.best_score)], float)
        best = best[np.isfinite(best).all(axis=1)]
        self.best.setData(reading.along(history, best[:, 0]), best[:, 1])
        return np.concatenate([scores, means + margins, best[:, 1]])

    def _level(self, colour: str) -> pg.InfiniteLine:
        dashed = self.pen(colour, 1.5 * self._boldness)
        dashed.setStyle(Qt.PenStyle.DashLine)
        level = self.upright(dashed)
        level.setAngle(0)
        return level

    def _dress_axes(self, font_px: int) -> None:
        left, bottom = self.getAxis("left"), self.getAxis("bottom")
        font = QFont(self.font())
        if font_px:
            font.setPixelSize(font_px)
        for axis in left, bottom:
            axis.setPen(look.faded(look.MUTED, 0 if axis is left else 120))
            axis.setTickPen(look.MUTED)
            axis.setTextPen(look.MUTED)
            axis.setStyle(maxTickLevel=0, tickFont=font, tickTextOffset=6)
        left.setGrid(45)
        left.setWidth(max(46, 4 * font_px))
        left.setTickDensity(1.3)
        left.tickStrings = lambda values, *_: [figure(value) for value in values]
        bottom.tickStrings = lambda values, *_: list(
            map(clock_time if self._by_time else short_count, values)
        )
        usual = bottom.tickSpacing

        def spacing(start: float, end: float, size: float) -> object:
            fitting = [s for s in _CLOCK_TICKS_S if s * size / (end - start) > 6 * (font_px or 13)]
            return [(fitting[0], 0)] if self._by_time and fitting else usual(start, end, size)

        bottom.tickSpacing = spacing

    def _note_zoom(self) -> None:
        start, end = self.view.viewRange()[0]
        self.span = start, end

    def _note_click(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(self.view.mapSceneToView(event.scenePos()).x())
