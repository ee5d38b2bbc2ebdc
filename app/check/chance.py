"""Random moves for a check."""

import random

from core.profile.model import Profile

_BUSY_SHARE_PER_ACTION = 0.3


class Chance:
    """Half of its moves try one action alone, so that a large grid cannot crowd out a key."""

    def __init__(self, profile: Profile, seed: int | None) -> None:
        self._random = random.Random(seed)
        self._move_count = len(profile.moves)
        alone: dict[frozenset[int], list[int]] = {}
        for index, move in enumerate(profile.moves):
            if len(move.actions) <= 1:
                alone.setdefault(move.actions, []).append(index)
        self._alone = list(alone.values())
        # A jump that is pressed all the time mostly falls in mid-air, where it shows no effect.
        busy_share = _BUSY_SHARE_PER_ACTION * len(profile.actions)
        self._resting_share = 1 - busy_share if profile.source.real_time else 0

    def move(self) -> int:
        if self._resting_share > 0 and self._random.random() < self._resting_share:
            return 0
        if self._random.random() < 0.5:
            return self._random.randrange(self._move_count)
        return self._random.choice(self._random.choice(self._alone))

    def held_moves(self, count: int) -> list[int]:
        """Each is kept for a few steps, for games that ignore a short press."""
        moves: list[int] = []
        while len(moves) < count:
            moves += [self.move()] * self._random.choice((1, 1, 2, 4, 8))
        return moves[:count]

    def seed(self) -> int:
        return self._random.getrandbits(32)
