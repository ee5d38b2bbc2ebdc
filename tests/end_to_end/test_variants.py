"""Lanes, palettes, variants, their queue and their comparison, with real clicks."""

import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QCheckBox

from app.setup.checklist import Topic
from app.setup.draft import Draft
from app.ui.form import NumberBox
from capture.practice import PracticeSettings
from core.profile.model import Profile
from core.run.folder import Run, all_runs
from resources.games.mania import Mania
from resources.games.mania_songs import Note


def field(user, name):
    return user.reach(user.window.setup.panel.findChild(NumberBox, name))


def add_colour(user, words, at):
    user.reach(user.button(words))
    user.click(words)
    user.drag_in_preview(at, at)


def test_a_rhythm_game_is_set_up_for_one_lane_and_then_repeated(user):
    game = Mania(1)
    game.lanes[0].notes.appendleft(Note(180, 180))
    game.tick({"f"})  # at nothing, which lights the second lane's lamp
    picture = game.draw()
    setup = user.open_app().setup
    bench = setup.bench
    bench.open(Draft(Profile(name="Mine", source=PracticeSettings(game="mania"))), picture)
    user.wait(lambda: setup.preview.pixels is not None)

    user.drag_in_preview((44, 170), (56, 370))
    user.type_in(field(user, "width"), "1")
    user.click_at(user.reach(setup.panel.findChild(QCheckBox, "sampled")))
    add_colour(user, "See only certain colours", (30, 250))
    user.wait(lambda: setup.panel._live.pixels is not None and setup.panel._live.pixels.any())
    assert bench.profile.views["View"].palette == ("#60e8e0",)

    user.drag_in_preview((28, 377), (72, 389))
    user.change("Score", "Palette")
    add_colour(user, "Add a colour", (110, 383))
    user.type_in(user.reach(setup.panel.findChildren(NumberBox)[0]), "-1")
    user.open_topic(Topic.REWARDS)
    user.pick("Add a reward", "For the value that a box shows")

    user.open_topic(Topic.CONTROLS)
    for manner in "Press", "Release":
        user.click("Add a key")
        user.do("key", "d")
        user.change("Hold", manner)

    user.open_topic(Topic.LANES)
    user.click("Add a lane")
    user.drag_in_preview((50, 300), (110, 303))
    user.click("Add a lane")
    for key in "fj":
        user.reach(user.button("Choose a key"))
        user.click("Choose a key")
        user.do("key", key)
    user.click_at(
        user.reach(user.button("Palette")), user.button("Palette").rect().topLeft() + QPoint(8, 8)
    )

    last = bench.profile.each_lane()[-1]
    assert not bench.profile.missing() and last.action_labels[1:] == ["Press J", "Release J"]
    assert last.boxes["Palette"].rect == pytest.approx((148, 377, 44, 12), abs=3)
    assert bench.profile.readings["Palette"].reader()(picture[378:388, 90:130]) == -1
    assert [rule.kind for rule in bench.profile.rewards] == ["value"]
    assert len(setup.preview.echoes) == 4


def test_a_variant_is_made_and_queued_after_the_main_set_up(user):
    window = user.open_app()
    user.fill_in("QInputDialog", "Harsh & <b>")
    user.pick("Variants", "New variant…")
    user.wait(lambda: window.setup.bench.draft.variant and window.isActiveWindow())
    user.open_topic(Topic.REWARDS)
    user.type_in(window.setup.panel.findChildren(NumberBox)[-1], "-7")

    user.open_tab(1)
    user.answer_with("Train them")
    user.click("Train variants…")
    user.wait(lambda: len(all_runs()) == 2)
    harsh, main = all_runs()
    assert [run.profile().rewards[-1].amount for run in (main, harsh)] == [-1, -7]
    assert harsh.name() == "Bounce: Harsh & <b>" and set(window.train.runs.ticked) == {main, harsh}

    harsh.save_settings(harsh.settings().changed(until_steps=500))
    user.wait(lambda: window.train.followed.status.steps)
    user.click("Stop and save")
    user.wait(lambda: window.train.followed.status.state == "stopped")
    user.choose(window.train.runs.list, 0)
    assert window.train.followed.status.state == "unstarted"
    user.click("Go on with this run")
    user.wait(lambda: window.train.followed.status.state == "finished")


def test_runs_are_compared_and_one_goes_on_with_new_rewards(user, trained_run, home):
    runs = [Run(Path(shutil.copytree(trained_run, home / "runs" / name))) for name in "ab"]
    window = user.open_app()
    train = window.train
    user.open_topic(Topic.REWARDS)
    user.type_in(window.setup.panel.findChildren(NumberBox)[-1], "-7")
    user.open_tab(1)
    train.runs.tick(runs)
    user.pick("Compare", "Scores…")
    user.wait(lambda: QApplication.activeWindow() is train.comparison)
    user.type_in(train.comparison.games, "6")
    user.click("Play them")
    user.wait(lambda: "cannot tell it from" in train.comparison.words.text())
    means = [float(train.comparison.table.item(row, 2).text()) for row in range(3)]
    assert means[0] == means[1] > means[2]
    user.do("key", "Escape")
    user.wait(window.isActiveWindow)

    user.answer_with("Go on with the new rewards")
    user.click("Go on with this run")
    user.wait(lambda: train.followed.status.steps > 25_000)
    assert train.followed.run.profile().rewards[-1].amount == -7
    assert train.followed.run.settings().rescored_steps == 25_000
    user.click("Stop and save")
    user.wait(lambda: train.followed.status.state == "stopped")
