"""What Set up and its game worker tell each other."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from capture.crops import Pixels, Point
from capture.source import Controls
from core.profile.macros import Macro
from core.profile.model import Profile
from core.readings.reading import Inspection
from core.shared import SharedSlot

# An 8K screen. Only the pages that are written take memory.
_LARGEST_PICTURE_BYTES = 7680 * 4320 * 3


class Watch(NamedTuple):
    """Show this game and its readings. No key is sent."""

    profile: Profile
    still: Pixels | None = None  # read this picture instead of the live game


class Rest(NamedTuple):
    """Close the game."""


class Hold(NamedTuple):
    """A person's hands in our window, for a game that has no window of its own."""

    controls: Controls


class Send(NamedTuple):
    """Try these controls on the game, one for each step."""

    controls: list[Controls]


class Rehearse(NamedTuple):
    macro: Macro


class Overhear(NamedTuple):
    """A person is playing: report what they press, and what the rules make of it."""

    enabled: bool


class Inspect(NamedTuple):
    """Show how this reading understands its box."""

    reading: str | None


class Inspected(NamedTuple):
    reading: str
    crop: Pixels
    inspection: Inspection


class KeepFiles(NamedTuple):
    """Close the game, and answer with settings that hold what it has saved."""


class RunCheck(NamedTuple):
    """Any other order ends the check."""


class Checking(NamedTuple):
    share: float
    words: str


class Seen(NamedTuple):
    frames: dict[str, Pixels]
    readings: dict[str, float | None]
    offsets: dict[str, Point]
    unsure: dict[str, Pixels]  # the crops of numbers that could not be read
    state: str  # such as "Playing"
    situation: str
    away: str
    remark: str
    sending: bool
    heard: list[Controls]


class Halted(NamedTuple):
    reason: str


class PictureSlot(SharedSlot):
    def __init__(self) -> None:
        super().__init__([("shape", "i8", 3), ("pixels", "u1", _LARGEST_PICTURE_BYTES)])

    def put(self, picture: Pixels) -> None:
        with self.writing() as shared:
            shared["shape"] = picture.shape
            shared["pixels"][: picture.size] = picture.reshape(-1)

    def newer(self) -> Pixels | None:
        def copy(shared: NDArray[np.void]) -> Pixels:
            shape = tuple(shared["shape"].tolist())
            pixels: Pixels = shared["pixels"][: np.prod(shape)].reshape(shape).copy()
            return pixels

        return self.read(copy)
