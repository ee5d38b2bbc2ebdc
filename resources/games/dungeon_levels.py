"""Levels on Rogue's plan: up to nine rooms in a 3 × 3 grid, joined by corridors."""

import itertools
import random
from typing import NamedTuple

COLUMNS, ROWS = 80, 22
ROCK, FLOOR, CORRIDOR, DOOR, STAIRS, LEVEL_WALL, UPRIGHT_WALL = " .#+%-|"

Place = tuple[int, int]  # column and row

_SLOT_WIDTH, _SLOT_HEIGHT = 26, 7
_SMALLEST_SIDE = 4  # walls included
_MOST_GONE_ROOMS = 3
_MOST_EXTRA_CORRIDORS = 4


class Room(NamedTuple):
    """Its walls included. A room that is gone is a single place, where corridors meet."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def is_gone(self) -> bool:
        return self.left == self.right

    def places(self) -> list[Place]:
        return [
            *itertools.product(range(self.left, self.right + 1), range(self.top, self.bottom + 1))
        ]


class Level:
    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        self.ground: dict[Place, str] = {}
        """All but the rock."""
        self.room_at: dict[Place, Room] = {}
        slots = list(itertools.product(range(3), range(3)))
        gone = chance.sample(slots, chance.randint(0, _MOST_GONE_ROOMS))
        rooms = {slot: self._build_room(slot, is_gone=slot in gone) for slot in slots}
        for first, second in self._neighbours_to_join(slots):
            self._dig(rooms[first], rooms[second], axis=int(first[0] == second[0]))
        standing = [room for room in rooms.values() if not room.is_gone]
        self.ground[self._floor_in(chance.choice(standing))] = STAIRS
        self.start = self._floor_in(chance.choice(standing))

    def _build_room(self, slot: Place, *, is_gone: bool) -> Room:
        between = self._chance.randint
        # A slot's first column and row stay free, for corridors to bend in.
        width = 1 if is_gone else between(_SMALLEST_SIDE, _SLOT_WIDTH - 1)
        height = 1 if is_gone else between(_SMALLEST_SIDE, _SLOT_HEIGHT - 1)
        left = slot[0] * _SLOT_WIDTH + between(1, _SLOT_WIDTH - width)
        top = slot[1] * _SLOT_HEIGHT + between(1, _SLOT_HEIGHT - height)
        room = Room(left, top, left + width - 1, top + height - 1)
        for x, y in () if is_gone else room.places():
            side = UPRIGHT_WALL if x in (room.left, room.right) else FLOOR
            self.ground[x, y] = LEVEL_WALL if y in (room.top, room.bottom) else side
            self.room_at[x, y] = room
        return room

    def _neighbours_to_join(self, slots: list[Place]) -> list[tuple[Place, Place]]:
        """A random tree that reaches every slot, and a few more pairs, which make loops."""
        onward = (((x, y), (x + dx, y + dy)) for x, y in slots for dx, dy in ((1, 0), (0, 1)))
        unjoined = [pair for pair in onward if pair[1] in slots]
        reached, joined = {self._chance.choice(slots)}, []
        while leaving := [pair for pair in unjoined if len(reached.intersection(pair)) == 1]:
            joined.append(pair := self._chance.choice(leaving))
            unjoined.remove(pair)
            reached.update(pair)
        return joined + self._chance.sample(
            unjoined, self._chance.randint(0, _MOST_EXTRA_CORRIDORS)
        )

    def _dig(self, first: Room, second: Room, axis: int) -> None:
        """Along the axis from the first to the second, with one jog on the way."""

        def place(along: int, across: int) -> Place:
            return (across, along) if axis else (along, across)

        start, end = first[2 + axis], second[axis]
        sides = []
        for room, along in (first, start), (second, end):
            low, high = room[1 - axis], room[3 - axis]
            sides.append(low if room.is_gone else self._chance.randint(low + 1, high - 1))
            self.ground[place(along, sides[-1])] = CORRIDOR if room.is_gone else DOOR
        jog = self._chance.randint(start + 1, end - 1)
        for along in range(start + 1, end):
            self.ground[place(along, sides[along > jog])] = CORRIDOR
        for across in range(min(sides), max(sides) + 1):
            self.ground[place(jog, across)] = CORRIDOR

    def _floor_in(self, room: Room) -> Place:
        return self._chance.choice([at for at in room.places() if self.ground[at] == FLOOR])
