"""The main job, with real windows, clicks and keys."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from app.setup.checklist import Topic
from core.profile.storage import load_profile
from core.steps import Who
from tests.support.programs import as_json, pixelpupil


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
    user.wait(lambda: user.captions()[-1] == "Game over  100%")
    assert user.captions()[1].removeprefix("Score  ").isdigit()

    user.open_topic(Topic.CONTROLS)
    for key in "Left", "Right":
        user.click("Add a key")
        user.do("key", key)
    assert bench.profile.action_labels == ["Nothing", "Hold Left", "Hold Right"]

    user.open_topic(Topic.RESTART)
    user.click("Record")
    user.wait(lambda: desktop.system.has_focus(bench.profile.source.window_id))
    user.do("key", "space")
    user.wait(lambda: user.captions()[-1] == "Game over  0%")
    user.click("Done")
    assert [step.keys for step in bench.profile.restart.steps] == [("space",)]

    user.click("Save")
    profile = bench.profile
    assert load_profile(home / "profiles" / "bounce.toml") == profile

    user.click("Start training")
    followed = window.train.followed
    user.wait(lambda: followed.status.updates > 20 and followed.status.episodes > 1, seconds=150)
    assert window.train.actors.tiles[0].picture.pixels is not None
    user.wait(lambda: len(window.train.charts.score.games.data) > 1)
    user.click("Stop and save")
    user.wait(lambda: followed.status.state == "stopped")
    assert followed.status.unsure_steps == 0 and desktop.keys_down() == 0
    user.close_app()

    window = user.open_app()
    assert window.setup.bench.profile == profile
    user.open_tab(2)
    user.click("Play")
    play = window.play
    user.wait(lambda: play.commentary.scores, seconds=90)
    user.do("key", "F8")
    user.wait(lambda: play.game.scene.taken_over and play.game.scene.who is Who.PERSON)
    user.do("keydown", "Left")
    user.wait(lambda: play.game.scene.action == 1 and play.game.scene.who is Who.PERSON)
    user.do("keyup", "Left", "key", "F8")
    user.wait(lambda: play.game.scene.who is Who.AGENT)
    user.do("key", "F9")
    user.wait(lambda: not window.play.is_playing)
    assert desktop.keys_down() == 0


def test_first_launch_trains_bounce_with_one_click(user):
    window = user.open_app()
    user.wait(lambda: "Game over  0%" in user.captions())
    user.click("Start training")
    train = window.train
    user.wait(lambda: train.followed.status.updates > 200 and train.followed.status.random_score)
    user.click("Pause")
    user.wait(lambda: train.followed.status.state == "paused")
    user.wait(lambda: all(len(chart.places) for chart in train.charts.small))
    assert len(train.charts.score.games.data) and train.charts.score.random_play.isVisible()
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


def test_one_profile_trains_on_two_private_copies_of_a_program(tmp_path):
    source = "--set", "source.kind=program", "--game", "pixelpupil demo bounce"
    quick = "--set", "training.warm_up_steps=100", "--set", "source.loading_ms=0"
    pixelpupil(
        "train", "bounce", *source, *quick, "--actors", 2, "--steps", 400, "--out", tmp_path / "r"
    )
    status = as_json("status", tmp_path / "r")
    assert status["updates"] > 0 and status["episodes"] > 0 and status["unsure_steps"] == 0
