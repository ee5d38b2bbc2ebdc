"""A share from 0 to 1 as a bar, with its recent peak and the threshold that a rule uses."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from app.ui import look

_BAR_PX = 12
_PEAK_DECAY = 0.999


class Meter(QWidget):
    def __init__(self, threshold: float | None) -> None:
        super().__init__()
        self._threshold = threshold
        self._value = self._peak = 0.0
        self.setFixedHeight(_BAR_PX + 8 + self.fontMetrics().height())

    def show_value(self, value: float) -> None:
        self._value, self._peak = value, max(value, self._peak * _PEAK_DECAY)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        width, threshold = self.width() - 2, self._threshold
        beyond = threshold is not None and self._value > threshold
        with QPainter(self) as painter:
            painter.fillRect(QRectF(0, 3, width, _BAR_PX), QColor(127, 135, 150, 60))
            filled = QRectF(0, 3, width * self._value, _BAR_PX)
            painter.fillRect(filled, QColor(look.GOOD if beyond else look.ACCENT))
            painter.fillRect(QRectF(width * self._peak, 3, 2, _BAR_PX), QColor(look.MUTED))
            painter.setPen(QColor(look.MUTED))
            bottom = Qt.AlignmentFlag.AlignBottom
            painter.drawText(self.rect(), bottom, f"Peak {self._peak:.0%}")
            if threshold is not None:
                painter.fillRect(QRectF(width * threshold, 0, 2, _BAR_PX + 6), QColor(look.BAD))
                painter.setPen(QColor(look.BAD))
                right = bottom | Qt.AlignmentFlag.AlignRight
                painter.drawText(self.rect(), right, f"Threshold {threshold:.0%}")
