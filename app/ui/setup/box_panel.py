"""The selected box: its role, what it shows now, and its settings."""

from collections.abc import Callable

from PySide6.QtWidgets import QFormLayout

from app.live.messages import Seen
from app.setup import boxes
from app.setup.boxes import Role
from app.ui.form import settings_form
from app.ui.picture import Picture
from app.ui.setup.bench import Bench
from app.ui.setup.panel import Panel
from app.ui.setup.preview import Preview
from app.ui.widgets import Item, button, choice, hint, label, text_field, toggle
from capture.crops import Pixels
from core.profile.model import Profile
from core.readings.colour import ColourReading
from core.readings.picture import PictureReading
from core.senses import displayable

_ABOUT = {
    Role.VIEW: "The agent sees only this small picture. Check that you could play from it.",
    Role.SCORE: "The game's own score. Box the digits alone, with room for them to grow.",
    Role.GAME_OVER: "A game ends when the box matches the picture below. Take the picture while "
    "the game-over screen shows, on a part that is always the same.",
    Role.NUMBER: "A number, such as lives or coins, for a rule to use.",
    Role.COLOUR: "The share of the box that has one colour, such as a health bar.",
    Role.PICTURE: "How well the box matches the picture below, for a rule to use.",
}


def value_in_words(profile: Profile, name: str, seen: Seen | None) -> str:
    if seen is None or name not in seen.readings or name not in profile.readings:
        return ""
    value = seen.readings[name]
    return "unsure" if value is None else profile.readings[name].show(value)


class BoxPanel(Panel):
    def __init__(self, bench: Bench, box: str, preview: Preview) -> None:
        super().__init__(bench)
        self._box, self._preview = box, preview
        role = boxes.role_of(bench.profile, box)
        self._part, settings = boxes.part_in(bench.profile, box) or (box, None)
        self._live = _small_picture()
        self._value = label(style="figure")

        name = text_field(box, self._rename)
        roles = choice({role: role for role in Role}, role or "", self._change_role)
        roles.setObjectName("role")
        basics = QFormLayout()
        basics.addRow("Name", name)
        basics.addRow("Role", roles)
        items: list[Item] = [basics, hint(_ABOUT[role] if role else "Give this box a role.")]
        items += [self._live] if role is Role.VIEW else [self._live, self._value]
        if settings:
            items.append(settings_form(settings, self._change_setting))
        if isinstance(settings, ColourReading):
            items.append(toggle("Pick a colour from the game", self._pick_colour))
            preview.colour_picked.connect(self._take_colour)
        if isinstance(settings, PictureReading):
            wanted = _small_picture()
            wanted.show_pixels(settings.pixels())
            items += ["Looking for", wanted, button("Take the picture again", self._retake)]
        delete = button("Delete this box", lambda: bench.edit(lambda p: boxes.remove_box(p, box)))
        self.lay_out("Box", *items).addWidget(delete)

    def show_live(self, seen: Seen) -> None:
        profile, picture = self.bench.profile, self.bench.picture
        if self._part in seen.frames:
            self._live.show_pixels(displayable(seen.frames[self._part]))
        elif picture is not None and self._part not in profile.views:
            self._live.show_pixels(boxes.pixels_in(profile, self._box, picture))
        self._value.setText(value_in_words(profile, self._part, seen))

    def leave(self) -> None:
        self._pick_colour(False)

    def _rename(self, name: str) -> None:
        name = name.strip()
        self.bench.edit_box(lambda profile: (boxes.rename_box(profile, self._box, name), name))

    def _change_role(self, role: str) -> None:
        picture = self.bench.picture
        if picture is not None and role != boxes.role_of(self.bench.profile, self._box):
            self.bench.edit_box(lambda p: boxes.change_role(p, self._box, Role(role), picture))

    def _retake(self) -> None:
        if (picture := self.bench.picture) is not None:
            self.bench.edit(lambda profile: boxes.retake_picture(profile, self._box, picture))

    def _pick_colour(self, picking: bool) -> None:
        self._preview.picking_colour = picking

    def _take_colour(self, colour: Pixels) -> None:
        self.bench.edit(self._setting_change("colour", boxes.colour_name(colour)))

    def _change_setting(self, setting: str, value: object) -> None:
        self.edit_in_place(self._setting_change(setting, value))

    def _setting_change(self, setting: str, value: object) -> Callable[[Profile], Profile]:
        def change(profile: Profile) -> Profile:
            found = boxes.part_in(profile, self._box)
            assert found
            name, part = found
            return boxes.with_part(profile, name, type(part)(**dict(part) | {setting: value}))

        return change


def _small_picture() -> Picture:
    picture = Picture()
    picture.setFixedHeight(100)
    return picture
