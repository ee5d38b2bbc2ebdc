"""Edits to a profile's boxes. In the app each box has one role, which shares its name."""

import itertools
from enum import StrEnum
from typing import Any

import numpy as np

from capture.crops import Pixels, Rect, size_of
from capture.errors import BadInput
from core.profile.model import Box, Profile
from core.profile.rules import ChangeReward, Check
from core.profile.views import View
from core.readings import AnyReading
from core.readings.colour import ColourReading
from core.readings.number import NumberReading
from core.readings.picture import PictureReading

# Halfway between a blank and the picture itself, which leaves room for sprites that stray in.
GOOD_MATCH = 0.5


class Role(StrEnum):
    VIEW = "View"
    SCORE = "Score"
    GAME_OVER = "Game over"
    NUMBER = "Number"
    COLOUR = "Colour"
    PICTURE = "Picture"


def part_in(profile: Profile, box: str) -> tuple[str, View | AnyReading] | None:
    """The name and settings of the view or reading that uses this box."""
    parts = (*profile.views.items(), *profile.readings.items())
    return next(((name, part) for name, part in parts if part.box == box), None)


def role_of(profile: Profile, box: str) -> Role | None:
    match part_in(profile, box):
        case None:
            return None
        case (_, View()):
            return Role.VIEW
        case (name, _) if name == profile.score:
            return Role.SCORE
        case (name, PictureReading()) if profile.game_over and name in profile.game_over.readings():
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
    return Role.NUMBER if profile.game_over else Role.GAME_OVER


def add_box(profile: Profile, rect: Rect, role: Role, picture: Pixels) -> tuple[Profile, str]:
    """`picture` is the whole game, as the user saw it while drawing."""
    taken = {*profile.boxes, *profile.views, *profile.readings}
    names = itertools.chain([role.value], (f"{role} {number}" for number in itertools.count(2)))
    name = next(name for name in names if name not in taken)
    size = profile.size if profile.boxes else size_of(picture)
    profile = profile.changed(size=size, boxes=profile.boxes | {name: Box.of(rect)})
    pixels = pixels_in(profile, name, picture)

    if role is Role.VIEW:
        return with_part(profile, name, View.fitted(name, rect)), name
    reading: AnyReading = NumberReading(box=name)
    if role is Role.COLOUR:
        reading = ColourReading(box=name, colour=colour_name(_commonest_colour(pixels)))
    elif role in (Role.PICTURE, Role.GAME_OVER):
        reading = PictureReading.of(name, pixels)
    profile = with_part(profile, name, reading)
    if role is Role.SCORE:
        reward = ChangeReward(kind="rises", reading=name)
        profile = profile.changed(score=name, rewards=(*profile.rewards, reward))
    elif role is Role.GAME_OVER:
        profile = profile.changed(game_over=Check(kind="above", reading=name, value=GOOD_MATCH))
    return profile, name


def remove_box(profile: Profile, box: str) -> Profile:
    """Whatever depends on it goes too."""
    readings = {name: part for name, part in profile.readings.items() if part.box != box}

    def still_works(rule: Any) -> bool:
        return rule is not None and set(rule.readings()) <= set(readings)

    return profile.changed(
        boxes={name: kept for name, kept in profile.boxes.items() if name != box},
        views={name: view for name, view in profile.views.items() if view.box != box},
        readings=readings,
        score=profile.score if profile.score in readings else None,
        rewards=tuple(filter(still_works, profile.rewards)),
        **{
            name: None
            for name in ("playing", "game_over", "life_lost")
            if not still_works(getattr(profile, name))
        },
    )


def change_role(profile: Profile, box: str, role: Role, picture: Pixels) -> tuple[Profile, str]:
    rect = profile.boxes[box].rect
    if len(profile.boxes) == 1:  # a first box sets the size anew
        rect = rect.rescaled(profile.size, size_of(picture))
    return add_box(remove_box(profile, box), rect, role, picture)


def move_box(profile: Profile, box: str, rect: Rect, picture: Pixels) -> Profile:
    before = profile.boxes[box].rect
    pixels_before = pixels_in(profile, box, picture)
    profile = profile.changed(boxes=profile.boxes | {box: Box.of(rect)})
    match part_in(profile, box):
        case (_, PictureReading() as reading):
            if (reading.reader()(pixels_before) or 0) < GOOD_MATCH:
                raise BadInput(
                    f"Moving “{box}” takes its picture again, and that picture is not showing now. "
                    "Move it while it shows, or draw a new box."
                )
            return retake_picture(profile, box, picture)
        case (name, View() as view) if _size(view) == _size(View.fitted(box, before)):
            width, height = _size(View.fitted(box, rect))
            return with_part(
                profile, name, view.model_copy(update={"width": width, "height": height})
            )
    return profile


def retake_picture(profile: Profile, box: str, picture: Pixels) -> Profile:
    name, _ = part_in(profile, box) or (box, None)
    return with_part(profile, name, PictureReading.of(box, pixels_in(profile, box, picture)))


def rename_box(profile: Profile, old: str, new: str) -> Profile:
    if new != old and new in {*profile.boxes, *profile.views, *profile.readings}:
        raise BadInput(f"There is already a box called “{new}”.")

    def renamed(data: Any) -> Any:
        if isinstance(data, tuple):
            return tuple(map(renamed, data))
        if not isinstance(data, dict):
            return data
        return {
            key: new if key in ("box", "reading", "score") and value == old else renamed(value)
            for key, value in data.items()
        }

    data = renamed(profile.model_dump())
    for table in "boxes", "views", "readings":
        data[table] = {new if name == old else name: part for name, part in data[table].items()}
    return Profile(**data)


def with_part(profile: Profile, name: str, part: View | AnyReading) -> Profile:
    if isinstance(part, View):
        return profile.changed(views=profile.views | {name: part})
    return profile.changed(readings=profile.readings | {name: part})


def pixels_in(profile: Profile, box: str, picture: Pixels) -> Pixels:
    return profile.boxes[box].rect.rescaled(profile.size, size_of(picture)).of(picture)


def colour_name(rgb: Pixels) -> str:
    return "#" + rgb.tobytes().hex()


def _commonest_colour(pixels: Pixels) -> Pixels:
    colours, counts = np.unique(pixels.reshape(-1, 3), axis=0, return_counts=True)
    commonest: Pixels = colours[counts.argmax()]
    return commonest


def _size(view: View) -> tuple[int, int]:
    return view.width, view.height
