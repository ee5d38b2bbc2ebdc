import random
from collections import deque

import pytest

from resources.games.dungeon import DESCEND, DIRECTIONS, MOVES, OPEN_GROUND, Dungeon
from resources.games.dungeon_levels import COLUMNS, ROWS, STAIRS


def tap(game, key):
    game.tick({key})
    game.tick(set())


def ways_from(game):
    """The keys that lead to each place that can be reached."""
    ways, queue = {game.player: []}, deque([game.player])
    while queue:
        x, y = place = queue.popleft()
        for key, (dx, dy) in DIRECTIONS.items():
            if (to := (x + dx, y + dy)) not in ways and game.level.ground.get(to) in OPEN_GROUND:
                ways[to] = [*ways[place], key]
                queue.append(to)
    return ways


def test_every_level_is_in_one_piece_and_its_stairs_score():
    for seed in range(100):
        game = Dungeon(seed)
        ground, ways = game.level.ground, ways_from(game)
        assert all(0 <= x < COLUMNS and 0 <= y < ROWS for x, y in ground)
        assert set(ways) == {place for place in ground if ground[place] in OPEN_GROUND}
        assert len(game.seen) < len(ground) / 2
        [stairs] = [place for place in ground if ground[place] == STAIRS]
        for key in DESCEND, *ways[stairs]:
            tap(game, key)
        assert game.score == 0
        tap(game, DESCEND)
        assert game.score == 1 and game.is_over


def test_it_ends_after_its_moves_and_space_begins_another_level():
    game = Dungeon(0)
    first = game.level
    for _ in range(MOVES):
        assert not game.is_over
        tap(game, "left")
    assert game.is_over and game.score == 0
    tap(game, "space")
    assert game.moves_left == MOVES and game.level.ground != first.ground


def test_random_play_seldom_finds_the_stairs():
    chance, games = random.Random(0), [Dungeon(seed) for seed in range(600)]
    for game in games:
        for key in chance.choices(["nothing", DESCEND, *DIRECTIONS], k=MOVES):
            tap(game, key)
    assert sum(game.score for game in games) / len(games) == pytest.approx(0.075, abs=0.025)
