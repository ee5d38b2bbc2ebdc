"""Gives later games the first game's moves, for as long as they look the same."""

from collections.abc import Mapping

from app.check.evidence import Likeness
from capture.crops import Pixels
from core.steps import Step

_LONGEST_STEPS = 300
_ENOUGH_GAMES = 12


def fingerprint(frames: Mapping[str, Pixels]) -> int:
    return hash(tuple(frame.tobytes() for frame in frames.values()))


class Echo:
    def __init__(self, likeness: Likeness) -> None:
        self._likeness = likeness
        self._first_game: list[tuple[int, int]] = []  # each step's move, and what it showed
        self._games = 0
        self._next: int | None = None  # the step to repeat

    @property
    def move(self) -> int | None:
        return None if self._next is None else self._first_game[self._next][0]

    def see(self, step: Step, is_whole_game: bool) -> None:
        likeness, first_game = self._likeness, self._first_game
        if step.first:
            self._games += bool(is_whole_game or self._games)
            is_settled = likeness.differed or likeness.same_steps >= _LONGEST_STEPS
            repeats = is_whole_game and 1 < self._games <= _ENOUGH_GAMES and not is_settled
            self._next = 0 if repeats else None
        if self._games == 1 and len(first_game) < _LONGEST_STEPS:
            first_game.append((step.action, fingerprint(step.frames)))
        if self._next is None:
            return
        if fingerprint(step.frames) != first_game[self._next][1]:
            likeness.differed, self._next = True, None
            return
        likeness.same_steps += 1
        self._next += 1
        if self._next == len(first_game):
            likeness.same_games += 1
            self._next = None
