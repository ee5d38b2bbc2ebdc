"""Edits to a profile's boxes. In the app each box has one role, which shares its name."""

import itertools
import re
from enum import StrEnum
from typing import Any

import numpy as np

from app.setup import uses
from app.setup.dragging import MOVE, dragged
from app.setup.edits import (
    GOOD_MATCH,
    likely_check,
    replaced,
    rewritten,
    sized,
    throughout,
    with_screen,
)
from app.setup.grids import fitted_grid, resized_grid
from capture.crops import Pixels, Point, Rect, scale, size_of
from capture.errors import BadInput
from core.colours import colour_name
from core.following import ColourFinder, Follower
from core.pictures import embedded
from core.profile.model import Box, Profile
from core.profile.rules import ChangeReward, Group, Reward
from core.profile.views import View
from core.readings import AnyReading
from core.readings.colour import BarReading, ColourReading, OfOneColour
from core.readings.motion import MotionReading
from core.readings.number import NumberReading
from core.readings.palette import PaletteReading
from core.readings.picture import PictureReading
from core.readings.places import TrailReading
from core.readings.screen import ScreenReading
from core.readings.text import TextReading


class Role(StrEnum):
    VIEW = "View"
    SCORE = "Score"
    GAME_OVER = "Game over"
    NUMBER = "Number"
    COLOUR = "Colour"
    PALETTE = "Palette"
    BAR = "Bar"
    PICTURE = "Picture"
    TEXT = "Text"
    MOTION = "Motion"
    SCREEN = "Screen"
    TILES = "Tiles"
    TRAIL = "Trail"


def part_in(profile: Profile, box: str) -> tuple[str, View | AnyReading] | None:
    """The name and settings of the view or reading that uses this box."""
    parts = (*profile.views.items(), *profile.readings.items())
    return next(((name, part) for name, part in parts if part.box == box), None)


def ends_the_game(profile: Profile, box: str) -> bool:
    readings = profile.game_over.readings() if profile.game_over else ()
    return any(profile.readings[name].box == box for name in readings)


def role_of(profile: Profile, box: str) -> Role | None:
    if profile.boxes[box].tiles:
        return Role.TILES
    match part_in(profile, box):
        case (_, View()):
            return Role.VIEW
        case (name, _) if name == profile.score:
            return Role.SCORE
        case (_, ScreenReading()) if ends_the_game(profile, box):
            return Role.GAME_OVER
        case (_, reading):
            return Role(reading.kind.capitalize())
    return None


def next_role(profile: Profile) -> Role:
    """What a box drawn now is most likely meant for."""
    if not profile.views:
        return Role.VIEW
    if profile.score is None:
        return Role.SCORE
    return Role.PICTURE if profile.game_over else Role.GAME_OVER


def add_box(profile: Profile, rect: Rect, role: Role, picture: Pixels) -> tuple[Profile, str]:
    """`picture` is the whole game, as the user saw it while drawing."""
    profile, name = sized(profile, picture), unused_name(profile, role)
    profile = profile.changed(boxes=profile.boxes | {name: Box.of(rect)})
    return _with_role(profile, name, role, picture), name


def change_role(profile: Profile, box: str, role: Role, picture: Pixels) -> tuple[Profile, str]:
    """Its rules stay wherever the new role can serve them, and so does what it was taught."""
    if profile.variants:

        def change(one: Profile) -> Profile:
            return change_role(one, box, role, picture)[0] if box in one.boxes else one

        _, name = change_role(profile.variant(None), box, role, picture)
        return throughout(profile, change), name
    old_role = role_of(profile, box)
    is_reading = not {old_role, role} & {Role.VIEW, Role.TILES, Role.TRAIL}
    match part_in(profile, box):
        case (name, _) if is_reading:
            new = _new_part(box, role, profile.boxes[box].rect, pixels_in(profile, box, picture))
            assert not isinstance(new, View)
            profile = _without_job(profile, name, old_role, role)
            profile = _with_job(_with_other_reading(profile, name, new), name, role)
        case _:
            unused, bare = (
                remove_box(profile, box),
                profile.boxes[box].changed(follows=None, tiles=None),
            )
            kept = {
                n: unused.boxes.get(n, bare) for n in profile.boxes if n in (box, *unused.boxes)
            }
            profile = _with_role(unused.changed(boxes=kept), box, role, picture)
    is_named_for_role = re.fullmatch(rf"{old_role}( \d+)?", box)
    if not is_named_for_role or (old_role is Role.GAME_OVER and ends_the_game(profile, box)):
        return profile, box
    name = unused_name(profile, role)
    return rename_box(profile, box, name), name


def remove_box(profile: Profile, box: str) -> Profile:
    """Whatever depends on it goes too."""
    if profile.variants:
        return throughout(profile, lambda one: remove_box(one, box))
    parts = (*profile.views.items(), *profile.readings.items())
    profile = without_parts(profile, *(name for name, part in parts if part.box == box), of=box)
    return profile.changed(
        boxes={name: kept for name, kept in profile.boxes.items() if name != box}
    )


def without_parts(profile: Profile, *names: str, of: str | None = None) -> Profile:
    """Views and readings, with whatever depends on them. Given a box, only those of that box."""

    def goes(name: str, part: View | AnyReading) -> bool:
        return name in names and of in (None, part.box)

    for name, reading in profile.readings.items():
        if goes(name, reading):
            profile = uses.without_uses(_unfollowed(profile, name), name)
    return profile.changed(
        views={name: view for name, view in profile.views.items() if not goes(name, view)},
        readings={name: r for name, r in profile.readings.items() if not goes(name, r)},
    )


def move_box(profile: Profile, box: str, rect: Rect, picture: Pixels) -> Profile:
    if profile.boxes[box].tiles and profile.size:
        return replaced(
            profile, ["boxes", box], resized_grid(profile.boxes[box], rect, profile.size)
        )
    before = profile.boxes[box].rect
    moved = replaced(profile, ["boxes", box], profile.boxes[box].changed(**rect._asdict()))
    match part_in(profile, box):
        case (_, ScreenReading() as screen) if screen.other or len(screen.showing) > 1:
            raise BadInput(
                f"The examples of “{box}” fit only where it is. Forget them first, then move it."
            )
        case (_, PictureReading(measure="match") | ScreenReading() as reading):
            if (reading.reader()(pixels_in(profile, box, picture)) or 0) < GOOD_MATCH:
                raise BadInput(
                    f"Moving “{box}” takes its picture again, and that picture is not showing now. "
                    "Move it while it shows, or draw a new box."
                )
            return retake_picture(moved, box, picture)
        case (name, View() as view) if _size(view) == _size(View.fitted(box, before)):
            width, height = _size(View.fitted(box, rect))
            return with_part(moved, name, view.changed(width=width, height=height))
    return moved


def retake_picture(profile: Profile, box: str, picture: Pixels) -> Profile:
    """From the whole of the box."""
    pixels = pixels_in(profile, box, picture)
    match part_in(profile, box):
        case (name, ScreenReading()):
            return with_screen(profile, name, ScreenReading.of(box, pixels))
        case (name, PictureReading() as old):
            new = old.changed(picture=embedded(pixels), origin=profile.boxes[box].rect[:2])
            return with_part(profile, name, new)
    return profile


def look_for(profile: Profile, reading: str, rect: Rect, picture: Pixels) -> Profile:
    """Another picture for a reading that searches its box. What follows it stays where it is."""
    followers = {name: box for name, box in profile.boxes.items() if box.follows == reading}
    placed = {
        name: box.changed(**box.rect.moved(*offset_of(profile, box, picture))._asdict())
        for name, box in followers.items()
    }
    pixels = embedded(_pixels_at(profile, rect, picture))
    new = profile.readings[reading].changed(picture=pixels, origin=rect[:2])
    return with_part(profile.changed(boxes=profile.boxes | placed), reading, new)


def rename_box(profile: Profile, old: str, new: str) -> Profile:
    if new != old and new in _names(profile):
        where = "" if new in _names(profile.variant(None)) else ", in a variant"
        raise BadInput(f"There is already a box called “{new}”{where}.")
    if profile.variants:
        return throughout(profile, lambda one: rename_box(one, old, new))

    def rename(table: dict[str, Any]) -> dict[str, Any]:
        uses = (key for key in ("box", "reading", "score", "follows") if table.get(key) == old)
        return table | dict.fromkeys(uses, new)

    data = rewritten(profile.model_dump(), rename)
    for table in "boxes", "views", "readings":
        data[table] = {new if name == old else name: part for name, part in data[table].items()}
    return Profile(**data)


def with_part(profile: Profile, name: str, part: View | AnyReading) -> Profile:
    if isinstance(part, View):
        return profile.changed(views=profile.views | {name: part})
    return profile.changed(readings=profile.readings | {name: part})


def pixels_in(profile: Profile, box: str, picture: Pixels) -> Pixels:
    """From where the box has got to, at the size that it was drawn in."""
    assert profile.size
    placed = profile.boxes[box]
    dx, dy = offset_of(profile, placed, picture)
    return _pixels_at(
        profile, dragged(placed.rect, MOVE, dx=dx, dy=dy, within=profile.size), picture
    )


def _pixels_at(profile: Profile, rect: Rect, picture: Pixels) -> Pixels:
    return scale(rect.rescaled(profile.size, size_of(picture)).of(picture), rect.size)


def offset_of(profile: Profile, box: Box, picture: Pixels) -> Point:
    """How far it has moved with the picture that it follows."""
    if box.follows is None:
        return 0, 0
    assert profile.size
    follower = Follower(profile, box)
    follower.cut(follower.reach.of(scale(picture, profile.size)))
    return follower.offset


def leaders_for(profile: Profile, box: str) -> list[str]:
    """The readings that this box could follow."""
    return [
        name
        for name, reading in profile.readings.items()
        if isinstance(reading, PictureReading | ColourReading)
        and reading.measure not in ("match", "share")
        and reading.box != box
    ]


def anchored(profile: Profile, name: str, picture: Pixels) -> Profile:
    """A colour has no place of its own until a box first follows it."""
    is_followed = any(box.follows == name for box in profile.boxes.values())
    if is_followed or not isinstance(reading := profile.readings[name], ColourReading):
        return profile
    if (found := ColourFinder(reading).find(pixels_in(profile, reading.box, picture))) is None:
        raise BadInput(f"The colour of “{name}” is not showing. Freeze the picture while it does.")
    searched = profile.boxes[reading.box]
    return with_part(profile, name, reading.changed(origin=found.moved(searched.x, searched.y)[:2]))


def _with_role(profile: Profile, box: str, role: Role, picture: Pixels) -> Profile:
    """For a box that has none."""
    assert profile.size
    placed = profile.boxes[box]
    if role is Role.TILES:
        return replaced(
            profile, ["boxes", box], fitted_grid(placed.rect, scale(picture, profile.size))
        )
    if role is Role.TRAIL:
        if not (leaders := leaders_for(profile, box)):
            raise BadInput(
                "A trail needs to know where the player is. First add a Picture or a Colour box "
                "that searches for it."
            )
        profile = replaced(
            anchored(profile, leaders[0], picture), ["boxes", box, "follows"], leaders[0]
        )
    part = _new_part(box, role, placed.rect, pixels_in(profile, box, picture))
    return _with_job(with_part(profile, box, part), box, role)


def _with_job(profile: Profile, name: str, role: Role) -> Profile:
    """Two roles stand for a rule as well as a reading."""
    if role is Role.SCORE:
        is_paid = any(_pays_for_rises(rule, name) for rule in profile.rewards)
        added = [] if is_paid else [ChangeReward(kind="rises", reading=name)]
        return profile.changed(score=name, rewards=(*profile.rewards, *added))
    if role is Role.GAME_OVER and not ends_the_game(profile, profile.readings[name].box):
        ending, other = likely_check(name, profile.readings[name]), profile.game_over
        return profile.changed(game_over=Group(kind="any", of=(other, ending)) if other else ending)
    return profile


def _without_job(profile: Profile, name: str, role: Role | None, new_role: Role) -> Profile:
    """A box that told of the game's end goes on doing so, unless its new role says otherwise."""
    if role is Role.SCORE:
        rewards = [rule for rule in profile.rewards if not _pays_for_rises(rule, name)]
        return profile.changed(score=None, rewards=rewards)
    if new_role is Role.SCORE or (role, new_role) == (Role.GAME_OVER, Role.SCREEN):
        return profile.changed(game_over=uses.without_reading(profile.game_over, name))
    return profile


def _pays_for_rises(rule: Reward, name: str) -> bool:
    return isinstance(rule, ChangeReward) and (rule.kind, rule.reading) == ("rises", name)


def _with_other_reading(profile: Profile, name: str, new: AnyReading) -> Profile:
    old = profile.readings[name]
    if old.kind == new.kind:
        return profile
    if isinstance(old, OfOneColour) and isinstance(new, OfOneColour):
        new = new.changed(colour=old.colour, tolerance=old.tolerance)
    return with_part(uses.adapted(_unfollowed(profile, name), name, new), name, new)


def _unfollowed(profile: Profile, leader: str) -> Profile:
    """Without their leader, boxes stand still and trails cannot be laid."""
    followers = {name: box for name, box in profile.boxes.items() if box.follows == leader}
    for name in [name for name in followers if role_of(profile, name) is Role.TRAIL]:
        profile, _ = remove_box(profile, name), followers.pop(name)
    views = {n: v.changed(trail=False) for n, v in profile.views.items() if v.box in followers}
    still = {name: Box.of(box.rect) for name, box in followers.items()}
    return profile.changed(boxes=profile.boxes | still, views=profile.views | views)


def _new_part(box: str, role: Role, rect: Rect, pixels: Pixels) -> View | AnyReading:
    match role:
        case Role.VIEW:
            return View.fitted(box, rect)
        case Role.SCORE | Role.NUMBER:
            return NumberReading(box=box)
        case Role.GAME_OVER | Role.SCREEN:
            return ScreenReading.of(box, pixels)
        case Role.COLOUR:
            return ColourReading(box=box, colour=_commonest_colour(pixels))
        case Role.PALETTE:
            return PaletteReading(box=box)
        case Role.BAR:
            upright = rect.height > rect.width
            colour = _commonest_colour(pixels)
            return BarReading(box=box, colour=colour, grows="up" if upright else "right")
        case Role.PICTURE:
            return PictureReading.of(box, pixels, (rect.x, rect.y))
        case Role.TEXT:
            return TextReading(box=box)
        case Role.MOTION:
            return MotionReading(box=box)
    return TrailReading(box=box)


def _names(profile: Profile) -> set[str]:
    each = map(profile.variant, (None, *profile.variants))
    return {name for one in each for name in (*one.boxes, *one.views, *one.readings)}


def unused_name(profile: Profile, wanted: str) -> str:
    names = itertools.chain([str(wanted)], (f"{wanted} {number}" for number in itertools.count(2)))
    return next(name for name in names if name not in _names(profile))


def _commonest_colour(pixels: Pixels) -> str:
    colours, counts = np.unique(pixels.reshape(-1, 3), axis=0, return_counts=True)
    return colour_name(colours[counts.argmax()])


def _size(view: View) -> tuple[int, int]:
    return view.width, view.height
