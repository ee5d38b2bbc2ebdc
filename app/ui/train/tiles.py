"""A live tile for each actor, and the run's health below them."""

from PySide6.QtWidgets import QFormLayout, QLabel, QWidget

from app.ui import look
from app.ui.picture import Picture
from app.ui.widgets import STRETCH, card, column, hint, label, scrolling
from app.wording import figure, status_rows
from core.pictures import decode
from core.run.metrics import ActorRow, Status

_WIDTH_PX = 250
_WORRYING_SHARE = 0.1


class Tile(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.picture, self._caption = Picture("No picture"), hint("")
        self.picture.setFixedHeight(140)
        self._shown = b""
        layout = column(self.picture, self._caption)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(3)
        self.setLayout(layout)

    def show_actor(self, actor: ActorRow) -> None:
        if actor.picture != self._shown:
            self._shown = actor.picture
            self.picture.show_pixels(decode(actor.picture) if actor.picture else None)
        doing = "waiting" if actor.away else f"score {figure(actor.score)} · {actor.action}"
        self._caption.setText(f"Actor {actor.actor + 1} · {doing}")


class Actors(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.tiles: list[Tile] = []
        self._column = column(STRETCH)
        self._column.setContentsMargins(0, 0, 0, 0)
        holder = QWidget()
        holder.setLayout(self._column)
        scroll = scrolling()
        scroll.setWidget(holder)
        health = QFormLayout()
        health.setVerticalSpacing(2)
        self._values: dict[str, QLabel] = {name: label(wrap=True) for name in status_rows(Status())}
        for name, value in self._values.items():
            health.addRow(label(name, "hint"), value)
        layout = column(scroll, card(health), grow=scroll)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        self.setFixedWidth(_WIDTH_PX)

    def show_run(self, status: Status, actors: list[ActorRow]) -> None:
        while len(self.tiles) < len(actors):
            self.tiles.append(Tile())
            self._column.insertWidget(len(self.tiles) - 1, self.tiles[-1])
        while len(self.tiles) > len(actors):
            self.tiles.pop().deleteLater()
        for tile, actor in zip(self.tiles, actors, strict=True):
            tile.show_actor(actor)
        for name, text in status_rows(status).items():
            self._values[name].setText(text)
        faults = {"Late steps": status.late_steps, "Unsure readings": status.unsure_steps}
        for name, count in faults.items():
            style = f"color: {look.BAD}" * (count > _WORRYING_SHARE * status.steps)
            if style != self._values[name].styleSheet():
                self._values[name].setStyleSheet(style)
