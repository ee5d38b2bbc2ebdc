"""The base of the panels on the right of Set up."""

from collections.abc import Callable

from PySide6.QtWidgets import QBoxLayout, QWidget

from app.live.messages import Seen
from app.ui.setup.bench import Bench
from app.ui.widgets import STRETCH, Item, column, label
from core.profile.model import Profile


class Panel(QWidget):
    """Built anew when the profile changes, except by its own fields, which keep the focus."""

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self.bench = bench
        self.editing_in_place = False

    def lay_out(self, title: str, *items: Item) -> QBoxLayout:
        layout = column(label(title, "heading"), *items, STRETCH)
        layout.setContentsMargins(4, 0, 0, 0)
        self.setLayout(layout)
        return layout

    def edit_in_place(self, change: Callable[[Profile], Profile]) -> None:
        self.editing_in_place = True
        self.bench.edit(change)
        self.editing_in_place = False

    def change_item(
        self, setting: str, index: int, *, in_place: bool = True, **values: object
    ) -> None:
        """Change fields of one of the profile's actions, rewards or macro steps."""

        def change(profile: Profile) -> Profile:
            items = list(getattr(profile, setting))
            items[index] = vars(items[index]) | values
            return profile.changed(**{setting: items})

        (self.edit_in_place if in_place else self.bench.edit)(change)

    def replace_item(self, setting: str, index: int, *replacements: object) -> None:
        items = getattr(self.bench.profile, setting)
        self.bench.set(setting, (*items[:index], *replacements, *items[index + 1 :]))

    def show_live(self, seen: Seen) -> None:
        """Called at each step of the game."""

    def leave(self) -> None:
        """Called before the panel is taken away."""
