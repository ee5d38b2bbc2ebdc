"""Making a box move with a picture or a colour."""

from app.setup.boxes import offset_of, pixels_in, with_part
from app.setup.edits import replaced
from capture.crops import Pixels, Rect
from capture.errors import BadInput
from core.following import ColourFinder
from core.profile.model import Box, Profile
from core.readings.colour import ColourReading


def follow(profile: Profile, box: str, leader: str | None, picture: Pixels) -> Profile:
    """The box stays where it is now, wherever the picture to follow has got to."""
    old = profile.boxes[box]
    if leader and all(other.follows != leader for other in profile.boxes.values()):
        profile = _anchored(profile, leader, picture)
    assert profile.size
    dx, dy = offset_of(profile, old.changed(follows=leader), picture)
    rect = old.rect.moved(*offset_of(profile, old, picture)).moved(-dx, -dy)
    if rect.overlap(Rect(0, 0, *profile.size)) != rect:
        raise BadInput(
            f"“{leader or old.follows}” is too far from where it was first found. Wait until it "
            "is back there or, for a picture, select it and take it again."
        )
    placed = Box.of(rect).changed(follows=leader, in_lanes=old.in_lanes)
    return replaced(profile, ["boxes", box], placed)


def _anchored(profile: Profile, name: str, picture: Pixels) -> Profile:
    """A colour has no place of its own until a box first follows it."""
    if not isinstance(reading := profile.readings[name], ColourReading):
        return profile
    if (found := ColourFinder(reading).find(pixels_in(profile, reading.box, picture))) is None:
        raise BadInput(f"The colour of “{name}” is not showing. Freeze the picture while it does.")
    searched = profile.boxes[reading.box]
    return with_part(profile, name, reading.changed(origin=found.moved(searched.x, searched.y)[:2]))
