"""Boxes that work with colours picked from the game: a view, and a palette reading."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from app.live.messages import Seen
from app.ui.form import NumberBox
from app.ui.setup.box_panel import BoxPanel, ReadingPanel, small_picture
from app.ui.widgets import Item, button, hint, row, text_field
from core.colours import MOST_COLOURS, rgb_of
from core.eyes import displayable
from core.readings.palette import PaletteReading


class ViewPanel(BoxPanel):
    def details(self) -> list[Item]:
        self._live = small_picture(100)
        view, path = self.bench.profile.views[self.part], ("views", self.part, "palette")
        swatches: list[Item] = [
            row(*_swatch(colour, partial(self.put, [*path, index])), self.remover(*path, index))
            for index, colour in enumerate(view.palette)
        ]
        if view.palette:
            tolerance = self.form("views", self.part, only=["tolerance"])
            swatches = [hint("It sees only these colours."), *swatches, tolerance]
        words = "Add a colour" if view.palette else "See only certain colours"
        add = _adder(self, words, len(view.palette), partial(self.add, path))
        following = self.following("wraps", "The game wraps round its edges")
        box, left_out = self.bench.profile.boxes[self.box], tuple[str, ...]()
        left_out += ("tolerance", "colours", "moving_only") if view.palette else ("tolerance",)
        left_out += ("tiles_per_cell", "centred", *["trail", "place_px"] * (not box.follows))
        fields = self.form(
            *path[:2], only=[f for f in type(view).model_fields if f not in left_out]
        )
        return [self._live, fields, *swatches, add, *following]

    def show_live(self, seen: Seen) -> None:
        if self.part in seen.frames:
            self._live.show_pixels(
                displayable(seen.frames[self.part], self.bench.profile, self.part)
            )


class PalettePanel(ReadingPanel):
    def teaching(self) -> list[Item]:
        reading, path = self.bench.profile.readings[self.part], ("readings", self.part, "swatches")
        assert isinstance(reading, PaletteReading)
        swatches: list[Item] = [
            row(
                *_swatch(swatch.colour, partial(self.put, [*path, index, "colour"])),
                "reads",
                NumberBox(swatch.value, self.setter(*path, index, "value")),
                self.remover(*path, index),
            )
            for index, swatch in enumerate(reading.swatches)
        ]
        count = len(reading.swatches)
        return [
            *swatches,
            _adder(self, "Add a colour", count, lambda c: self.add(path, {"colour": c})),
        ]


def _adder(panel: BoxPanel, words: str, count: int, take: Callable[[str], object]) -> QWidget:
    made = button(words, partial(panel.ask_for_colour, take))
    made.setEnabled(count < MOST_COLOURS)
    return made


def _swatch(colour: str, on_change: Callable[[str], object]) -> tuple[QWidget, QWidget]:
    sample = small_picture(22)
    sample.setFixedWidth(22)
    sample.show_pixels(rgb_of(colour).reshape(1, 1, 3))
    return sample, text_field(colour, on_change)
