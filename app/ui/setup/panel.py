"""The base of the panels on the right of Set up."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QBoxLayout, QFormLayout, QWidget

from app.live.messages import Inspected, Seen
from app.setup import edits
from app.setup.edits import Path
from app.setup.recorder import is_drag
from app.ui.form import add_fields
from app.ui.setup.bench import Bench
from app.ui.setup.conditions import ConditionEditor
from app.ui.setup.hands import Hands
from app.ui.setup.preview import Preview
from app.ui.widgets import STRETCH, Banner, Item, column, label, remove_button, small_button, tick
from capture.crops import Point
from core.profile.model import Profile


class Desk(NamedTuple):
    """What every panel works with."""

    bench: Bench
    preview: Preview
    hands: Hands


class Panel(QWidget):
    """Built anew when the profile changes, except by its own fields, which keep the focus."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.bench, self.preview, self.hands = desk
        self.editing_in_place = False
        self.request = Banner()
        QShortcut(QKeySequence.StandardKey.Cancel, self, self._stop_asking)

    def lay_out(self, title: str, *items: Item) -> QBoxLayout:
        layout = column(label(title, "heading"), self.request, *items, STRETCH)
        layout.setContentsMargins(4, 0, 4, 0)
        self.setLayout(layout)
        return layout

    def edit_in_place(self, change: Callable[[Profile], Profile]) -> None:
        self.editing_in_place = True
        self.bench.edit(change)
        self.editing_in_place = False

    def setter(self, *path: str | int) -> Callable[[object], None]:
        """For a field that shows the setting at `path`."""
        return lambda value: self.edit_in_place(lambda p: edits.replaced(p, path, value))

    def put(self, path: Path, value: object) -> None:
        self.bench.edit(lambda profile: edits.replaced(profile, path, value))

    def add(self, path: Path, *items: object) -> None:
        picture = self.bench.picture
        self.bench.edit(lambda profile: edits.appended(edits.sized(profile, picture), path, *items))

    def remover(self, *path: str | int) -> QWidget:
        return remove_button(lambda: self.bench.edit(lambda p: edits.removed(p, path)))

    def raiser(self, words: str, *path: str | int) -> QWidget:
        made = small_button(
            "↑", words, lambda: self.bench.edit(lambda p: edits.moved_earlier(p, path))
        )
        made.setEnabled(path[-1] != 0)
        return made

    def form(
        self, *path: str | int, only: Iterable[str] | None = None, into: QFormLayout | None = None
    ) -> QFormLayout:
        form, settings = into or QFormLayout(), edits.at(self.bench.profile, path)
        add_fields(form, settings, lambda name, value: self.setter(*path, name)(value), only)
        return form

    def condition(self, *path: str | int) -> QWidget:
        return ConditionEditor(
            self.bench.profile, edits.at(self.bench.profile, path), self.setter(*path)
        )

    def only_if(self, *path: str | int) -> list[Item]:
        """Rows for the optional condition of the reward or macro step at `path`."""
        profile, path = self.bench.profile, (*path, "only_if")
        is_set = edits.at(profile, path) is not None
        switch = tick(
            "only if",
            is_set,
            lambda on: self.put(path, edits.newest_check(profile) if on else None),
        )
        switch.setEnabled(bool(profile.readings))
        return [switch, self.condition(*path)] if is_set else [switch]

    def ask_for_place(self, request: str, take: Callable[[Point, Point], object]) -> None:
        """`take` gets the start and the end of the user's next drag or click on the picture."""

        def placed(start: Point, end: Point) -> None:
            self._stop_asking()
            take(start, end)

        self.preview.placing = placed
        self.request.say(f"{request} Escape cancels.")

    def ask_for_drag(self, request: str, take: Callable[[Point, Point], object]) -> None:
        def placed(start: Point, end: Point) -> None:
            if is_drag(start, end):
                take(start, end)
            else:
                self.ask_for_drag(request, take)

        self.ask_for_place(request, placed)

    def _stop_asking(self) -> None:
        if self.preview.placing:
            self.preview.placing = None
            self.request.say("")

    def places(self) -> list[Point]:
        """Points to mark on the picture while this panel shows."""
        return []

    def show_live(self, seen: Seen) -> None:
        """Called at each step of the game."""

    def show_inspection(self, inspected: Inspected) -> None:
        """Called a few times a second, for the selected box's reading."""

    def leave(self) -> None:
        """Called before the panel is taken away."""
        self.preview.placing = None
