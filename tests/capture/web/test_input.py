"""Keys and the mouse in a page."""

import pytest

from capture.keys import BUTTONS, KEYS
from capture.source import Controls
from capture.web.events import Fingers
from tests.support.pages import RIGHT, WHOLE, bar_length, in_page, runner

LISTENER = """<script>
const heard = [];
for (const type of ["keydown", "keypress", "keyup"]) {
  addEventListener(type, (e) => heard.push([type, e.key, e.code, e.keyCode, e.which]));
}
for (const type of ["pointerdown", "mouseup", "click"]) {
  addEventListener(type, (e) => heard.push([type, e.button, e.clientX, e.clientY]));
}
</script>"""


def test_every_made_up_key_reads_as_the_real_one(open_page):
    source, heard = open_page(LISTENER, clock="ours"), {}
    for made_up in False, True:
        source._site.takes_made_up_keys = made_up
        for key in sorted(KEYS - {*BUTTONS, "tab"}):
            source.step(Controls(tapped=frozenset({key})), [])
        heard[made_up] = in_page(source, "heard.splice(0)")
    assert (
        heard[True] == heard[False] and ["keydown", "ArrowLeft", "ArrowLeft", 37, 37] in heard[True]
    )


def test_clicks_and_drags_land_where_they_are_aimed(open_page):
    source, button = open_page(LISTENER), frozenset({"mouse_left"})
    source.step(Controls(tapped=button, point=(30, 40)), [])
    source.step(Controls(tapped=button, shift=(5, 0), drag_to=(90, 500)), [])
    kinds = "pointerdown", "mouseup", "click"
    places = [(30, 40)] * 3 + [(35, 40), (90, 99), (90, 99)]
    assert in_page(source, "heard") == [
        [k, 0, *at] for k, at in zip(kinds * 2, places, strict=True)
    ]


@pytest.mark.parametrize("accepts, made_up", [("true", True), ("event.isTrusted", False)])
def test_keys_are_made_up_only_for_a_game_that_takes_them(open_page, accepts, made_up):
    source = open_page(runner(accepts=accepts))
    pictures = [source.step([RIGHT, None][n % 2], WHOLE).crops[0] for n in range(20)]
    assert bar_length(pictures[-1]) == 1 + 10 * 4
    assert source._site.takes_made_up_keys is made_up and bool(source.remark) is not made_up


def test_late_keys_waver_but_keep_their_order_and_none_is_lost():
    fingers, changes = Fingers((9, 9), None, delay_frames=2, seed=0), []
    for step in range(101):
        tap = Controls(tapped=frozenset({"a"} if step < 100 else ()))
        changes += [(step * 4 + event.frame, event.down) for event in fingers.events(tap, 4)]
    assert [down for _, down in changes] == [True, False] * 100
    assert {frame % 4 for frame, down in changes if down} == {1, 2, 3}
