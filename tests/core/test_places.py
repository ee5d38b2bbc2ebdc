import random
from pathlib import Path

import numpy as np
import pytest
from pydantic import ValidationError

from capture.crops import scale
from core.engine import Engine
from core.evaluation import play_steps
from core.eyes import displayable
from core.places.tile_map import TileMap
from core.policy import RandomPlay, Repeat
from core.profile.storage import load_profile
from core.readings.picture import PictureReading
from core.steps import Ending, Who
from resources.games.dungeon import DIRECTIONS, Dungeon
from tests.support.probes import Probe, lit, probe_profile, steps_of

DUNGEON = load_profile("dungeon")
MAP = DUNGEON.boxes["Map"]
KINDS = {".": "Floor", "#": "Corridor", "+": "Door", "%": "Stairs", "-": "Wall", "|": "Wall"}


def kind_at(game, place):
    return KINDS[game.level.ground[place]] if place in game.seen else "Rock"


def with_readings(**readings):
    own = {name: {"box": "Map", **reading} for name, reading in readings.items()}
    return DUNGEON.variant(None).changed(readings=DUNGEON.readings | own)


def wander(profile, steps=1500):
    """Each step, with the game and the places that the player has arrived at in this episode."""

    class Restless(RandomPlay):
        def choose(self, observations):
            if not self.plan:
                self.plan = super().choose(observations) * 5
            return [self.plan.pop()]

    policy = Restless(5, seed=1)
    policy.plan = []
    with Engine(profile, seed=2) as engine:
        for step in (step for _ in range(steps) for step in engine.step(policy)):
            game = engine.streams[0].source.game
            if step.first:
                arrivals = []
            if arrivals[-1:] != [game.player]:
                arrivals.append(game.player)
            yield step, game, arrivals


def test_readings_of_tiles_and_trail_agree_with_the_game():
    profile = with_readings(
        doors={"kind": "tiles", "tile": "Door"},
        under={"kind": "tiles", "tile": "Door", "measure": "under"},
        beside={"kind": "tiles", "tile": "Wall", "measure": "beside"},
        places={"kind": "trail"},
        visits={"kind": "trail", "measure": "visits"},
    )
    most_doors = games = 0
    for step, game, arrivals in wander(profile):
        read, (x, y) = step.readings, game.player
        sides = [kind_at(game, (x + dx, y + dy)) for dx, dy in DIRECTIONS.values()]
        entered = sum(kind_at(game, place) == "Door" for place in set(arrivals))
        assert read["doors"] == sum(kind_at(game, place) == "Door" for place in game.seen)
        assert read["under"] == (kind_at(game, game.player) == "Door")
        assert read["beside"] == sides.count("Wall")
        assert (read["places"], read["visits"]) == (len(set(arrivals)), arrivals.count((x, y)))
        assert read["Doors entered"] == entered
        assert step.situation == ("Stairs" in {kind_at(game, place) for place in game.seen})
        most_doors, games = max(most_doors, entered), games + step.first
    assert most_doors >= 3 and games >= 3


@pytest.mark.parametrize(("side", "centred"), [(1, True), (3, True), (4, False)])
def test_a_cell_view_shows_what_a_slow_twin_works_out(side, centred):
    kinds = ["Player", "Door", "Corridor", "Wall"]
    view = {"box": "Map", "width": 9, "height": 6, "stack": 1, "tiles": kinds, "trail": True}
    view |= {"tiles_per_cell": side, "centred": centred}
    profile = DUNGEON.variant(None).changed(views={"cells": view})
    for step, game, arrivals in wander(profile, 600):
        x, y = game.player if centred else (40, 11)
        expected = np.zeros((5, 6, 9), bool)
        for place in game.seen:
            column, row = (place[0] - x + 9 * side // 2) // side, (place[1] - y + 3 * side) // side
            if 0 <= column < 9 and 0 <= row < 6:
                shown = [place == game.player, *(kind_at(game, place) == k for k in kinds[1:])]
                expected[:, row, column] |= [*shown, place in arrivals]
        assert np.array_equal(step.frames["cells"][:5] > 0, expected)
    assert displayable(step.frames["cells"], profile, "cells").shape == (36, 54, 3)


def test_tiles_are_told_apart_in_a_noisy_picture_of_another_size():
    game, chance = Dungeon(3), random.Random(0)
    tile_map = TileMap(MAP.tiles.changed(least_match=0.6), MAP.rect)
    noise = np.random.default_rng(0)
    for _ in range(40):
        game.tick({chance.choice([*DIRECTIONS])})
        large = scale(MAP.rect.of(game.draw()), (MAP.width * 2, MAP.height * 2))
        noisy = np.clip(large + noise.normal(0, 3, large.shape), 0, 255).astype(np.uint8)
        tile_map.look(scale(noisy, MAP.rect.size))
        assert tile_map.player == game.player
    assert tile_map.count("Wall") == sum(kind_at(game, place) == "Wall" for place in game.seen)


def test_a_tile_with_no_picture_is_other():
    kinds = {name: pictures for name, pictures in MAP.tiles.kinds.items() if name != "Door"}
    tile_map, game = TileMap(MAP.tiles.changed(kinds=kinds), MAP.rect), Dungeon(0)
    tile_map.look(MAP.rect.of(game.draw()))
    doors = sum(kind_at(game, place) == "Door" for place in game.seen)
    assert doors and tile_map.count("Other") == doors + 1  # nobody saw what the player is on


def test_a_step_limit_counts_turns():
    steps = steps_of(DUNGEON.variant(None).changed(step_limit=7), RandomPlay(5, 0), 40)
    episodes = [step.episode for step in steps if step.episode]
    assert episodes and {(one.steps, one.ending) for one in episodes} == {(7, Ending.TIME_LIMIT)}


def test_a_person_who_waits_uses_up_no_turns():
    steps = steps_of(DUNGEON.variant(None).changed(step_limit=7), Repeat(0, Who.PERSON), 40)
    assert len(steps) > 30 and not any(step.episode for step in steps)


class Stroll(Probe):
    """A red dot walks right, two pixels a step. The busy lamp lights when it wraps round."""

    def play(self, keys):
        self.state, self.busy = self.age % 4, self.age % 4 == 0

    def draw(self):
        picture = super().draw()
        picture[:8] = 0
        picture[2:4, 2 * self.state : 2 * self.state + 2] = 255, 0, 0
        return picture


@pytest.mark.parametrize("is_wiped", [False, True])
def test_a_picture_leaves_a_trail_in_a_view_of_pixels(use_probe, is_wiped):
    use_probe(Stroll)
    plain, dot = probe_profile(), np.full((2, 2, 3), (255, 0, 0), np.uint8)
    finder = PictureReading.of("board", dot, (4, 2)).changed(measure="across")
    near = {"x": 0, "y": 2, "width": 6, "height": 2, "follows": "dot"}
    view = {"box": "near", "width": 3, "height": 1, "stack": 1, "trail": True, "place_px": 2}
    profile = plain.changed(
        boxes=plain.boxes | {"near": near, "place": near | {"width": 2}},
        readings=plain.readings | {"dot": finder, "places": {"kind": "trail", "box": "place"}},
        views={"near": view},
        new_level=lit("busy") if is_wiped else None,
    )
    steps = steps_of(profile, RandomPlay(2, 0), 12)[:6]
    assert [step.readings["places"] for step in steps] == [
        1,
        2,
        3,
        4,
        *([4, 2] if is_wiped else [4, 4]),
    ]
    _, often, lately = steps[2].frames["near"][:, 0]
    assert often.tolist() == [128] * 3 and lately[0] < lately[1] < lately[2]
    assert (steps[0].frames["near"][1, 0] > 0).tolist() == [False, False, True]
    assert displayable(steps[2].frames["near"], profile, "near").shape[2] == 3


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (
            {"readings": DUNGEON.readings | {"x": {"kind": "tiles", "box": "Map", "tile": "Lava"}}},
            "tile 'Lava'",
        ),
        (
            {"readings": DUNGEON.readings | {"x": {"kind": "trail", "box": "Score"}}},
            "where the player is",
        ),
        (
            {"boxes": DUNGEON.boxes | {"Map": MAP.changed(tiles=MAP.tiles.changed(player=None))}},
            "where the player is",
        ),
        ({"views": {"x": {"box": "Map", "trail": True}}}, "where the player is"),
    ],
)
def test_what_cannot_work_is_refused_by_name(change, complaint):
    with pytest.raises(ValidationError, match=complaint):
        DUNGEON.variant(None).changed(**change)


@pytest.mark.skipif(not Path("/usr/games/rogue").exists(), reason="needs bsdgames-nonfree")
def test_the_real_rogue_is_read_and_relaunched_on_new_levels():
    rogue = load_profile("rogue").changed(step_limit=30)
    rogue, openings, walked = rogue.changed(source=rogue.source.changed(speed=2)), set(), 0
    with Engine(rogue) as engine:
        for steps in play_steps(engine, RandomPlay(5, 0), 3):
            for step in steps:
                walked = max(walked, np.count_nonzero(step.frames["Near"][-1]))
                if step.first:
                    openings.add(engine.streams[0].source.picture().tobytes())
    assert len(openings) == 3 and walked > 2
