"""Tiles, a trail and a situation, set up with real clicks, then trained and played."""

from PySide6.QtWidgets import QLineEdit, QTabWidget

from app.setup.checklist import Topic
from app.setup.draft import Draft
from capture.practice import PracticeSettings
from core.profile.model import Profile
from resources.games.dungeon import Dungeon
from tests.support.programs import as_json, pixelpupil


def open_page(user, index):
    bar = user.window.setup.panel.findChild(QTabWidget).tabBar()
    user.click_at(user.reach(bar), bar.tabRect(index).center())


def test_a_maze_is_set_up_from_its_tiles(user):
    game = Dungeon(5)
    setup = user.open_app().setup
    bench = setup.bench
    bench.open(Draft(Profile(name="Mine", source=PracticeSettings(game="dungeon"))), game.draw())
    user.wait(lambda: setup.preview.pixels is not None)

    user.drag_in_preview((2, 15), (477, 297))
    user.change("View", "Tiles")
    box = bench.profile.boxes["Tiles"]
    assert (box.rect, box.tiles.columns, box.tiles.rows) == ((0, 13, 480, 286), 80, 22)
    user.click("Pick one")
    player = game.player[0] * 6 + 3, game.player[1] * 13 + 19
    user.drag_in_preview(player, player)
    [name] = [one for one in setup.panel.findChildren(QLineEdit) if one.text() == "Tile 1"]
    user.type_in(user.reach(name), "Me")
    user.change("None of them", "Me")
    user.reach(user.button("Learn them all"))
    user.click("Learn them all")
    user.wait(lambda: "Every tile" in setup.panel._unknown.text())

    open_page(user, 1)
    user.click("Add a cell view")
    user.wait(lambda: setup.panel._views["Near"].pixels is not None)
    open_page(user, 2)
    user.pick("Add a reading", "How many there are")
    user.wait(lambda: any(value.text() for value in setup.panel._values.values()))

    user.open_topic(Topic.SITUATIONS)
    user.click("Add a situation")
    user.wait(lambda: setup.panel._now.text() == "Now: Situation 1")
    user.open_topic(Topic.REWARDS)
    user.pick("Add a reward", "For each new place")

    profile = bench.profile
    assert profile.missing() == "an action" and profile.training.kind == "a3c"
    assert profile.views["Near"].trail and "Me" not in profile.views["Near"].tiles
    assert profile.readings[profile.rewards[0].reading].kind == "trail"


def test_dungeon_trains_resumes_and_is_evaluated(tmp_path):
    run, short = tmp_path / "run", ("--set", "step_limit=20", "--set", "training.lstm_units=8")
    pixelpupil("train", "dungeon", "--variant", "Four", "--steps", 3000, "--out", run, *short)
    first = as_json("status", run)
    pixelpupil("train", "--resume", run, "--steps", 3000)
    second = as_json("status", run)
    assert 0 < first["updates"] < second["updates"] and second["steps"] == 6000
    result = as_json("eval", run, "--episodes", 20)
    assert len(result["scores"]) == 20 and result["scores"] == result["true_scores"]
