"""The two ways to a crop, and the choice between them."""

import pytest

from capture.crops import Crop, Rect, cut, scale
from capture.errors import GameReopened
from capture.web.camera import agree
from tests.support.pages import RIGHT, WHOLE, bar_length, in_page, runner, served, write_page

CROPS = [
    Crop(Rect(3, 5, 150, 90), (32, 20), "grey"),
    Crop(Rect(0, 0, 100, 90), (17, 9), "colour"),
    Crop(Rect(0, 50, 30, 30), None, "green"),
    Crop(Rect(10, 5, 60, 20)),
]
WEBGL = """<canvas width=200 height=100 style="display: block"></canvas><script>
const gl = document.querySelector("canvas").getContext("webgl");
(function frame() {
  gl.clearColor(Math.random(), 0.5, 0, 1);
  gl.clear(gl.COLOR_BUFFER_BIT);
  requestAnimationFrame(frame);
})();
</script>"""
SCORE = """<div id=score style="position: absolute; top: TOPpx; left: 20px"></div>
<script>setInterval(() => score.textContent = length, 16);</script>"""
FRAME = '<iframe src="ADDRESS" width=200 height=100 style="border: 0; display: block"></iframe>'


def screenshots_in_true_steps(source):
    """How many of ten steps needed a screenshot, each step having been held against one."""
    for _ in range(5):
        source.step(RIGHT, CROPS)
    before = source.camera.screenshot_steps
    for _ in range(10):
        crops, truth = source.step(RIGHT, CROPS).crops, source.picture()
        assert all(agree(got, cut(crop, truth)) for got, crop in zip(crops, CROPS, strict=True))
    return source.camera.screenshot_steps - before


@pytest.mark.parametrize(
    "page",
    [
        runner(),
        runner(
            "width: 150px; margin: 7px; border: 2px solid; background: linear-gradient(red, tan)"
        ),
        runner("filter: invert(1); opacity: 0.5"),
        runner() + SCORE.replace("TOP", "96"),
        WEBGL,
    ],
    ids=["plain", "scaled", "filtered", "text elsewhere", "webgl"],
)
def test_a_canvas_is_cut_in_the_page(open_page, page):
    assert screenshots_in_true_steps(open_page(page, height=130)) == 0


def test_webgl_draws_only_the_frames_that_are_seen_until_a_game_needs_another(open_page):
    page = WEBGL.replace("Math.random()", "++count / 255").replace("const gl", "var count = 0, gl")
    source = open_page(page.replace("  requestAnim", "  if (count < 62) requestAnim"))

    def reds(steps):
        return [source.step(None, CROPS).crops[-1][0, 0, 0] for _ in range(steps)]

    assert reds(15) == list(range(5, 62, 4))
    with pytest.raises(GameReopened):  # it stopped within a step
        reds(1)
    assert reds(17)[-3:] == [61, 62, 62]


def test_a_glimpse_is_the_whole_page_and_costs_no_screenshot(open_page):
    source = open_page(runner())
    screenshots_in_true_steps(source)
    source.step(RIGHT, CROPS)
    glimpse = source.glimpse()
    assert glimpse.shape == (50, 100, 3) and agree(glimpse, scale(source.picture(), (100, 50)))


def test_text_over_a_canvas_takes_screenshots(open_page):
    assert screenshots_in_true_steps(open_page(runner() + SCORE.replace("TOP", "5"))) >= 10


def test_a_message_that_appears_over_a_canvas_shows_at_once(open_page):
    source = open_page(runner() + "<div id=sign hidden style='position: fixed; inset: 0'></div>")
    assert screenshots_in_true_steps(source) == 0
    in_page(source, "sign.hidden = false, sign.style.background = '#0f0'")
    assert all((source.step(None, CROPS).crops[-1] == [0, 255, 0]).all() for _ in range(8))


def test_the_whole_picture_keeps_up_with_text_outside_the_crops(open_page):
    source = open_page("<script>let length = 0</script>" + SCORE.replace("TOP", "96"), height=130)
    pictures = []
    for length in range(5):
        in_page(source, f"length = {length}")
        source.step(None, CROPS)
        pictures.append(source.picture().tobytes())
    assert len(set(pictures)) == 5


def test_a_page_that_stands_still_needs_no_new_screenshot(open_page):
    assert screenshots_in_true_steps(open_page("<p>Nothing happens</p>")) == 0


@pytest.mark.parametrize("elsewhere", [False, True])
def test_a_game_in_an_iframe_keeps_our_time_and_gets_keys(open_page, tmp_path, elsewhere):
    write_page(tmp_path / "game", runner() + "<script>focus()</script>", "inner.html")
    with served(tmp_path / "game") as (server, _):
        outer = FRAME.replace("ADDRESS", f"{server}/inner.html" if elsewhere else "inner.html")
        write_page(tmp_path / "game", outer)
        local = server.replace("127.0.0.1", "localhost")
        source = open_page(address=local)
        assert screenshots_in_true_steps(source) == 0
        assert bar_length(source.picture()) == 1 + 15 * 4


@pytest.mark.parametrize("over", ["", SCORE.replace("TOP", "5")], ids=["canvas", "screenshots"])
def test_the_maximum_of_two_frames_shows_what_flickers(open_page, over):
    flicker = """let odd = false;
    (function frame() {
      draw();
      if (odd = !odd) pen.clearRect(0, 0, 200, 50);
      requestAnimationFrame(frame);
    })();"""
    source = open_page(runner("background: #000", loop=flicker) + over)
    crops = [*WHOLE, WHOLE[0]._replace(max_of_two=True)]
    for _ in range(6):
        assert [bar_length(crop) for crop in source.step(None, crops).crops] == [0, 1]
