import pytest
from pydantic import ValidationError

from capture.source import Controls
from core.profile.storage import from_toml, load_profile, to_toml

BOUNCE = load_profile("bounce")
GRID = {"kind": "grid", "start": (0, 0), "end": (100, 40), "columns": 2, "rows": 2}
LINE = {"kind": "line", "start": (10, 5), "end": (30, 5), "positions": 3}


def controls_of(*actions):
    profile = BOUNCE.changed(actions=actions)
    assert from_toml(to_toml(profile), "") == profile
    return [move.controls for move in profile.moves]


def test_groups_are_chosen_from_independently():
    fire = {"keys": ["space"], "tap": True, "group": 2}
    chosen = [" ".join([*c.held, *c.tapped]) for c in controls_of(*BOUNCE.actions, fire)]
    assert chosen == ["", "left", "right", "space", "left space", "right space"]


def test_a_grid_clicks_the_middle_of_each_cell():
    _, *clicks = controls_of(GRID)
    assert [click.point for click in clicks] == [(25, 10), (75, 10), (25, 30), (75, 30)]
    assert {click.tapped for click in clicks} == {frozenset({"mouse_left"})}


def test_a_line_points_without_clicking_unless_another_group_clicks():
    moves = controls_of(LINE, {"keys": ["mouse_left"], "tap": True, "group": 2})
    assert moves[1:4] == [Controls(point=(x, 5)) for x in (10, 20, 30)]
    assert moves[-1] == Controls(tapped=frozenset({"mouse_left"}), point=(30, 5))


@pytest.mark.parametrize(
    "actions, complaint",
    [
        ([GRID, LINE | {"group": 2}], "one pointer"),
        ([{"keys": ["alt"]}, {"keys": ["f4"], "group": 2}], "shortcut of the desktop"),
        ([{"keys": ["alt"]}, GRID | {"group": 2}], "shortcut of the desktop"),
        ([GRID | {"columns": 32, "rows": 32}], "1,025 choices"),
        ([{"kind": "click", "at": (480, 0)}], "beyond the game's size"),
    ],
)
def test_actions_that_cannot_be_sent_are_refused(actions, complaint):
    with pytest.raises(ValidationError, match=complaint):
        BOUNCE.changed(actions=actions)
