"""From a box's pixels to a view's frame, and back to a picture for people."""

import numpy as np

from capture.crops import Crop, Pixels, Rect, cut, scale, size_of
from core.background import BackgroundHider
from core.colours import matcher, rgb_of
from core.following import Follower
from core.places.painting import painted_cells, with_footprints
from core.places.tracker import Tracker
from core.profile.model import Profile
from core.profile.views import TRAIL_CHANNELS

_THINNEST = 6


class Eye:
    """The source does the scaling, unless the view needs the pixels as they were drawn."""

    def __init__(self, profile: Profile, name: str) -> None:
        self._view = view = profile.views[name]
        box = profile.boxes[view.box]
        self.box = view.box
        self.follower = Follower(profile, box) if box.follows else None
        self._box = box
        self.tracker = None
        if self.follower and view.trail:
            self.tracker = Tracker(self.follower, (view.place_px, view.place_px))
        self.hider = BackgroundHider() if view.moving_only else None
        self._is_scaled_here = bool(self.follower or view.sampled or view.palette)
        if self.follower:
            self.crop = self.follower.crop(max_of_two=view.max_of_two)
        elif self._is_scaled_here:
            self.crop = Crop(box.rect, box.rect.size, max_of_two=view.max_of_two)
        else:
            self.crop = view.crop(box.rect)
        self._size = view.width, view.height
        self._points = np.ix_(_middles(box.height, view.height), _middles(box.width, view.width))
        self._scaling = view.crop(Rect(0, 0, *(self._size if view.sampled else box.rect.size)))
        self._matchers = [matcher(colour, view.tolerance) for colour in view.palette]

    def see(self, pixels: Pixels) -> Pixels:
        """Rows, columns and perhaps channels."""
        if not self._is_scaled_here:
            return pixels
        if self.follower:
            pixels = self.follower.frame(pixels)
        if self._view.sampled:
            pixels = pixels[self._points]
        if self._matchers:
            return np.dstack([scale(matching(pixels), self._size) for matching in self._matchers])
        return cut(self._scaling, pixels)

    def with_trail(self, frame: Pixels) -> Pixels:
        """Channels first."""
        if not (self.tracker and self.follower):
            return frame
        self.tracker.lay_trail()
        box = self._box.rect.moved(*self.follower.offset)
        return np.concatenate(
            [frame, self.tracker.marks_in(box, self._size, wraps=self._box.wraps)]
        )


def displayable(frame: Pixels, profile: Profile, name: str) -> Pixels:
    """A view's frame as an RGB picture, stretched to about the shape of its box."""
    view = profile.views[name]
    box, marks = profile.boxes[view.box], None
    if view.trail and len(frame) == view.frame_shape[0]:
        frame, marks = frame[:-TRAIL_CHANNELS], frame[-TRAIL_CHANNELS:]
    if view.tiles and box.tiles:
        return painted_cells(frame, marks, view.tiles, box.tiles)
    if len(frame) == len(view.palette):
        painted = np.tensordot(frame / 255, [rgb_of(colour) for colour in view.palette], (0, 0))
        picture: Pixels = np.minimum(painted, 255).astype(np.uint8)
    else:
        picture = frame[[0, 1, 2] if len(frame) == 3 else [0, 0, 0]].transpose(1, 2, 0)
    picture = picture if marks is None else with_footprints(picture, marks)
    width, height = size_of(picture)
    stretch = min(max(box.width / box.height, 1 / _THINNEST), _THINNEST) * height / width
    return picture.repeat(max(round(stretch), 1), axis=1).repeat(max(round(1 / stretch), 1), axis=0)


def _middles(length: int, parts: int) -> list[int]:
    return [(2 * part + 1) * length // (2 * parts) for part in range(parts)]
