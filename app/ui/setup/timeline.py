"""The strip under the picture that marks each reward and ending while a person plays."""

import time

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from app.setup.timeline import Mark, Timeline
from app.ui import look

_SHORTEST_SPAN_S = 30
_MARGIN_PX = 8
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


class TimelineStrip(QWidget):
    mark_picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(40)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Rewards and endings")
        self.clear()

    def clear(self) -> None:
        self.timeline = Timeline()
        self._began_s = time.monotonic()
        self._picked: Mark | None = None
        self.update()

    def add(self, mark: Mark) -> None:
        self.timeline.add(mark)
        self.update()

    def x_of(self, mark: Mark) -> float:
        span_s = max(self.timeline.marks[-1].at_s - self._began_s, _SHORTEST_SPAN_S)
        return _MARGIN_PX + (mark.at_s - self._began_s) / span_s * (self.width() - 2 * _MARGIN_PX)

    def paintEvent(self, event: QPaintEvent) -> None:
        middle, marks = self.height() / 2, self.timeline.marks
        largest = max((abs(mark.reward) for mark in marks), default=0) or 1
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().base())
            painter.setPen(QColor(look.MUTED))
            if not marks:
                words = "Play, and each reward and game over is marked here."
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, words)
                return
            painter.fillRect(QRectF(0, middle, self.width(), 1), QColor(127, 135, 150, 90))
            for mark in marks:
                x, length = self.x_of(mark), 4 + (middle - 6) * (abs(mark.reward) / largest) ** 0.5
                if mark is self._picked:
                    painter.fillRect(QRectF(x - 4, 0, 10, self.height()), QColor(47, 111, 237, 70))
                if mark.ends_episode:
                    painter.fillRect(QRectF(x, 0, 3, self.height()), QColor(look.BAD))
                elif mark.reward > 0:
                    painter.fillRect(QRectF(x, middle - length, 2, length), QColor(look.GOOD))
                else:
                    painter.fillRect(QRectF(x, middle, 2, length), QColor(look.WARNING))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if marks := self.timeline.marks:
            self._pick(min(marks, key=lambda mark: abs(self.x_of(mark) - event.position().x())))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        marks, step = self.timeline.marks, _STEPS.get(Qt.Key(event.key()))
        if not marks or not step:
            return super().keyPressEvent(event)
        index = marks.index(self._picked) + step if self._picked and self._picked in marks else 0
        return self._pick(marks[min(max(index, 0), len(marks) - 1)])

    def _pick(self, mark: Mark) -> None:
        self._picked = mark
        self.update()
        self.mark_picked.emit(mark)
