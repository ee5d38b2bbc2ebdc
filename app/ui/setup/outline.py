"""The left of Set up: the checklist, and the boxes with their live values."""

from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from app.setup.checklist import Topic, checklist
from app.ui import look
from app.ui.setup.bench import Bench
from app.ui.setup.preview import ShownBox
from app.ui.widgets import column, item_list, label

_WIDTH_PX = 250


class Outline(QWidget):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench = bench
        self.topics, self.boxes = item_list(_WIDTH_PX), item_list(_WIDTH_PX)
        self.topics.addItems([f"{topic}\n" for topic in Topic])
        # Not the current row: Tab moves that as it passes through a list.
        self.topics.itemSelectionChanged.connect(self._pick_topic)
        self.boxes.itemSelectionChanged.connect(self._pick_box)
        layout = column(self.topics, label("Boxes", "hint"), self.boxes, grow=self.boxes)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

    def show_profile(self) -> None:
        for index, (topic, entry) in enumerate(
            checklist(self._bench.profile, self._bench.problems).items()
        ):
            item = self.topics.item(index)
            item.setText(f"{topic}\n{entry.summary}")
            item.setIcon(_mark(look.GOOD, ticked=True) if entry.done else _mark(look.MUTED))
        self.topics.setFixedHeight(self.topics.sizeHintForRow(0) * len(Topic) + 10)

    def show_boxes(self, boxes: dict[str, ShownBox], *, captions_only: bool) -> None:
        self.boxes.blockSignals(True)
        if not captions_only:
            self.boxes.clear()
            for box in boxes.values():
                self.boxes.addItem(QListWidgetItem(_mark(box.colour), ""))
        for index, box in enumerate(boxes.values()):
            self.boxes.item(index).setText(box.caption)
        self.boxes.blockSignals(False)

    def show_selection(self) -> None:
        box, topic = self._bench.box, self._bench.topic
        rows = {
            self.topics: list(Topic).index(topic) if box is None else -1,
            self.boxes: -1 if box is None else list(self._bench.profile.boxes).index(box),
        }
        for listed, index in rows.items():
            listed.blockSignals(True)
            listed.setCurrentRow(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)
            listed.blockSignals(False)

    def _pick_topic(self) -> None:
        topic, views = list(Topic)[_picked_row(self.topics)], self._bench.profile.views
        first_view = next((view.box for view in views.values()), None)
        self._bench.select(topic, first_view if topic is Topic.VIEW else None)

    def _pick_box(self) -> None:
        self._bench.select(box=list(self._bench.profile.boxes)[_picked_row(self.boxes)])


def _picked_row(listed: QListWidget) -> int:
    """Ctrl and a click leave nothing selected."""
    return next((index.row() for index in listed.selectedIndexes()), listed.currentRow())


def _mark(colour: str, *, ticked: bool = False) -> QIcon:
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(colour), 8))
        if ticked:
            painter.setBrush(QColor(colour))
        painter.drawEllipse(6, 6, 52, 52)
        if ticked:
            painter.setPen(QPen(QColor("white"), 8, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(18, 33, 28, 43)
            painter.drawLine(28, 43, 46, 22)
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon
