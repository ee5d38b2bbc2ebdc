"""Practice games: each draws into an array and advances one frame at a time."""

from collections.abc import Callable, Set
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from resources.games.bounce import Bounce
from resources.games.dungeon import Dungeon
from resources.games.mania import Mania

FRAME_MS = 1000 / 60


class Game(Protocol):
    title: str

    @property
    def score(self) -> float: ...

    def tick(self, keys: Set[str]) -> None:
        """Advance one frame with these keys held."""

    def draw(self) -> NDArray[np.uint8]:
        """A new RGB picture of the game."""


GAMES: dict[str, Callable[[int | None], Game]] = {
    "bounce": Bounce,
    "mania": Mania,
    "dungeon": Dungeon,
}
