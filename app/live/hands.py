"""A person's presses, dealt out to a game one change a step, so that no quick one is lost."""

from collections import deque
from collections.abc import Sequence

from capture.source import HANDS_OFF, Controls
from core.profile.actions import Move


class PersonsHands:
    def __init__(self) -> None:
        self.now = HANDS_OFF
        self._waiting: deque[Controls] = deque()

    def add(self, controls: Controls) -> None:
        *_, before, last = self.now, self.now, *self._waiting
        if self._waiting and before.held == last.held == controls.held:
            self._waiting.pop()  # of the pointer's way, only where it has got to matters
        self._waiting.append(controls)

    def next(self) -> Controls | None:
        self.now = self._waiting.popleft() if self._waiting else Controls(self.now.held)
        return None if self.now == HANDS_OFF else self.now

    def move_among(self, moves: Sequence[Move]) -> int:
        """The agent's move with the same keys, or else nothing."""
        keys = (move.controls.held | move.controls.tapped for move in moves)
        return next((index for index, same in enumerate(keys) if same == self.now.held), 0)
