"""Dungeon: find the stairs in a level that shows only what you have seen, and take them."""

import itertools
import random
from collections.abc import Set

import numpy as np
from numpy.typing import NDArray

from resources.games.dungeon_art import PLAYER, Screen
from resources.games.dungeon_levels import CORRIDOR, DOOR, FLOOR, STAIRS, Level, Place

MOVES = 500
DESCEND = "enter"
DIRECTIONS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
OPEN_GROUND = FLOOR, CORRIDOR, DOOR, STAIRS

_REPEAT_AFTER_FRAMES, _REPEAT_EVERY_FRAMES = 12, 4
_AROUND = list(itertools.product((-1, 0, 1), repeat=2))


class Dungeon:
    title = "Dungeon"
    player: Place

    def __init__(self, seed: int | None = None) -> None:
        self._random = random.Random(seed)
        self._held: dict[str, int] = {}  # for how many frames
        self._new_game()

    @property
    def is_over(self) -> bool:
        return bool(self.score or not self.moves_left)

    def tick(self, keys: Set[str]) -> None:
        self._held = {key: self._held.get(key, -1) + 1 for key in sorted(keys)}
        for key, frames in self._held.items():
            repeats = frames >= _REPEAT_AFTER_FRAMES and frames % _REPEAT_EVERY_FRAMES == 0
            if self.is_over:
                if key == "space" and not frames:
                    self._new_game()
            elif (key in DIRECTIONS or key == DESCEND) and (repeats or not frames):
                self._move(key)

    def draw(self) -> NDArray[np.uint8]:
        return self._screen.picture()

    def _new_game(self) -> None:
        self.level, self._screen = Level(self._random), Screen()
        self.score, self.moves_left = 0, MOVES
        self.seen: set[Place] = set()
        self._enter(self.level.start)
        self._screen.say("Find the stairs. The arrows move, and Enter descends.")
        self._screen.show_score(self.score)
        self._screen.show_moves(self.moves_left)

    def _move(self, key: str) -> None:
        ground, (x, y) = self.level.ground, self.player
        dx, dy = DIRECTIONS.get(key, (0, 0))
        self.moves_left -= 1
        if key == DESCEND and ground[x, y] == STAIRS:
            self.score = 1
            self._screen.show_score(self.score)
        elif ground.get((x + dx, y + dy)) in OPEN_GROUND:
            self._screen.put((x, y), ground[x, y])
            self._enter((x + dx, y + dy))
        self._screen.show_moves(self.moves_left)
        if self.is_over:
            ending = "You found the way down!" if self.score else "Out of moves."
            self._screen.say(f"{ending} Space begins a new level.")

    def _enter(self, place: Place) -> None:
        """A room shows whole, even from its door. A corridor shows a step ahead."""
        ground, (x, y) = self.level.ground, place
        around = ((x + dx, y + dy) for dx, dy in _AROUND)
        in_sight = [at for at in around if ground.get(at) in (CORRIDOR, DOOR)]
        if (room := self.level.room_at.get(place)) and (room.left, room.top) not in self.seen:
            in_sight += room.places()
        for at in set(in_sight) - self.seen:
            self.seen.add(at)
            self._screen.put(at, ground[at])
        self.player = place
        self._screen.put(place, PLAYER)
