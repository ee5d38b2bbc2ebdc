"""Situations: conditions, in order, that choose which network plays."""

from PySide6.QtWidgets import QWidget

from app.live.messages import Seen
from app.setup.edits import with_situation
from app.ui.setup.panel import Desk, Panel
from app.ui.widgets import button, card, column, hint, label, row, text_field
from core.profile.rules import MOST_SITUATIONS


class SituationsPanel(Panel):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        profile = self.bench.profile
        add = button("Add a situation", lambda: self.bench.edit(with_situation))
        add.setEnabled(bool(profile.readings) and len(profile.situations) < MOST_SITUATIONS)
        self._now = label(style="figure")
        self._now.setHidden(not profile.situations)
        self.lay_out(
            "Situations",
            hint(
                "Where a game asks for quite different play, such as before and after the exit is "
                "found, each situation gets a network of its own. The first that holds counts, "
                "and one more network plays while none does. Adding one makes A3C the algorithm."
            ),
            add,
            self._now,
            *map(self._card, range(len(profile.situations))),
        )

    def show_live(self, seen: Seen) -> None:
        self._now.setText(f"Now: {seen.situation or 'none of them'}")

    def _card(self, index: int) -> QWidget:
        path = "situations", index
        name = text_field(self.bench.profile.situations[index].name, self.setter(*path, "name"))
        top = row(name, self.raiser("Test this earlier", *path), self.remover(*path), grow=name)
        return card(column(top, self.condition(*path, "when")))
