"""The score against random play, with the loss and the pace below it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

# After PySide6, or pyqtgraph would look for another Qt.
import pyqtgraph as pg  # isort: skip

from app.ui import look
from app.ui.widgets import tooltip
from core.run.metrics import RECENT_GAMES, EpisodeRow, ProgressRow

_MOST_DOTS = 3000


class Charts(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.setBackground(self.palette().base().color())
        pg.setConfigOptions(antialias=True)
        score = self._plot(
            0,
            0,
            2,
            "Score",
            "Each dot is one game. The line is the mean of the "
            "last games in which the agent made few random moves.",
        )
        loss = self._plot(
            1,
            0,
            1,
            "Loss",
            "How surprised the learner is by what follows its "
            "actions. It need not fall: better play meets new things.",
        )
        pace = self._plot(1, 1, 1, "Steps a second", "How fast experience comes in.")
        self.ci.layout.setRowStretchFactor(0, 5)
        self.ci.layout.setRowStretchFactor(1, 3)
        score.addLegend(offset=(12, 8), labelTextColor=self.palette().text().color())
        faint = QColor(look.ACCENT)
        faint.setAlpha(80)
        self.games = score.plot(
            pen=None, symbol="o", symbolSize=5, symbolPen=None, symbolBrush=faint
        )
        self.mean = score.plot(pen=pg.mkPen(look.ACCENT, width=2.5), name="Agent")
        dashed = pg.mkPen(look.WARNING, width=1.5, style=Qt.PenStyle.DashLine)
        self.random_play = score.plot(pen=dashed, name="Random play")
        self.loss = loss.plot(pen=pg.mkPen(look.VIOLET, width=1.5), connect="finite")
        self.pace = pace.plot(pen=pg.mkPen(look.TEAL, width=1.5))

    def show_episodes(self, episodes: Sequence[EpisodeRow], telling_exploration: float) -> None:
        scored = [(e.steps, e.score, e.exploration) for e in episodes if e.score is not None]
        steps, scores, exploration = np.array(scored, float).reshape(-1, 3).T
        every = len(steps) // _MOST_DOTS + 1
        self.games.setData(steps[::every], scores[::every])
        own = exploration <= telling_exploration
        self.mean.setData(steps[own][::every], _running_mean(scores[own])[::every])

    def show_progress(self, progress: Sequence[ProgressRow], random_score: float | None) -> None:
        rows = [(row.steps, row.loss, row.steps_per_second) for row in progress]
        steps, loss, pace = np.array(rows, float).reshape(-1, 3).T
        known = np.isfinite(loss)
        self.loss.setData(steps[known], loss[known])
        self.pace.setData(steps, pace)
        if len(steps):
            self.pace.getViewBox().setYRange(0, max(pace.max(), 1) * 1.1)
        line = (
            ([0, steps[-1]], [random_score] * 2)
            if len(steps) and random_score is not None
            else ([], [])
        )
        self.random_play.setData(*line)

    def _plot(self, row: int, column: int, span: int, title: str, explanation: str) -> pg.PlotItem:
        plot = self.addPlot(row, column, colspan=span, enableMenu=False)
        plot.setTitle(title, color=self.palette().text().color(), bold=True, justify="left")
        plot.setToolTip(tooltip(explanation))
        plot.showGrid(x=False, y=True, alpha=0.15)
        plot.setMouseEnabled(x=True, y=False)
        plot.setLabel("bottom", "steps")
        for side in "left", "bottom":
            axis = plot.getAxis(side)
            axis.setPen(look.MUTED)
            axis.setTextPen(look.MUTED)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(maxTickLevel=1, maxTextLevel=0)
        plot.getAxis("left").setWidth(48)
        plot.getAxis("bottom").tickStrings = lambda values, *_: [f"{v:,.0f}" for v in values]
        plot.setLimits(xMin=0, minXRange=100)
        return plot


def _running_mean(values: NDArray[np.float64]) -> NDArray[np.float64]:
    sums = np.concatenate([[0], values.cumsum()])
    ends = np.arange(1, len(sums))
    starts = np.maximum(ends - RECENT_GAMES, 0)
    means: NDArray[np.float64] = (sums[ends] - sums[starts]) / (ends - starts)
    return means
