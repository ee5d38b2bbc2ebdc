"""What the charts share: a quiet plot, their common axis, and a legend."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

# After PySide6, or pyqtgraph would look for another Qt.
import pyqtgraph as pg  # isort: skip

from app.monitor.history import Floats, History
from app.ui import look

__all__ = ["Legend", "Plot", "Reading", "pg", "spread_over"]

_CHIP_PX, _GAP_PX = 9, 14


class Reading(NamedTuple):
    """How the user wants the curves read."""

    by_time: bool = False
    smoothing: float = 1  # 0 is none

    def along(self, history: History, steps: Floats) -> Floats:
        return history.seconds_at(steps) if self.by_time else steps

    def window(self, count: int, fewest: int) -> int:
        return 1 + round(self.smoothing * max(fewest - 1, count / 25))


def spread_over(places: Floats, span: tuple[float, float] | None, most: int) -> NDArray[np.intp]:
    """At most about so many of those in sight: the last, and much the same ones as more come."""
    first, end = (0, len(places)) if span is None else np.searchsorted(places, span).tolist()
    first, end = max(first - 1, 0), min(end + 1, len(places))
    stride = 2 ** ((end - first) // most).bit_length()
    return np.union1d(np.arange(first, end, stride), np.arange(end)[-1:])


class Plot(pg.PlotWidget):  # type: ignore[misc]
    pointed = Signal(object)  # where along the axis, or None once the pointer has left

    def __init__(self) -> None:
        super().__init__(background=None, enableMenu=False)
        self.setStyleSheet("background: transparent")
        self.setAntialiasing(True)
        self.view = self.getViewBox()
        self.view.disableAutoRange()
        self.view.setMouseEnabled(x=False, y=False)
        self.hideButtons()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._cursor = self.upright(self.pen(look.faded(look.MUTED, 150), 1))

    def pen(self, colour: str | QColor, width: float) -> QPen:
        """Its width would otherwise be in the screen's own pixels, however small they are."""
        made: QPen = pg.mkPen(colour, width=width * self.devicePixelRatioF())
        return made

    def upright(self, pen: QPen) -> pg.InfiniteLine:
        line = pg.InfiniteLine(pen=pen)
        line.hide()
        self.addItem(line, ignoreBounds=True)
        return line

    def curve(self, colour: str, width: float = 1.5) -> pg.PlotCurveItem:
        curve = pg.PlotCurveItem(pen=self.pen(colour, width), antialias=True)
        curve.setSegmentedLineMode("on")  # Qt strokes one long thick path very slowly
        self.addItem(curve)
        return curve

    def show_cursor(self, place: float | None) -> None:
        self._cursor.setVisible(place is not None)
        self._cursor.setPos(place or 0)

    def place_of(self, point: QPointF) -> float:
        return float(self.view.mapSceneToView(self.mapToScene(point.toPoint())).x())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.pointed.emit(self.place_of(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.pointed.emit(None)


class Legend(QWidget):
    """Painted, so that a name is never taken for markup."""

    def __init__(self, colour: str = "") -> None:
        super().__init__()
        self.entries: Sequence[tuple[str, str]] = ()
        self._colour = colour

    def show_entries(self, entries: Sequence[tuple[str, str]]) -> None:
        """Each has a colour and words."""
        self.setFixedHeight(self.fontMetrics().height() + 4)
        if entries != self.entries:
            self.entries = entries
            self.setAccessibleName(", ".join(words for _, words in entries))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics, x = self.fontMetrics(), 0.0
        widths = [metrics.horizontalAdvance(words) + 2 for _, words in self.entries]
        room = self.width() - len(widths) * (_CHIP_PX + 5 + _GAP_PX)
        longest = max(widths, default=0)
        while longest > 30 and sum(min(width, longest) for width in widths) > room:
            longest -= 4
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for (colour, words), width in zip(self.entries, widths, strict=True):
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(colour))
                painter.drawEllipse(QRectF(x, (self.height() - _CHIP_PX) / 2, _CHIP_PX, _CHIP_PX))
                painter.setPen(QColor(self._colour or self.palette().text().color()))
                area = QRectF(x + _CHIP_PX + 5, 0, min(width, longest), self.height())
                shown = metrics.elidedText(words, Qt.TextElideMode.ElideRight, int(area.width()))
                painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, shown)
                x = area.right() + _GAP_PX
