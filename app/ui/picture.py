"""Showing pixels."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from app.ui import look
from capture.crops import Pixels

# Enlarged this much, pixels are shown as the squares that they are.
_CRISP_FROM = 2


def to_image(pixels: Pixels) -> QImage:
    pixels = np.ascontiguousarray(pixels)
    height, width, _ = pixels.shape
    return QImage(pixels.data, width, height, 3 * width, QImage.Format.Format_RGB888).copy()


class Picture(QWidget):
    """A picture that fits its widget, or some words while there is none."""

    def __init__(self, placeholder: str = "") -> None:
        super().__init__()
        self.pixels: Pixels | None = None
        self.placeholder = placeholder
        self._image = QImage()

    def show_pixels(self, pixels: Pixels | None) -> None:
        self.pixels = pixels
        self._image = QImage() if pixels is None else to_image(pixels)
        self.update()

    def picture_area(self) -> QRectF:
        size = QSizeF(self._image.size()).scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        area = QRectF(QPointF(), size)
        area.moveCenter(QRectF(self.rect()).center())
        return area

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(look.STAGE))
            if self._image.isNull():
                painter.setPen(QColor(look.MUTED))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect(), flags, self.placeholder)
                return
            area = self.picture_area()
            smooth = area.width() < _CRISP_FROM * self._image.width()
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
            painter.drawImage(area, self._image)
            self.paint_over(painter)

    def paint_over(self, painter: QPainter) -> None:
        """For subclasses that draw on the picture."""
