"""What the window and its game worker tell each other."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agents.agent_file import Agent
from capture.crops import Pixels
from capture.source import Controls
from core.profile.model import Profile
from core.shared import SharedSlot

_LARGEST_PICTURE_BYTES = (
    7680 * 4320 * 3
)  # an 8K screen; only the pages that are written take memory


class Watch(NamedTuple):
    """Show this game and its readings. No key is sent."""

    profile: Profile
    still: Pixels | None = None  # read this picture instead of the live game


class Play(NamedTuple):
    agent: Agent
    profile: Profile


class Rest(NamedTuple):
    """Close the game."""


class Hold(NamedTuple):
    """A person holds these keys in our window, for a game that has no window of its own."""

    keys: frozenset[str]


class Send(NamedTuple):
    """Try these controls on the game, one for each step."""

    controls: list[Controls]


class Overhear(NamedTuple):
    enabled: bool


class Seen(NamedTuple):
    frames: dict[str, Pixels]
    readings: dict[str, float | None]
    reward: float
    game_over: bool
    away: str
    sending: bool
    heard: frozenset[str] = frozenset()
    score: float | None = None
    action: int = 0
    values: NDArray[np.float32] | None = None


class GameEnded(NamedTuple):
    score: float | None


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
