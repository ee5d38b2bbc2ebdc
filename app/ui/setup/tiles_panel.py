"""A box of tiles: its grid, its kinds, and the views and readings that are made of them."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLabel, QTabWidget, QWidget

from app.live.messages import Seen
from app.setup import boxes, tiles
from app.setup.edits import replaced
from app.setup.grids import fitted_grid, pictures_in, strangers
from app.ui.picture import Picture
from app.ui.setup.box_panel import BoxPanel, small_picture, value_in_words
from app.ui.widgets import (
    STRETCH,
    Item,
    bare,
    button,
    card,
    choice,
    column,
    hint,
    label,
    menu_button,
    menu_text,
    remove_button,
    row,
    text_field,
    tick,
)
from app.wording import counted
from capture.crops import Pixels, Point, scale
from core.eyes import displayable
from core.pictures import unembedded
from core.profile.model import Box, Profile
from core.profile.tiles import MOST_KINDS, Tiles
from core.readings.places import PlaceReading, TrailReading

_SAMPLE_PX = 26
_MOST_SAMPLES = 3
_MOST_LEARNED_AT_ONCE = 12
_SURVEY_INTERVAL_S = 0.5
_SURVEY_SHARE = 0.05  # of the window's time, at most
_VIEW_FIELDS = "width", "height", "tiles_per_cell", "stack"
_MEASURES = {
    "count": "How many there are",
    "under": "Whether one is under the player",
    "beside": "How many are beside the player",
    "places": "How many the player has been on",
}


class TilesPanel(BoxPanel):
    def details(self) -> list[Item]:
        self._views: dict[str, Picture] = {}
        self._values: dict[str, QLabel] = {}
        self._unknown, self._survey_due_s = hint(""), 0.0
        pages = QTabWidget()
        for title, items in (
            ("Tiles", self._kinds_page()),
            ("Views", self._views_page()),
            ("Readings", self._readings_page()),
        ):
            pages.addTab(page := bare(column(*items, STRETCH)), title)
            page.setContentsMargins(0, 8, 0, 0)
        pages.setCurrentIndex(self.bench.tiles_page)
        pages.currentChanged.connect(partial(setattr, self.bench, "tiles_page"))
        return [pages]

    def show_live(self, seen: Seen) -> None:
        profile = self.bench.profile
        for name, picture in self._views.items():
            if name in seen.frames:
                picture.show_pixels(displayable(seen.frames[name], profile, name))
        for name, value in self._values.items():
            value.setText(value_in_words(profile, name, seen))
        if time.monotonic() >= self._survey_due_s and (game := self._game()) is not None:
            began_s, count = time.monotonic(), len(strangers(self._box, game))
            rest_s = (time.monotonic() - began_s) / _SURVEY_SHARE
            self._survey_due_s = began_s + max(rest_s, _SURVEY_INTERVAL_S)
            self._unknown.setText(
                f"{counted(count, 'picture')} of no kind {'is' if count == 1 else 'are'} showing. "
                "The agent sees those as Other."
                if count
                else "Every tile that is showing is of a known kind."
            )

    @property
    def _box(self) -> Box:
        return self.bench.profile.boxes[self.box]

    @property
    def _tiles(self) -> Tiles:
        return tiles.tiles_of(self.bench.profile, self.box)

    def _game(self) -> Pixels | None:
        picture, size = self.bench.picture, self.bench.profile.size
        return None if picture is None or size is None else scale(picture, size)

    def _editing(self, change: Callable[..., Profile], *arguments: object) -> Callable[..., None]:
        return lambda *more: self.bench.edit(lambda profile: change(profile, *arguments, *more))

    def _kinds_page(self) -> list[Item]:
        known = self._tiles
        players = {"": "None of them"} | {name: name for name in known.kinds}
        set_player = self._editing(tiles.with_player, self.box)
        player = choice(players, known.player or "", lambda kind: set_player(kind or None))
        player.setObjectName("player")
        return [
            self.form("boxes", self.box, "tiles"),
            button("Fit the grid to the game", self._fit),
            self._unknown,
            row(button("Learn them all", self._learn_all), button("Pick one", self._ask_for_tile)),
            *map(self._kind_row, known.kinds),
            hint("Give two kinds the same name to make them one."),
            row("The player is", player, grow=player),
        ]

    def _kind_row(self, kind: str) -> Item:
        samples = []
        for text in self._tiles.kinds[kind][:_MOST_SAMPLES]:
            samples.append(sample := small_picture(_SAMPLE_PX))
            sample.setFixedWidth(_SAMPLE_PX)
            sample.show_pixels(unembedded(text))
        rename = self._editing(tiles.rename_kind, self.box, kind)
        name = text_field(kind, lambda typed: rename(typed.strip()))
        remove = self._editing(tiles.without_kind, self.box, kind)
        return row(*samples, name, remove_button(lambda: remove()), grow=name)

    def _fit(self) -> None:
        if (game := self._game()) is not None:
            fitted = fitted_grid(self._box.rect, game)
            assert fitted.tiles
            grid = self._tiles.changed(columns=fitted.tiles.columns, rows=fitted.tiles.rows)
            box = self._box.changed(**fitted.rect._asdict(), tiles=grid)
            self.bench.edit(lambda profile: replaced(profile, ["boxes", self.box], box))

    def _learn_all(self) -> None:
        def learn(profile: Profile) -> Profile:
            # One at a time, since each new kind may take in other pictures too.
            for _ in range(min(_MOST_LEARNED_AT_ONCE, MOST_KINDS - len(self._tiles.kinds))):
                if game is not None and (unknown := strangers(profile.boxes[self.box], game)):
                    profile = tiles.with_kind(profile, self.box, unknown[0])
            return profile

        game = self._game()
        self.bench.edit(learn)

    def _ask_for_tile(self) -> None:
        self.ask_for_place("Click a tile in the picture.", lambda _, at: self._learn_at(at))

    def _learn_at(self, at: Point) -> None:
        box, known, game = self._box, self._tiles, self._game()
        if game is not None:
            x, y = box.rect.nearest(at)
            place = (y - box.y) * known.rows // box.height, (x - box.x) * known.columns // box.width
            self._editing(tiles.with_kind, self.box)(pictures_in(box, game)[place])

    def _views_page(self) -> list[Item]:
        add = self._editing(tiles.with_cell_view, self.box)
        views = [name for name, view in self.bench.profile.views.items() if view.box == self.box]
        return [
            hint("A small view round the player and a coarse one that sees far learn fastest."),
            button("Add a cell view", lambda: add()),
            *map(self._view_card, views),
        ]

    def _view_card(self, name: str) -> QWidget:
        view, known = self.bench.profile.views[name], self._tiles
        self._views[name] = small_picture(100)
        fields = self.form(
            "views", name, only=[*_VIEW_FIELDS, *["centred", "trail"] * bool(known.player)]
        )
        ticks = [
            tick(menu_text(kind), kind in view.tiles, self._editing(tiles.with_shown, name, kind))
            for kind in known.names
        ]
        pairs = [row(*ticks[first : first + 2]) for first in range(0, len(ticks), 2)]
        return card(column(self._heading(name), self._views[name], fields, *pairs))

    def _readings_page(self) -> list[Item]:
        profile, known = self.bench.profile, self._tiles
        first = next((kind for kind in known.kinds if kind != known.player), known.names[0])
        offers = {
            words: partial(self._editing(tiles.with_reading, self.box, first, measure))
            for measure, words in _MEASURES.items()
            if known.player or measure == "count"
        }
        readings = profile.readings.items()
        return [
            hint("Rewards and situations can use these like any other reading."),
            menu_button("Add a reading", offers),
            *(
                self._reading_card(name, reading)
                for name, reading in readings
                if reading.box == self.box and isinstance(reading, PlaceReading)
            ),
        ]

    def _reading_card(self, name: str, reading: PlaceReading) -> QWidget:
        kinds = {kind: kind for kind in self._tiles.names}
        options = {"": "Any tile"} | kinds if isinstance(reading, TrailReading) else kinds
        set_tile = self.setter("readings", name, "tile")
        tile = choice(options, reading.tile or "", lambda kind: set_tile(kind or None))
        self._values[name] = label()
        form = self.form("readings", name)
        form.addRow("Tile", tile)
        form.addRow("Now", self._values[name])
        return card(column(self._heading(name), form))

    def _heading(self, name: str) -> Item:
        rename, remove = (
            self._editing(boxes.rename_box, name),
            self._editing(tiles.without_part, name),
        )
        field = text_field(name, lambda typed: rename(typed.strip()))
        return row(field, remove_button(lambda: remove()), grow=field)
