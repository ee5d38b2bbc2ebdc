"""The game in the Play tab, which takes a person's keys and shows what the agent makes of it."""

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QImage, QMouseEvent, QPainter

from app.play.messages import Scene
from app.ui import look
from app.ui.keyboard import HeldKeys, held_buttons
from app.ui.picture import Picture
from app.ui.setup.box_art import paint_box
from capture.crops import Pixels, Point, Rect
from capture.source import Controls
from core.places.cells import tiles_seen
from core.profile.model import Profile

_BADGE_PX = 26


class Stage(Picture):
    hands_changed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.profile: Profile | None = None
        self.scene: Scene | None = None
        self.shows_boxes = False
        self.announcement = ""
        self.badges: list[tuple[str, str]] = []
        """A colour and words for each side."""
        self.keys = HeldKeys(self)
        self.keys.changed.connect(lambda: self._hold(None))
        self._buttons, self._listening = frozenset[str](), False
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMinimumSize(320, 200)

    def listen(self, listening: bool) -> None:
        self._listening, self._buttons = listening, frozenset()
        self.keys.enable(listening)

    def picture_area(self) -> QRectF:
        """Leaves room for the badges, so that they never hide the game's own score."""
        room = QRectF(self.rect()).adjusted(0, _BADGE_PX + 12, 0, -6)
        size = super().picture_area().size().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
        area = QRectF(QPointF(), size)
        area.moveCenter(room.center())
        return area

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._listening and self.pixels is not None and self.profile and self.profile.size:
            side, (width, height) = self._side(0), self.profile.size
            offset = event.position() - side.topLeft()
            point = int(offset.x() * width / side.width()), int(offset.y() * height / side.height())
            self._buttons = held_buttons(event)
            self._hold(Rect(0, 0, width, height).nearest(point))

    def paint_over(self, painter: QPainter) -> None:
        if self.profile and self.scene:
            self._paint_insight(painter, self.profile, self.scene)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for side, (colour, words) in enumerate(self.badges):
            area = self._side(side)
            if side:
                painter.fillRect(
                    QRectF(area.x() - 3, area.y(), 6, area.height()), QColor(look.STAGE)
                )
            badge = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(words) + 28, _BADGE_PX)
            badge.moveCenter(QPointF(area.center().x(), area.top() - _BADGE_PX / 2 - 6))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colour))
            painter.drawRoundedRect(badge, _BADGE_PX / 2, _BADGE_PX / 2)
            painter.setPen(Qt.GlobalColor.white)
            painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, words)
        if self.announcement:
            painter.fillRect(
                self.picture_area(),
                look.faded(look.STAGE, 150 if self.announcement.isdigit() else 245),
            )
            font = QFont(self.font())
            font.setPixelSize(48)
            font.setBold(True)
            painter.setFont(font)
            painter.setPen(Qt.GlobalColor.white)
            painter.drawText(self.picture_area(), Qt.AlignmentFlag.AlignCenter, self.announcement)

    def _paint_insight(self, painter: QPainter, profile: Profile, scene: Scene) -> None:
        painter.save()
        painter.setClipRect(self._side(0))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for view, heat in scene.heat.items():
            painter.drawImage(self._area_of(profile, _seen_by(profile, scene, view)), _glow(heat))
        for box in profile.boxes if self.shows_boxes else ():
            is_view = any(view.box == box for view in profile.views.values())
            colour = look.ACCENT if is_view else look.GOOD
            paint_box(
                painter,
                self._area_of(profile, _placed(profile, scene, box)),
                colour,
                selected=False,
            )
        painter.restore()

    def _area_of(self, profile: Profile, rect: Rect) -> QRectF:
        assert profile.size
        side = self._side(0)
        across, down = side.width() / profile.size[0], side.height() / profile.size[1]
        area = QRectF(rect.x * across, rect.y * down, rect.width * across, rect.height * down)
        return area.translated(side.topLeft())

    def _side(self, side: int) -> QRectF:
        area = self.picture_area()
        area.setWidth(area.width() / max(len(self.badges), 1))
        return area.translated(side * area.width(), 0)

    def _hold(self, point: Point | None) -> None:
        self.hands_changed.emit(Controls(self.keys.held | self._buttons, point=point))


def _placed(profile: Profile, scene: Scene, box: str) -> Rect:
    return profile.boxes[box].rect.moved(*scene.offsets.get(box, (0, 0)))


def _seen_by(profile: Profile, scene: Scene, name: str) -> Rect:
    view = profile.views[name]
    box, tiles = _placed(profile, scene, view.box), profile.boxes[view.box].tiles
    if not (view.tiles and tiles):
        return box
    seen = tiles_seen(view, tiles, scene.players.get(view.box))
    return seen.rescaled((tiles.columns, tiles.rows), box.size).moved(box.x, box.y)


def _glow(heat: Pixels) -> QImage:
    """From clear through red to yellow."""
    heat = cv2.resize(heat, None, fx=4, fy=4, interpolation=cv2.INTER_CUBIC).astype(np.uint8)
    alpha = np.minimum(heat * 1.3, 190).astype(np.uint8)
    rgba = np.dstack([np.full_like(heat, 255), heat // 8 * 7, np.zeros_like(heat), alpha])
    height, width = heat.shape
    return QImage(rgba.data, width, height, 4 * width, QImage.Format.Format_RGBA8888).copy()
