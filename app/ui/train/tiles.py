"""A live tile for each actor, and the run's health below them."""

from PySide6.QtWidgets import QFormLayout, QLabel, QWidget

from app.ui import look
from app.ui.picture import Picture
from app.ui.widgets import STRETCH, bare, card, column, label, row, scrolling, tint
from app.wording import figure, status_rows
from core.pictures import decode
from core.run.metrics import ACTIVE, ActorRow, Limit, Status, Trouble

_WIDTH_PX = 236
_WORRYING_SHARE = 0.1
_TROUBLES: dict[Trouble, str] = {
    "stuck": "Stuck out of play",
    "unsure": "Unsure readings",
    "late": "Late steps",
}
_LIMITS: dict[Limit, str] = {
    "": "",
    "game": "The game sets the pace.",
    "reading": "Reading the boxes sets the pace. Smaller ones are faster.",
    "learner": "The learner sets the pace. A smaller view is faster.",
}


class GamePicture(Picture):
    """Of one actor."""

    def __init__(self) -> None:
        super().__init__("No picture yet")
        self._shown = b""

    def show_actor(self, actor: ActorRow) -> None:
        if actor.picture != self._shown:
            self._shown = actor.picture
            self.show_pixels(decode(actor.picture) if actor.picture else None)


class Tile(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.picture, self._doing = GamePicture(), label(style="hint")
        self._name, self.health = label(), label()
        self.picture.setMinimumHeight(84)
        self.picture.setMaximumHeight(200)
        self._doing.setMinimumWidth(1)
        words = row(self._name, STRETCH, self.health)
        layout = column(self.picture, words, self._doing, grow=self.picture)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(1)
        self.setLayout(layout)

    def show_actor(self, actor: ActorRow, status: Status) -> None:
        self.picture.show_actor(actor)
        self._name.setText(f"Actor {actor.actor + 1}")
        self._doing.setText(actor.away or f"Score {figure(actor.score)} · {actor.action}")
        words, colour = "", ""
        if actor.away and status.state in (*ACTIVE, "waiting"):
            words, colour = "● Waiting", look.WARNING
        elif status.state in ACTIVE and actor.actor < len(status.actor_rates):
            trouble, rate = status.actor_troubles[actor.actor], status.actor_rates[actor.actor]
            words = f"● {_TROUBLES.get(trouble) or f'{rate:,.0f} steps/s'}"
            colour = look.BAD if trouble else look.GOOD if rate else look.MUTED
        self.health.setText(words)
        tint(self.health, colour)


class Actors(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.tiles: list[Tile] = []
        self._vacancy = Picture("Its games appear here while it trains.")
        self._vacancy.setFixedHeight(160)
        self._column = column(self._vacancy)
        self._column.addStretch()
        scroll = scrolling()
        scroll.setWidget(bare(self._column))
        self.limit, health = label(wrap=True), QFormLayout()
        health.setVerticalSpacing(1)
        health.addRow(self.limit)
        self._values: dict[str, QLabel] = {name: label() for name in status_rows(Status())}
        for name, value in self._values.items():
            value.setMinimumWidth(1)
            health.addRow(label(name, "hint"), value)
        layout = column(scroll, card(health), grow=scroll)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        self.setFixedWidth(_WIDTH_PX)

    def show_run(self, status: Status, actors: list[ActorRow]) -> None:
        while len(self.tiles) < len(actors):
            self.tiles.append(Tile())
            self._column.insertWidget(len(self.tiles) - 1, self.tiles[-1], 1)
        while len(self.tiles) > len(actors):
            self.tiles.pop().deleteLater()
        self._vacancy.setVisible(not actors)
        for tile, actor in zip(self.tiles, actors, strict=True):
            tile.show_actor(actor, status)
        self.limit.setText(_LIMITS[status.limit] * (status.state in ACTIVE))
        self.limit.setVisible(bool(self.limit.text()))
        for name, text in status_rows(status).items():
            self._values[name].setText(text)
        faults = {"Late steps": status.late_steps, "Unsure readings": status.unsure_steps}
        for name, count in faults.items():
            tint(self._values[name], look.BAD * (count > _WORRYING_SHARE * status.steps))
