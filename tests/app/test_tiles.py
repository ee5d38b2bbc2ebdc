import numpy as np
import pytest

from agents.plan import make_plan
from app.setup import boxes, edits, tiles
from app.setup.boxes import Role
from app.setup.grids import fitted_grid, strangers
from capture.crops import Rect
from capture.errors import BadInput
from core.profile.storage import from_toml, load_profile, to_toml
from core.profile.tiles import Tiles
from resources.games.bounce import Bounce
from resources.games.dungeon import Dungeon

DUNGEON = load_profile("dungeon")
MAP = DUNGEON.boxes["Map"]


@pytest.mark.parametrize("drawn", [Rect(2, 15, 476, 282), Rect(0, 10, 480, 291)])
def test_a_loosely_drawn_box_finds_the_grid_from_nearly_any_one_room(drawn):
    fitted = [fitted_grid(drawn, Dungeon(seed).draw()) for seed in range(20)]
    assert sum(box == MAP.changed(tiles=Tiles(columns=80, rows=22)) for box in fitted) >= 16


@pytest.mark.parametrize("side", [16, 30])
def test_it_finds_the_grid_of_textured_tiles_too(side):
    chance = np.random.default_rng(0)
    art = chance.integers(0, 255, (10, side // 2, side // 2, 3), np.uint8).repeat(2, 1).repeat(2, 2)
    game = art[chance.integers(0, 10, (9, 12))].swapaxes(1, 2).reshape(9 * side, 12 * side, 3)
    box = fitted_grid(Rect(3, 2, 12 * side - 5, 9 * side - 4), game)
    assert box.rect == (0, 0, 12 * side, 9 * side) and len(strangers(box, game)) == 10


def test_a_blank_box_is_one_tile():
    box = fitted_grid(Rect(3, 4, 50, 40), Dungeon(0).draw() * 0)
    assert (box.rect, box.tiles.columns, box.tiles.rows) == (Rect(3, 4, 50, 40), 1, 1)


def test_dragging_an_edge_adds_or_drops_whole_tiles():
    picture = Dungeon(0).draw()
    box = boxes.move_box(DUNGEON, "Map", Rect(13, 13, 467, 250), picture).boxes["Map"]
    assert (box.rect, box.tiles.columns, box.tiles.rows) == (Rect(12, 13, 468, 247), 78, 19)
    assert not strangers(box, picture)


def test_renaming_a_kind_reaches_every_use_and_can_merge_two():
    merged = tiles.rename_kind(DUNGEON, "Map", "Corridor", "Floor")
    assert len(tiles.tiles_of(merged, "Map").kinds["Floor"]) == 2
    assert merged.views["Near"].tiles == ("Floor", "Wall", "Door", "Stairs")
    assert merged.variant("Four situations").readings["In a corridor"].tile == "Floor"
    renamed = tiles.rename_kind(DUNGEON, "Map", "Player", "Me")
    assert tiles.tiles_of(renamed, "Map").player == "Me"
    assert from_toml(to_toml(renamed), "it") == renamed


@pytest.mark.parametrize("kind", MAP.tiles.kinds)
def test_any_kind_can_be_removed_with_all_that_needs_it(kind):
    left = tiles.without_kind(DUNGEON, "Map", kind)
    for one in map(left.variant, (None, *left.variants)):
        assert kind not in tiles.tiles_of(one, "Map").kinds and not one.missing()
    assert bool(left.situations) == (kind != "Stairs")
    assert left.views["Near"].trail == (kind != "Player")


@pytest.mark.parametrize("role", [role for role in Role if role not in (Role.TILES, Role.TRAIL)])
def test_a_box_of_tiles_can_take_any_other_role_and_come_back(role):
    picture = Dungeon(0).draw()
    changed, name = boxes.change_role(DUNGEON, "Map", role, picture)
    assert boxes.role_of(changed, name) is role and not changed.situations
    back, name = boxes.change_role(changed, name, Role.TILES, picture)
    assert back.boxes[name].tiles.columns == 80


def test_a_trail_follows_a_search_and_goes_with_it():
    bounce = load_profile("bounce")
    picture = Bounce(0).draw()
    profile, box = boxes.add_box(bounce, Rect(10, 60, 16, 16), Role.VIEW, picture)
    with pytest.raises(BadInput, match="where the player is"):
        boxes.change_role(profile, box, Role.TRAIL, picture)
    profile = edits.replaced(profile, ["readings", "Lives", "measure"], "across")
    profile, box = boxes.change_role(profile, box, Role.TRAIL, picture)
    assert profile.readings["Lives"].origin != (0, 0)
    profile = tiles.with_novelty_reward(profile)
    assert profile.rewards[-1].reading == box == "Trail"
    left = boxes.remove_box(profile, "Lives")
    assert box not in left.boxes and len(left.rewards) == 1


def test_a_situation_makes_a3c_the_algorithm_and_keeps_the_discount():
    profile = edits.replaced(load_profile("bounce"), ["training", "discount"], 0.9)
    training = edits.with_situation(profile).training
    assert (training.kind, training.discount) == ("a3c", 0.9)


def test_variants_with_another_algorithm_stay_trainable_after_a_situation_is_added():
    mania = edits.with_situation(load_profile("mania"))
    assert (
        make_plan(mania.variant(None)).rollout_steps
        and make_plan(mania.variant("Table")).replay.steps
    )


def test_the_player_can_be_unset_in_every_variant():
    profile = tiles.with_player(DUNGEON, "Map", None)
    assert "In a corridor" not in profile.variant("Four situations").readings
