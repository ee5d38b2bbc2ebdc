"""The selected box: its role, what it shows now, and its settings."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFormLayout

from app.live.messages import Inspected, Seen
from app.setup import boxes, edits, uses
from app.setup.boxes import Role, leaders_for
from app.setup.following import follow
from app.ui.picture import Picture
from app.ui.setup.meter import Meter
from app.ui.setup.panel import Desk, Panel
from app.ui.widgets import (
    Banner,
    Item,
    bare,
    button,
    card,
    choice,
    column,
    hint,
    label,
    text_field,
    tick,
)
from capture.crops import Pixels, Point, Rect, union
from core.colours import colour_name
from core.profile.model import Profile
from core.readings.picture import PictureReading
from core.readings.reading import Question

_PICTURE_WIDTH_PX = 320
_SHORTEST_PICTURE_PX = 64
_TALLEST_PICTURE_PX = 180
_ABOUT = {
    Role.VIEW: "The agent sees only this small picture. Check that you could play from it.",
    Role.SCORE: "The game's own score. Box the digits alone, with room for them to grow.",
    Role.GAME_OVER: "A game ends when the box looks as it did when you drew it. If that screen "
    "varies, show it some more examples.",
    Role.NUMBER: "A number, such as lives or coins, for a rule to use.",
    Role.COLOUR: "How much of the box has one colour, or where that colour is.",
    Role.PALETTE: "Which of several colours shows, such as a hit's judgement. Give each a value. "
    "Freeze the picture to pick one that shows only briefly.",
    Role.BAR: "How full a bar is, such as health. Box the whole of its length.",
    Role.PICTURE: "Draw the box tightly round a sprite or an icon. To count it or to find it, "
    "choose a measure, then make the box larger.",
    Role.TEXT: "Whether some words show in the box.",
    Role.MOTION: "How many pixels have just changed. It is 0 when the box stands still.",
    Role.SCREEN: "How much the box looks like a screen that you show it, such as a menu.",
    Role.TILES: "A map made of tiles, each told apart by its picture. Box the whole map.",
    Role.TRAIL: "Counts the places where the player has been. Each is as large as this box.",
}


def value_in_words(profile: Profile, name: str, seen: Seen | None) -> str:
    if seen is None or name not in seen.readings or name not in profile.readings:
        return ""
    value = seen.readings[name]
    return "unsure" if value is None else profile.readings[name].show(value)


def small_picture(height: int) -> Picture:
    picture = Picture()
    picture.setFixedHeight(height)
    return picture


class BoxPanel(Panel):
    def __init__(self, desk: Desk, box: str) -> None:
        super().__init__(desk)
        self.box = box
        self.part, _ = boxes.part_in(self.bench.profile, box) or (box, None)
        role = boxes.role_of(self.bench.profile, box)
        roles = choice({role: role for role in Role}, role or "", self._change_role)
        roles.setObjectName("role")
        basics = QFormLayout()
        basics.addRow("Name", text_field(box, self._rename))
        basics.addRow("Role", roles)
        about = hint(_ABOUT[role] if role else "Give this box a role.")
        delete = button(
            "Delete this box", lambda: self.bench.edit(lambda p: boxes.remove_box(p, box))
        )
        layout = self.lay_out("Box", basics, about, *self.details())
        if topics := uses.topics_using(self.bench.profile, self.part):
            layout.addWidget(hint(f"Deleting it takes its rules out of: {', '.join(topics)}."))
        layout.addWidget(delete)

    def details(self) -> list[Item]:
        return []

    def ask_for_colour(self, take: Callable[[str], object]) -> None:
        self.ask_for_place(
            "Click the colour in the picture.",
            lambda _, at: take(colour_name(self.preview.colour_at(at))),
        )

    def _rename(self, name: str) -> None:
        name = name.strip()
        self.bench.edit_box(lambda profile: (boxes.rename_box(profile, self.box, name), name))

    def _change_role(self, role: str) -> None:
        if role == boxes.role_of(self.bench.profile, self.box):
            return
        if (picture := self.bench.picture) is None:
            self.bench.refused.emit("A box can change its role only while the game is showing.")
        else:
            self.bench.edit_box(lambda p: boxes.change_role(p, self.box, Role(role), picture))

    def following(self, option: str, words: str) -> list[Item]:
        profile = self.bench.profile
        box, leaders = profile.boxes[self.box], leaders_for(profile, self.box)
        if not leaders and not box.follows:
            return []
        options = {"": "Stays where it is"} | {name: f"Moves with {name}" for name in leaders}
        items: list[Item] = [choice(options, box.follows or "", self._follow)]
        if box.follows:
            setter = self.setter("boxes", self.box, option)
            items.append(tick(words, getattr(box, option), setter))
        return items

    def _follow(self, leader: str) -> None:
        if (picture := self.bench.picture) is not None:
            self.bench.edit(lambda p: follow(p, self.box, leader or None, picture))


class ReadingPanel(BoxPanel):
    def details(self) -> list[Item]:
        profile = self.bench.profile
        self.crop: Pixels | None = None
        box = profile.boxes[self.box]
        height = min(_PICTURE_WIDTH_PX * box.height // box.width, box.height, _TALLEST_PICTURE_PX)
        self._understood = small_picture(max(height, _SHORTEST_PICTURE_PX))
        self._value, self._warning = label(style="figure"), Banner()
        self._meter = Meter(edits.threshold_of(profile, self.part))
        self._meter.setHidden(not profile.readings[self.part].is_share)
        self.question: Question | None = None
        self._asking = column()
        live: list[Item] = [
            self._understood,
            self._value,
            self._meter,
            self._warning,
            bare(self._asking),
        ]
        following = self.following("beneath", "Read what lies under it")
        return [*live, *self.teaching(), self.form("readings", self.part), *following]

    def teaching(self) -> list[Item]:
        """Ways of showing the reading what to look for."""
        return []

    def show_live(self, seen: Seen) -> None:
        self._value.setText(value_in_words(self.bench.profile, self.part, seen))
        self._meter.show_value(seen.readings.get(self.part) or 0)

    def show_inspection(self, inspected: Inspected) -> None:
        if inspected.reading != self.part:
            return
        self.crop, inspection = inspected.crop, inspected.inspection
        self._meter.setVisible(self.bench.profile.readings[self.part].is_share)
        self._understood.show_pixels(inspection.picture)
        self._warning.say(inspection.warning)
        if inspection.question and not self.question:  # it stays, though the game moves on
            self.question = question = inspection.question
            answers = [
                button(words.replace("&", "&&"), partial(self._answer, **settings))
                for words, settings in question.answers.items()
            ]
            self._asking.addWidget(card(column(label(question.text, wrap=True), *answers)))

    def retake(self) -> None:
        if (picture := self.bench.picture) is not None:
            self.bench.edit(lambda profile: boxes.retake_picture(profile, self.box, picture))

    def _answer(self, **settings: object) -> None:
        self.put(
            ["readings", self.part], self.bench.profile.readings[self.part].changed(**settings)
        )


class ColourPanel(ReadingPanel):
    def teaching(self) -> list[Item]:
        take = partial(self.put, ["readings", self.part, "colour"])
        return [button("Pick a colour from the game", partial(self.ask_for_colour, take))]


class PicturePanel(ReadingPanel):
    @property
    def _reading(self) -> PictureReading:
        reading = self.bench.profile.readings[self.part]
        assert isinstance(reading, PictureReading)
        return reading

    def teaching(self) -> list[Item]:
        wanted = small_picture(48)
        wanted.show_pixels(self._reading.pixels())
        return ["Looking for", wanted, button("Take the picture again", self.retake)]

    def retake(self) -> None:
        if self._reading.measure == "match":
            super().retake()
        else:
            self.ask_for_drag("Drag tightly round what it is to look for.", self._look_for)

    def _look_for(self, corner: Point, opposite: Point) -> None:
        rect, picture = union([Rect(*corner, 1, 1), Rect(*opposite, 1, 1)]), self.bench.picture
        assert picture is not None
        self.bench.edit(lambda profile: boxes.look_for(profile, self.part, rect, picture))
