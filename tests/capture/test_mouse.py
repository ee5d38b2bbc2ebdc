"""The mouse in the `window` source, on a desktop that the game shares with other windows."""

import sys
from contextlib import closing, suppress

import pytest
from Xlib import X

from capture.crops import Crop, Rect
from capture.errors import GameAway, StopKeyPressed
from capture.keys import BUTTONS, checked_keys, is_desktop_shortcut
from capture.source import Controls, Setup
from capture.window import WindowSettings
from tests.support.programs import wait_for

LEFT = frozenset({"mouse_left"})


def click(point=None, **more):
    return Controls(tapped=LEFT, point=point, **more)


def clicked(x, y, window="game", button=1):
    return [(window, "press", button, x, y), (window, "release", button, x, y)]


@pytest.fixture
def heard(desktop):
    return desktop.toy()[1]


@pytest.fixture
def source(heard):
    with closing(WindowSettings(title="Toy").open(Setup(50, (300, 200)))) as source:
        source.come_forward()
        yield source


def cover(desktop, x, y):
    """Another program's window that stays above the game, which keeps the focus."""
    other, heard = desktop.toy("Bystander", x, y)
    desktop.keep_above(other)
    desktop.focus(desktop.window("Toy"))
    return other, heard


def test_clicks_follow_a_moved_and_rescaled_window(source, heard, desktop):
    for button in BUTTONS:
        source.step(Controls(tapped=frozenset({button}), point=(30, 40)), [])
    expected = [event for button in (1, 2, 3) for event in clicked(30, 40, button=button)]
    wait_for(lambda: heard() == expected)

    game = desktop.window("Toy")
    desktop.move(game, 700, 400)
    desktop.xdotool("windowsize", "--sync", game.id, 600, 400)
    source.step(click((30, 40)), [])
    source.step(click(shift=(-10, 5)), [])
    wait_for(lambda: heard()[6:] == clicked(61, 81) + clicked(41, 91))


def test_a_second_click_on_one_spot_moves_the_pointer_first(source, heard, desktop):
    source.step(click((30, 40)), [])
    game = desktop.x.create_resource_object("window", desktop.window("Toy").id)
    game.change_attributes(event_mask=X.PointerMotionMask)
    desktop.x.sync()
    source.step(click((30, 40)), [])
    wait_for(lambda: heard() == clicked(30, 40) * 2)
    desktop.x.sync()
    moves = [desktop.x.next_event() for _ in range(desktop.x.pending_events())]
    assert [(m.event_x, m.event_y) for m in moves if m.type == X.MotionNotify][-2:] == [
        (29, 40),
        (30, 40),
    ]


def test_a_drag_presses_moves_and_releases_within_one_step(source, heard, desktop):
    source.step(click((20, 20), drag_to=(100, 60)), [])
    wait_for(lambda: heard()[-1:] == [("game", "release", 1, 100, 60)])
    # A busy window manager merges the moves in between.
    press, *_, last_move, _ = heard()
    assert press == ("game", "press", 1, 20, 20) and last_move == ("game", "drag", 0, 100, 60)


def test_a_click_that_is_held_back_still_lands_on_the_game(source, heard, desktop):
    source.step(Controls(point=(30, 40)), [])
    root = desktop.x.screen().root
    root.grab_pointer(False, 0, X.GrabModeSync, X.GrabModeAsync, X.NONE, X.NONE, X.CurrentTime)
    desktop.xdotool("mousemove_relative", 900, 500)
    source.step(click(), [])
    desktop.x.ungrab_pointer(X.CurrentTime)
    desktop.x.sync()
    wait_for(lambda: len(heard()) == 2)
    area = desktop.window("Toy").area
    assert all(area.contains((area.x + x, area.y + y)) for *_, x, y in heard())


def test_the_pointer_never_leaves_the_game(source, desktop):
    area = desktop.window("Toy").area
    for controls, corner in [
        (Controls(point=(5000, -70)), (area.right - 1, area.y)),
        (Controls(shift=(-900, 900)), (area.x, area.bottom - 1)),
        (click((9, 9), drag_to=(-400, -400)), (area.x, area.y)),
    ]:
        source.step(controls, [])
        wait_for(lambda: desktop.pointer() == corner)  # noqa: B023


def test_no_click_reaches_a_covering_window(source, heard, desktop):
    other, heard_elsewhere = cover(desktop, 250, 30)
    for controls in click((280, 100)), click((20, 100), drag_to=(280, 100)), click(shift=(200, 0)):
        source.step(Controls(held=frozenset("a"), point=(90, 100)), [])
        with pytest.raises(GameAway, match="covered"):
            source.step(controls._replace(held=frozenset("a")), [])
        wait_for(lambda: desktop.buttons_down() == desktop.keys_down() == 0)
        assert not other.area.contains(desktop.pointer())

    desktop.xdotool("mousemove", other.area.x + 20, other.area.y + 20)
    source.step(click(), [])
    wait_for(lambda: heard()[-2:] == clicked(150, 100))
    desktop.xdotool("mousemove", other.area.x + 7, other.area.y + 7, "click", 1)
    wait_for(lambda: heard_elsewhere() == clicked(7, 7))


def test_a_bare_press_comes_into_the_game_first(source, heard, desktop):
    desktop.xdotool("mousemove", 1500, 900)
    source.step(click(), [])
    wait_for(lambda: heard() == clicked(150, 100))


def test_without_the_focus_the_pointer_stays_and_buttons_come_up(source, desktop):
    other, _ = desktop.toy("Bystander", x=700)
    source.come_forward()
    source.step(Controls(held=LEFT, point=(10, 10)), [])
    wait_for(desktop.buttons_down)
    desktop.xdotool("windowfocus", "--sync", other.id)
    before = desktop.pointer()
    for controls in Controls(held=LEFT, point=(99, 99)), Controls(shift=(9, 9)), click():
        with pytest.raises(GameAway, match="keyboard"):
            source.step(controls, [])
    assert desktop.pointer() == before and desktop.buttons_down() == 0


def test_dialogs_and_menus_take_clicks_but_a_dialogs_frame_does_not(source, heard, desktop):
    def shows(colour, x, y):
        with suppress(GameAway):
            return (source.step(None, [Crop(Rect(x, y, 1, 1))]).crops[0] == colour).all()

    source.step(Controls(tapped=frozenset("m")), [])
    wait_for(lambda: shows([255, 255, 0], 20, 20))
    source.step(click((20, 25)), [])
    wait_for(lambda: heard()[-2:] == clicked(10, 15, "menu"))

    desktop.xdotool("key", "d")
    wait_for(lambda: shows([0, 255, 0], 150, 100))
    source.come_forward()
    source.step(click((150, 100)), [])
    wait_for(lambda: heard()[-1][:2] == ("dialog", "release"))
    top = 100 - heard()[-1][4]
    with pytest.raises(GameAway, match="covered"):
        source.step(click((150, top - 5)), [])


def test_the_stop_key_releases_buttons(source, desktop):
    source.step(Controls(held=LEFT), [])
    wait_for(desktop.buttons_down)
    desktop.xdotool("key", "F9")
    wait_for(lambda: desktop.buttons_down() == 0)  # by the guard alone: we are not even stepping
    with pytest.raises(StopKeyPressed):
        wait_for(lambda: not source.step(Controls(held=LEFT), []))
    wait_for(lambda: desktop.buttons_down() == 0)


def test_buttons_come_up_when_the_sender_is_killed(heard, desktop):
    script = """
from capture.source import Controls, Setup
from capture.window import WindowSettings
source = WindowSettings(title="Toy").open(Setup(50, None))
source.come_forward()
while True:
    source.step(Controls(held=frozenset({"mouse_left", "mouse_right"})), [])
"""
    sender = desktop.launch(sys.executable, "-c", script)
    wait_for(lambda: desktop.buttons_down() == 2)
    sender.kill()
    wait_for(lambda: desktop.buttons_down() == 0)


def test_alt_with_a_button_is_the_desktops():
    assert is_desktop_shortcut(["a", "alt", "mouse_right"])
    assert not is_desktop_shortcut(["ctrl", "mouse_left"])
    with pytest.raises(ValueError, match="shortcut of the desktop"):
        checked_keys(["Alt", "mouse_left"])
