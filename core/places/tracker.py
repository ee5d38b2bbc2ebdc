"""The trail of a player that is found by its picture or colour, in a game without tiles."""

import numpy as np

from capture.crops import Pixels, Rect, Size
from core.following import Follower
from core.places.trail import Trail
from core.profile.views import TRAIL_CHANNELS


class Tracker:
    def __init__(self, follower: Follower, place: Size) -> None:
        self._follower, self._place, world = follower, place, follower.searched
        self.crop = follower.crop(max_of_two=False)
        rows, columns = -(-world.height // place[1]), -(-world.width // place[0])
        self.trail = Trail(np.zeros((TRAIL_CHANNELS, rows, columns), np.uint8))

    def look(self, pixels: Pixels) -> None:
        self._follower.find(pixels)
        self.lay_trail()

    def begin_level(self) -> None:
        self.trail.wipe()
        self.lay_trail()

    def lay_trail(self) -> None:
        if found := self._follower.found:
            x, y = found.moved(-self._follower.searched.x, -self._follower.searched.y).centre
            self.trail.arrive((x // self._place[0], y // self._place[1]))

    def marks_in(self, box: Rect, size: Size, *, wraps: bool) -> Pixels:
        """The trail at the middle of each pixel of a view of this size."""
        world, places, is_inside = self._follower.searched, [], []
        for axis in 1, 0:
            at = (
                box[axis]
                - world[axis]
                + (np.arange(size[axis]) + 0.5) * box.size[axis] // size[axis]
            )
            is_inside.append(wraps | ((at >= 0) & (at < world.size[axis])))
            places.append((at % world.size[axis] // self._place[axis]).astype(int))
        marks: Pixels = self.trail.marks[:, places[0][:, None], places[1]] * np.outer(*is_inside)
        return marks
