"""A bar for each action, or the best of many, showing its expected reward or its odds."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from app.ui import look

_ROW_PX, _BAR_PX = 32, 7
_MOST_ROWS = 6


class ValueBars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._as_odds = False
        self.show_actions([])

    def show_actions(self, labels: Sequence[str]) -> None:
        self._labels = labels
        self._values: Sequence[float] = []
        self._chosen, self._colour = -1, look.ACCENT
        self._lowest = self._highest = 0.0
        self.setFixedHeight(_ROW_PX * min(len(labels), _MOST_ROWS))
        self.update()

    def show_values(
        self, values: Sequence[float], chosen: int, colour: str, *, as_odds: bool
    ) -> None:
        self._as_odds = as_odds
        self._values, self._chosen, self._colour = values, chosen, colour
        # The scale only grows, so that a bar's length means the same from step to step.
        self._lowest, self._highest = min(self._lowest, *values), max(self._highest, *values)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            shown = list(range(len(self._labels)))
            if len(shown) > _MOST_ROWS and self._values:
                shown.sort(key=lambda index: -self._values[index])
            for row, index in enumerate(shown[:_MOST_ROWS]):
                self._paint_row(painter, row, index)

    def _paint_row(self, painter: QPainter, row: int, index: int) -> None:
        line = QRectF(0, row * _ROW_PX, self.width(), _ROW_PX)
        track = QRectF(0, line.bottom() - _BAR_PX * 1.8, self.width(), _BAR_PX)
        painter.setPen(self.palette().text().color())
        words = self.fontMetrics().elidedText(
            self._labels[index], Qt.TextElideMode.ElideMiddle, self.width() - 60
        )
        painter.drawText(line, Qt.AlignmentFlag.AlignLeft, words)
        bars = [(track, QColor(127, 135, 150, 45))]
        if index < len(self._values):
            value = self._values[index]
            painter.drawText(
                line, Qt.AlignmentFlag.AlignRight, format(value, ".0%" if self._as_odds else ",.2f")
            )
            share = (value - self._lowest) / (self._highest - self._lowest or 1)
            filled = QRectF(track.x(), track.y(), track.width() * share, _BAR_PX)
            bars.append((filled, QColor(self._colour if index == self._chosen else look.MUTED)))
        painter.setPen(Qt.PenStyle.NoPen)
        for area, colour in bars:
            painter.setBrush(colour)
            painter.drawRoundedRect(area, _BAR_PX / 2, _BAR_PX / 2)
