"""The main job, with real windows, clicks and keys."""

import pytest
from core.profile.controls import Action
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QComboBox, QPushButton

from app.setup.checklist import Topic
from app.ui.form import NumberBox
from core.profile.storage import load_profile
from tests.support.programs import as_json, pixelpupil

TOPICS = list(Topic)


def captions(setup):
    return [box.caption for box in setup.preview.boxes.values()]


def test_set_up_a_real_window_train_on_it_and_play_it_back(user, desktop, home):
    game = desktop.demo().area
    window = user.open_app()
    setup, bench = window.setup, window.setup.bench

    user.click("Drag on screen")
    user.wait(lambda: (top := QApplication.activeWindow()) and top.objectName() == "screen overlay")
    user.drag(QPoint(game.x + 4, game.y + 50), QPoint(game.x + 470, game.y + 404))
    user.wait(lambda: bench.profile.source.kind == "window" and window.isActiveWindow())
    assert bench.profile.source.title == "Bounce"
    assert bench.profile.boxes["View"].rect == (4, 50, 466, 354)

    # Nobody is playing, so the game is soon over.
    user.wait(lambda: setup.preview.pixels is not None and setup.preview.pixels[150, 240, 2] < 40)
    user.drag_in_preview((74, 6), (170, 40))
    user.drag_in_preview((105, 172), (375, 218))
    user.wait(lambda: captions(setup)[-1] == "Game over  100%")
    assert captions(setup)[1].removeprefix("Score  ").isdigit()

    user.choose(setup.outline.topics, TOPICS.index(Topic.CONTROLS))
    for key in "Left", "Right":
        user.click("Add a key")
        user.do("key", key)
    assert bench.profile.actions == (Action(keys=["left"]), Action(keys=["right"]))

    user.choose(setup.outline.topics, TOPICS.index(Topic.RESTART))
    user.click("Record")
    user.wait(lambda: desktop.system.has_focus(bench.profile.source.window_id))
    user.do("key", "space")
    user.wait(lambda: captions(setup)[-1] == "Game over  0%")
    user.click("Done")
    assert [part.keys for part in bench.profile.restart] == [("space",)]

    user.click("Save")
    profile = bench.profile
    assert load_profile(home / "profiles" / "bounce.toml") == profile

    user.click("Start training")
    followed = window.train.followed
    user.wait(lambda: followed.status.updates > 20 and followed.status.episodes > 1, seconds=150)
    assert window.train.actors.tiles[0].picture.pixels is not None
    assert len(window.train.charts.games.getData()[0]) > 1
    user.click("Stop and save")
    user.wait(lambda: followed.status.state == "stopped")
    assert followed.status.unsure_steps == 0 and desktop.keys_down() == 0
    user.close_app()

    window = user.open_app()
    assert window.setup.bench.profile == profile
    user.open_tab(2)
    user.click("Play")
    user.wait(lambda: window.play.scores, seconds=90)
    user.do("key", "F9")
    user.wait(lambda: not window.play.is_playing)
    assert desktop.keys_down() == 0


def test_first_launch_trains_bounce_with_one_click(user):
    window = user.open_app()
    user.wait(lambda: "Game over  0%" in captions(window.setup))
    user.click("Start training")
    train = window.train
    user.wait(lambda: train.followed.status.updates > 200 and train.followed.status.random_score)
    user.click("Pause")
    user.wait(lambda: train.followed.status.state == "paused")
    for curve in train.charts.games, train.charts.random_play, train.charts.loss, train.charts.pace:
        assert len(curve.getData()[0]) > 0
    assert len(train.actors.tiles) > 1
    user.click("Resume")
    user.wait(lambda: train.followed.status.state == "learning")
    user.click("Stop and save")
    user.wait(lambda: not train.is_training)

    steps = train.followed.status.steps
    user.click("Go on with this run")
    user.wait(lambda: train.followed.status.steps > steps)
    user.click("Stop and save")
    user.wait(lambda: not train.is_training)


def test_boxes_move_resize_and_undo_and_rules_are_edited(user):
    setup = user.open_app().setup
    bench = setup.bench
    user.wait(lambda: setup.preview.pixels is not None)
    user.choose(setup.outline.boxes, 1)
    user.drag_in_preview((120, 24), (150, 124))
    assert bench.profile.boxes["Score"].rect == pytest.approx((104, 106, 96, 36), abs=1)
    user.drag_in_preview((200, 142), (220, 160))
    assert bench.profile.boxes["Score"].rect == pytest.approx((104, 106, 116, 54), abs=2)
    user.wait(lambda: "Score  unsure" in captions(setup))
    user.do("key", "Delete")
    assert bench.profile.score is None
    user.do("key", "ctrl+z", "ctrl+z", "ctrl+z")
    assert bench.profile == load_profile("bounce")

    user.choose(setup.outline.topics, TOPICS.index(Topic.CONTROLS))
    user.click_at(setup.panel.findChild(QComboBox))
    user.do("key", "Down", "Return")
    assert bench.profile.actions[0].tap

    user.choose(setup.outline.topics, TOPICS.index(Topic.REWARDS))
    user.click("Add a reward for a condition")
    user.click_at(setup.panel.findChildren(NumberBox)[-1], QPoint(10, 10))
    user.do("key", "ctrl+a", "minus", "5", "Return")
    rule = bench.profile.rewards[-1]
    assert (rule.amount, rule.condition) == (-5, bench.profile.game_over)


def test_a_window_is_picked_from_the_list(user, desktop):
    desktop.xterm("Tom & <b>Jerry</b>", colour="red")
    setup = user.open_app().setup
    [menu] = [b.menu() for b in setup.findChildren(QPushButton) if b.text() == "Pick a game"]
    entries = []
    # A menu or a question runs a loop of its own, so its answer is lined up beforehand.
    menu.aboutToShow.connect(lambda: entries.extend(action.text() for action in menu.actions()))
    user.answer(QApplication.activePopupWidget, "key", "Down", "Return")
    user.answer(QApplication.activeModalWidget, "key", "Tab", "space")
    user.click("Pick a game")
    user.wait(lambda: setup.bench.profile.name == "Tom & <b>Jerry</b>")
    assert entries[0] == "Tom && <b>Jerry</b>"
    user.wait(lambda: setup.preview.pixels is not None and setup.preview.pixels[-9, -9, 0] == 255)
    assert setup.bench.profile.missing() == "a view, an action and a reward"


def test_one_profile_trains_on_two_private_copies_of_a_program(tmp_path):
    source = "--set", "source.kind=program", "--game", "pixelpupil demo bounce"
    quick = "--set", "training.warm_up_steps=100", "--set", "source.loading_ms=0"
    pixelpupil(
        "train", "bounce", *source, *quick, "--actors", 2, "--steps", 400, "--out", tmp_path / "r"
    )
    status = as_json("status", tmp_path / "r")
    assert status["updates"] > 0 and status["episodes"] > 0 and status["unsure_steps"] == 0
