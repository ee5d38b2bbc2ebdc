"""The Set up tab, with real clicks and keys."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QLineEdit

from app.setup.checklist import Topic
from app.setup.sentences import condition_in_words
from app.ui.form import NumberBox
from core.profile.storage import load_profile


@pytest.fixture
def setup(user):
    """On Bounce, with its picture showing."""
    setup = user.open_app().setup
    user.wait(lambda: "Game over  0%" in user.captions())
    return setup


def test_boxes_move_resize_and_undo(user, setup):
    bench = setup.bench
    user.choose(setup.outline.boxes, 1)
    user.drag_in_preview((120, 24), (150, 124))
    assert bench.profile.boxes["Score"].rect == pytest.approx((104, 106, 96, 36), abs=1)
    user.drag_in_preview((200, 142), (220, 160))
    assert bench.profile.boxes["Score"].rect == pytest.approx((104, 106, 116, 54), abs=2)
    user.wait(lambda: "Score  unsure" in user.captions())
    user.do("key", "Delete")
    assert bench.profile.score is None
    user.do("key", "ctrl+z", "ctrl+z", "ctrl+z")
    assert bench.profile == load_profile("bounce")


def test_rules_are_filled_in_as_sentences(user, setup):
    bench = setup.bench
    user.open_topic(Topic.REWARDS)
    user.click("×")
    user.pick("Add a reward", "For a condition")
    user.type_in(setup.panel.findChildren(NumberBox)[-1], "-5")
    rule = bench.profile.rewards[-1]
    assert (rule.amount, rule.condition) == (-5, bench.profile.game_over)

    user.open_topic(Topic.GAME_OVER)
    user.click("and / or…")
    user.change("all of these", "any of these")
    user.change("Game over", "Score")
    user.change("is below", "stays the same")
    words = condition_in_words(bench.profile, bench.profile.game_over)
    assert words == "(Game over is above 50% or Score stays the same)"


def test_keys_and_a_grid_of_clicks_combine_across_groups(user, setup):
    bench = setup.bench
    user.open_topic(Topic.CONTROLS)
    user.click("×")
    user.change("Hold", "Tap")
    user.change("Group 1", "Group 2")
    user.pick("Add the mouse", "Click anywhere on a grid")
    user.drag_in_preview((40, 80), (440, 380))
    assert len(setup.preview.places) == 16 and len(bench.profile.moves) == 2 * 17
    assert bench.profile.moves[-1].controls.tapped == {"right", "mouse_left"}
    assert bench.profile.moves[-1].controls.point == pytest.approx((390, 342), abs=2)


def test_a_colour_is_picked_and_a_number_taught(user, setup):
    bench = setup.bench
    user.click("Freeze")
    user.choose(setup.outline.boxes, 2)
    user.click("Pick a colour from the game")
    user.drag_in_preview((300, 4), (300, 4))
    assert bench.profile.readings["Lives"].colour == "#" + bench.picture[4, 300].tobytes().hex()

    user.choose(setup.outline.boxes, 1)
    user.wait(lambda: setup.panel.crop is not None)
    user.click("Correct it")
    fields = setup.panel.findChildren(QLineEdit)
    [answer] = [field for field in fields if field.accessibleName() == "The true value"]
    user.type_in(answer, "seven")
    assert answer.isVisible() and not QApplication.activeModalWidget()
    user.type_in(answer, "7")  # not what OCR would say, so only teaching can explain it
    user.wait(lambda: "Score  7" in user.captions())


def test_playing_marks_each_reward_with_the_frame_behind_it(user, setup):
    user.open_topic(Topic.RESTART)
    user.click("Test by playing")
    user.do("key", "space", "keydown", "Left")
    marks = setup.strip.timeline.marks
    user.wait(lambda: marks and marks[-1].ends_episode)
    user.do("keyup", "Left")
    assert "Game over, score" in marks[-1].words
    assert any("-1: Lives falls" in mark.words for mark in marks)
    user.do("key", "space")
    user.wait(lambda: "Game over  0%" in user.captions())

    ending = next(mark for mark in marks if mark.ends_episode)
    user.click_at(setup.strip, QPoint(round(setup.strip.x_of(ending)) + 2, 20))
    user.wait(lambda: setup.bench.is_frozen and "Game over  100%" in user.captions())


def test_the_check_leads_to_what_is_wrong(user, setup):
    user.open_topic(Topic.RESTART)
    user.click("×")
    user.click("Check")
    user.wait(lambda: setup.bench.report)
    assert not setup.bench.report.passed
    user.click("Go to Restart")
    assert setup.bench.topic is Topic.RESTART

    user.click("Record")
    user.do("key", "space")
    user.click("Done")
    user.click("Check")
    user.wait(lambda: setup.bench.report)
    assert setup.bench.report.passed


def test_a_window_is_picked_by_its_thumbnail(user, desktop):
    title = "Tom & <b>Jerry</b>"
    desktop.xterm(title, colour="red")
    setup = user.open_app().setup

    user.answer_dialog("GamePicker", "key", "Return")
    user.answer_dialog("QMessageBox", "key", "Tab", "space")
    user.click("Pick a game")
    user.wait(lambda: setup.bench.profile.name == title)
    user.wait(lambda: setup.preview.pixels is not None and setup.preview.pixels[-9, -9, 0] == 255)
    assert setup.bench.profile.missing() == "a view, an action and a reward"


def test_a_recording_ends_a_check_and_is_kept_when_the_user_moves_on(user, setup):
    bench = setup.bench
    user.open_topic(Topic.RESTART)
    bench.check()
    bench.select(Topic.RESTART)
    user.click("Record more")
    assert not bench.checking
    user.do("key", "a")
    user.choose(setup.outline.boxes, 1)
    assert bench.box == "Score"

    user.open_topic(Topic.RESTART)
    user.click("Record more")
    user.do("key", "b")
    user.open_tab(1)
    assert [step.keys for step in bench.profile.restart.steps] == [("space",), ("a",), ("b",)]


def test_the_keyboard_reaches_a_topics_panel_and_resizes_a_box(user, setup):
    bench = setup.bench
    user.open_topic(Topic.CONTROLS)
    for _ in range(12):
        if not setup.panel.isAncestorOf(QApplication.focusWidget()):
            user.do("key", "Tab")
    assert (bench.topic, bench.box) == (Topic.CONTROLS, None)
    assert setup.panel.isAncestorOf(QApplication.focusWidget())

    user.open_topic(Topic.CONTROLS)
    user.do("key", "Tab", "Down", "Tab", "Right", "shift+Down")
    assert bench.profile.boxes["Score"].rect == (75, 6, 96, 37)


def test_a_key_is_let_go_even_if_shift_has_changed_its_sign(user, setup):
    user.open_topic(Topic.CONTROLS)
    user.click("Add a key")
    user.do("keydown", "1", "keydown", "Shift_L", "keyup", "1", "keyup", "Shift_L")
    assert setup.bench.profile.actions[-1].keys == ("1", "shift")
