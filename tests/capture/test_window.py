"""The `window` source against real xterms, which ignore all but real key presses."""

import sys
import time
from contextlib import closing

import psutil
import pytest
from Xlib import X

from capture.crops import Crop, Rect
from capture.errors import BadInput, GameAway, Problem, StopKeyPressed
from capture.keys import BUTTONS, KEYS
from capture.source import HANDS_OFF, Controls, Setup
from capture.window import WindowSettings
from tests.support.programs import wait_for

CORNER = [Crop(Rect(100, 60, 20, 20))]
RED = [255, 0, 0]


def hold(*keys):
    return Controls(held=frozenset(keys))


def tap(*keys):
    return Controls(tapped=frozenset(keys))


@pytest.fixture
def game(desktop):
    return desktop.xterm("Game 1", colour="red")


@pytest.fixture
def source(game):
    with closing(WindowSettings(title="Game 1").open(Setup(50, None))) as source:
        source.come_forward()
        yield source


def keep_stepping(source, controls):
    for _ in range(100):
        source.step(controls, CORNER)


def test_taps_holds_and_combinations_arrive(source, game, desktop):
    for controls in tap("a"), tap("a"), hold("b"), hold("b"), tap("shift", "c"), tap("left"):
        source.step(controls, CORNER)
    wait_for(lambda: game[1]() == "aabC\x1b[D")
    assert desktop.keys_down() == 0


def test_every_key_name_can_be_pressed(source, desktop):
    for key in sorted(KEYS.difference(BUTTONS)):
        source.step(hold(key), [])
        assert desktop.keys_down() == 1, key


def test_watching_sends_nothing_and_needs_no_focus(game, desktop):
    other, _ = desktop.xterm("Bystander", x=700)
    desktop.focus(other)
    with closing(WindowSettings(title="ga*").open(Setup(50, None))) as source:
        assert (source.step(None, CORNER).crops[0] == RED).all()
    assert desktop.system.has_focus(other.id)


def test_no_key_reaches_a_window_that_takes_the_focus(source, game, desktop):
    other, typed_elsewhere = desktop.xterm("Bystander", x=700)
    source.come_forward()
    source.step(hold("a"), CORNER)
    desktop.focus(other)
    time.sleep(0.9)  # longer than a held key takes to repeat
    with pytest.raises(GameAway, match="keyboard"):
        source.step(hold("b"), CORNER)
    assert desktop.keys_down() == 0

    desktop.xdotool("key", "z")
    assert wait_for(typed_elsewhere) == "z"
    desktop.focus(game[0])
    source.step(tap("c"), CORNER)
    wait_for(lambda: game[1]() == "ac")


def test_boxes_follow_the_window(source, game, desktop):
    desktop.move(game[0], 900, 500)
    wait_for(lambda: (source.step(HANDS_OFF, CORNER).crops[0] == RED).all())
    assert desktop.window("Game 1").area.x >= 900


def test_another_windows_pixels_are_never_captured(source, desktop):
    desktop.xterm("Private", x=120, y=90, colour="blue")
    with pytest.raises(GameAway, match="covered"):
        source.step(None, CORNER)
    assert not (source.picture() == [0, 0, 255]).all(axis=2).any()
    assert source.picture()[-9, -9].tolist() == [255, 0, 0]  # its own, from behind the other


@pytest.mark.parametrize(
    "change, reason",
    [
        (["windowminimize"], "minimised"),
        (["set_window", "--name", "Inbox"], "no longer shows"),
        (["windowkill"], "closed"),
    ],
)
def test_it_lets_go_and_says_why_when_the_game_goes_away(source, game, desktop, change, reason):
    source.step(hold("a"), CORNER)
    desktop.xdotool(*change, game[0].id)

    def says_why():
        try:
            source.step(hold("a"), CORNER)
        except Problem as away:
            return reason in str(away)

    wait_for(says_why)
    assert desktop.keys_down() == 0


def test_a_score_in_the_title_may_change(source, game, desktop):
    desktop.xdotool("set_window", "--name", "Game 250", game[0].id)
    source.step(tap("a"), CORNER)
    assert wait_for(game[1]) == "a"


def test_the_games_dialog_is_part_of_the_game(source, game, desktop):
    root = desktop.x.screen().root
    dialog = root.create_window(
        60, 60, 240, 140, 0, X.CopyFromParent, background_pixel=0x00FF00, event_mask=X.KeyPressMask
    )
    dialog.set_wm_transient_for(desktop.x.create_resource_object("window", game[0].id))
    dialog.map()
    wait_for(lambda: desktop.x.get_input_focus().focus == dialog)
    wait_for(lambda: (source.step(None, CORNER).crops[0] == [0, 255, 0]).all())
    source.step(tap("y"), CORNER)
    assert desktop.x.next_event().type in (X.KeyPress, X.MappingNotify)
    assert not game[1]()


def test_steps_keep_their_rate_and_a_late_one_is_counted(source):
    source.step(HANDS_OFF, CORNER)
    began = time.perf_counter()
    captures = [source.step(HANDS_OFF, CORNER) for _ in range(10)]
    time.sleep(0.12)
    captures.append(source.step(HANDS_OFF, CORNER))
    assert captures[-1].late and captures[-1].duration_ms >= 150
    elapsed_ms = 1000 * (time.perf_counter() - began)
    assert sum(capture.duration_ms for capture in captures) == pytest.approx(elapsed_ms, rel=0.25)


def test_the_stop_key_works_even_under_a_held_modifier(source, desktop):
    source.step(hold("shift", "a"), CORNER)
    desktop.xdotool("key", "F9")
    wait_for(lambda: desktop.keys_down() == 0)  # by the guard alone: we are not even stepping
    with pytest.raises(StopKeyPressed):
        keep_stepping(source, hold("a"))
    assert desktop.keys_down() == 0


def test_keys_come_up_when_the_guard_is_killed(source, desktop):
    source.step(hold("a"), CORNER)
    [guard] = [p for p in psutil.Process().children() if "capture.guard_process" in p.cmdline()]
    guard.kill()
    with pytest.raises(Problem, match="stop key"):
        keep_stepping(source, hold("a"))
    assert desktop.keys_down() == 0


def test_keys_come_up_and_repeat_again_when_the_sender_is_killed(game, desktop):
    script = """
from capture.source import Controls, Setup
from capture.window import WindowSettings
source = WindowSettings(title="Game 1").open(Setup(50, None))
source.come_forward()
while True:
    source.step(Controls(held=frozenset("ab")), [])
"""
    repeating = desktop.x.get_keyboard_control().auto_repeats
    sender = desktop.launch(sys.executable, "-c", script)
    wait_for(lambda: desktop.keys_down() == 2)
    sender.kill()
    wait_for(lambda: desktop.keys_down() == 0)
    wait_for(lambda: desktop.x.get_keyboard_control().auto_repeats == repeating)


def test_two_senders_cannot_share_the_keyboard(source, game):
    source.step(hold("a"), CORNER)
    with closing(WindowSettings(title="Game 1").open(Setup(50, None))) as second:
        with pytest.raises(Problem, match="Another agent"):
            second.step(tap("b"), CORNER)
        source.step(None, CORNER)
        second.step(tap("c"), CORNER)
    wait_for(lambda: game[1]() == "ac")


def test_it_never_guesses_between_windows(game, desktop):
    desktop.xterm("Game 1", x=700)
    wait_for(lambda: [w.title for w in desktop.system.windows()].count("Game 1") == 2)
    with pytest.raises(BadInput, match="Several windows"):
        WindowSettings(title="Game 1").open(Setup(50, None))
    with pytest.raises(BadInput, match="No window"):
        WindowSettings(title="Game").open(Setup(50, None))
    WindowSettings.of(game[0]).open(Setup(50, None)).close()
