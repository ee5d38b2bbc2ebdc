"""Hearing a person play in the game's own window. Here xdotool is the person."""

from contextlib import closing

import pytest

from capture.source import HANDS_OFF, Controls, Setup
from capture.window import WindowSettings
from tests.support.programs import wait_for


def holding(*keys, point=None):
    return Controls(held=frozenset(keys), point=point)


@pytest.fixture
def game(desktop):
    return desktop.toy()


@pytest.fixture
def source(game):
    """Its profile was drawn on a window of half the size."""
    with closing(WindowSettings(title="Toy").open(Setup(50, (150, 100)))) as source:
        source.come_forward()
        assert source.overhear(True) == []
        yield source


def hear(source, count):
    heard = []
    wait_for(lambda: heard.extend(source.overhear(True)) or len(heard) >= count)
    return heard


def test_each_press_and_release_is_heard_whatever_shift_makes_of_it(source, desktop):
    desktop.xdotool("keydown", "1", "keydown", "Shift_L", "keyup", "1", "keyup", "Shift_L")
    assert hear(source, 4) == [holding("1"), holding("1", "shift"), holding("shift"), HANDS_OFF]


def test_only_the_games_input_is_heard_and_no_release_is_lost(source, game, desktop):
    area = game[0].area
    other, heard_elsewhere = desktop.toy("Bystander", x=700)
    desktop.focus(other)
    desktop.xdotool("mousemove", other.area.x + 9, other.area.y + 9, "click", 1, "key", "z")
    wait_for(lambda: len(heard_elsewhere()) == 3)

    desktop.xdotool("mousemove", area.x + 40, area.y + 60, "mousedown", 1)
    assert hear(source, 1) == [holding("mouse_left", point=(20, 30))]
    wait_for(lambda: desktop.system.has_focus(game[0].id))
    desktop.xdotool("mousemove", 1500, area.y + 10, "mouseup", 1)
    assert hear(source, 1) == [holding(point=(149, 5))]

    desktop.xdotool("keydown", "a")
    assert hear(source, 1) == [holding("a")]
    desktop.focus(other)
    desktop.xdotool("keyup", "a")
    assert hear(source, 1) == [HANDS_OFF]


def test_nothing_is_heard_unless_asked_for(source, game, desktop):
    desktop.xdotool("keydown", "a")
    assert hear(source, 1) == [holding("a")]
    assert source.overhear(False) == [HANDS_OFF]
    area = game[0].area
    desktop.xdotool("keyup", "a", "key", "b", "mousemove", area.x + 9, area.y + 9, "click", 1)
    wait_for(lambda: len(game[1]()) == 4)
    assert source.overhear(False) == []


def test_the_key_that_closes_a_dialog_is_heard(source, game, desktop):
    for _ in range(5):
        desktop.xdotool("key", "d")
        assert hear(source, 2) == [holding("d"), HANDS_OFF]
        wait_for(lambda: desktop.focused_size() == (100, 60))
        desktop.xdotool("key", "Return")
        assert hear(source, 2) == [holding("enter"), HANDS_OFF]
        wait_for(lambda: desktop.focused_size() == game[0].area.size)
