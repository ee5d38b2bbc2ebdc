"""Making a box move with a picture or a colour."""

from app.setup.boxes import anchored, offset_of
from app.setup.edits import replaced
from capture.crops import Pixels, Rect
from capture.errors import BadInput
from core.profile.model import Box, Profile


def follow(profile: Profile, box: str, leader: str | None, picture: Pixels) -> Profile:
    """The box stays where it is now, wherever the picture to follow has got to."""
    old = profile.boxes[box]
    if leader:
        profile = anchored(profile, leader, picture)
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
