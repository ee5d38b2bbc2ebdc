"""Boxes that move with a picture or a colour, such as a view that keeps the player in it."""

import numpy as np

from capture.crops import Crop, Pixels, Point, Rect, union
from core.colours import middle_of
from core.profile.model import Box, Profile
from core.readings.colour import ColourReading
from core.readings.picture import Finder, PictureReading


class ColourFinder:
    size = 1, 1

    def __init__(self, reading: ColourReading) -> None:
        self._matching = reading.matcher()

    def find(self, pixels: Pixels) -> Rect | None:
        middle = middle_of(self._matching(pixels))
        return middle and Rect(round(middle[0]), round(middle[1]), *self.size)


class Follower:
    def __init__(self, profile: Profile, box: Box) -> None:
        leader = profile.readings[box.follows or ""]
        assert isinstance(leader, PictureReading | ColourReading) and profile.size
        self._finder = (
            ColourFinder(leader)
            if isinstance(leader, ColourReading)
            else Finder(leader.pixels(), leader.least_match)
        )
        self._box, self._origin = box, leader.origin
        self.searched = searched = profile.boxes[leader.box].rect
        width, height = self._finder.size
        corners = (searched.x, searched.y), (searched.right - width, searched.bottom - height)
        extremes = (box.rect.moved(x - leader.origin[0], y - leader.origin[1]) for x, y in corners)
        self.reach = union([searched, *extremes]).overlap(Rect(0, 0, *profile.size)) or searched
        """All that it may need to see."""
        self._pools_frames = leader.pools_frames
        self.offset: Point = 0, 0
        self.found: Rect | None = None
        """Where in the game the picture was last found."""
        self._uncovered: Pixels | None = None

    def crop(self, *, max_of_two: bool) -> Crop:
        """What to ask the source for. Whatever cures the leader's flicker is needed to find it."""
        return Crop(self.reach, self.reach.size, max_of_two=max_of_two or self._pools_frames)

    def cut(self, pixels: Pixels) -> Pixels | None:
        """The box, from the pixels of `reach`. None while the picture is not to be found."""
        reach = self.reach
        if (found := self.find(pixels)) is None:
            return None
        if self._box.beneath:
            earlier, self._uncovered = self._uncovered, pixels.copy()
            pixels = self._uncovered
            if earlier is not None:
                found.of(pixels)[:] = found.of(earlier)
        shown = self._box.rect.moved(*self.offset).overlap(reach)
        return shown.moved(-reach.x, -reach.y).of(pixels) if shown else None

    def frame(self, pixels: Pixels) -> Pixels:
        """The box at its full size, black beyond the game, where the picture was last found."""
        self.find(pixels)
        box, reach = self._box.rect.moved(*self.offset), self.reach
        if self._box.wraps:
            world = self.searched.moved(-reach.x, -reach.y).of(pixels)
            rows = np.arange(box.y, box.bottom) - self.searched.y
            columns = np.arange(box.x, box.right) - self.searched.x
            return world.take(rows, axis=0, mode="wrap").take(columns, axis=1, mode="wrap")
        framed = np.zeros((box.height, box.width, 3), np.uint8)
        if shown := box.overlap(reach):
            shown.moved(-box.x, -box.y).of(framed)[:] = shown.moved(-reach.x, -reach.y).of(pixels)
        return framed

    def find(self, pixels: Pixels) -> Rect | None:
        """Where the picture is in the pixels of `reach`."""
        reach = self.reach
        searched = self.searched.moved(-reach.x, -reach.y)
        if (found := self._finder.find(searched.of(pixels))) is None:
            return None
        found = found.moved(searched.x, searched.y)
        self.found = found.moved(reach.x, reach.y)
        self.offset = self.found.x - self._origin[0], self.found.y - self._origin[1]
        return found
