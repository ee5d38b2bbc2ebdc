"""The last while of a game: what the agent expected, and the rewards that came."""

from collections import deque
from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from app.ui import look
from app.ui.widgets import tooltip

_LENGTH = 240
_MARGIN_PX = 6


class Timeline(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.moments: deque[tuple[float | None, float]] = deque(maxlen=_LENGTH)
        self.setFixedHeight(44)
        self.setToolTip(tooltip("The line is what it expects. Green is a reward, red a penalty."))

    def add(self, value: float | None, reward: float) -> None:
        self.moments.append((value, reward))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        values = [value for value, _ in self.moments if value is not None] or [0]
        lowest, spread = min(values), max(values) - min(values) or 1
        largest = max((abs(reward) for _, reward in self.moments), default=0) or 1
        height, bottom = self.height() - 2 * _MARGIN_PX, self.height() - _MARGIN_PX
        points = []
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(look.faded(look.MUTED, 30))
            painter.drawRoundedRect(self.rect(), 5, 5)
            if not self.moments:
                painter.setPen(QColor(look.MUTED))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Value and rewards")
            for index, (value, reward) in enumerate(self.moments):
                x = _MARGIN_PX + index * (self.width() - 2 * _MARGIN_PX) / _LENGTH
                if reward:
                    painter.setPen(QPen(QColor(look.GOOD if reward > 0 else look.BAD), 2))
                    top = bottom - max(height * abs(reward) / largest, 2)
                    painter.drawLine(QLineF(x, bottom, x, top))
                if value is not None:
                    points.append(QPointF(x, bottom - height * (value - lowest) / spread))
            painter.setPen(QPen(QColor(look.ACCENT), 1.5))
            painter.drawLines([QLineF(*pair) for pair in pairwise(points)])
