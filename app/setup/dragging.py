"""The geometry of drawing, moving and resizing a box with the mouse."""

from typing import NamedTuple

from capture.crops import Rect, Size

Point = tuple[float, float]
SMALLEST_BOX_PX = 4


class Grip(NamedTuple):
    """The edges that follow the mouse. All four is a move."""

    left: bool
    top: bool
    right: bool
    bottom: bool


MOVE = Grip(True, True, True, True)


def grip_at(rect: Rect, point: Point, *, reach: float) -> Grip | None:
    x, y = point
    if not (
        rect.x - reach <= x <= rect.right + reach and rect.y - reach <= y <= rect.bottom + reach
    ):
        return None
    # A small box keeps a middle to be moved by.
    inward_x, inward_y = min(reach, rect.width / 4), min(reach, rect.height / 4)
    grip = Grip(
        left=x <= rect.x + inward_x,
        top=y <= rect.y + inward_y,
        right=x >= rect.right - inward_x,
        bottom=y >= rect.bottom - inward_y,
    )
    return grip if any(grip) else MOVE


def dragged(rect: Rect, grip: Grip, *, dx: float, dy: float, within: Size) -> Rect:
    if grip == MOVE:
        x = _clamp(rect.x + dx, within[0] - rect.width)
        return rect._replace(x=x, y=_clamp(rect.y + dy, within[1] - rect.height))
    corner = rect.x + dx * grip.left, rect.y + dy * grip.top
    opposite = rect.right + dx * grip.right, rect.bottom + dy * grip.bottom
    return between(corner, opposite, within=within) or rect


def between(corner: Point, opposite: Point, *, within: Size) -> Rect | None:
    """None if it is too small to have been meant."""
    left, right = sorted(_clamp(point[0], within[0]) for point in (corner, opposite))
    top, bottom = sorted(_clamp(point[1], within[1]) for point in (corner, opposite))
    rect = Rect(left, top, right - left, bottom - top)
    return rect if min(rect.size) >= SMALLEST_BOX_PX else None


def in_sight(start: float, *, length: float, room: float) -> float:
    """Where a zoomed picture starts, along one axis: centred if it fits, and else with no gap."""
    return (room - length) / 2 if length <= room else min(max(start, room - length), 0)


def _clamp(position: float, highest: int) -> int:
    return min(max(round(position), 0), highest)
