"""Our clock in the page."""

import time
import wave

import numpy as np
from pytest import approx

from tests.support.pages import RIGHT, WHOLE, bar_length, in_page, runner

CLOCKS = """<script>
const began = [Date.now(), new Date().getTime(), performance.now()];
const log = { frames: [], intervals: 0, order: [] };
(function frame(at) { if (at) log.frames.push(at); requestAnimationFrame(frame); })();
setInterval(() => log.intervals++, 100);
setTimeout(() => log.order.push(250), 250);
setTimeout(() => Promise.resolve().then(() => log.order.push(10)), 10);
setTimeout(() => log.order.push(11), 11);
clearTimeout(setTimeout(() => log.order.push("cleared"), 5));
setTimeout(() => { for (const end = performance.now() + 5; performance.now() < end; ); }, 20);
</script>"""


def test_every_clock_moves_by_our_frames_and_only_by_them(open_page):
    source = open_page(CLOCKS)
    for _ in range(15):
        source.step(None, [])
    time.sleep(0.1)
    now = "[Date.now(), new Date().getTime(), performance.now(), new Event('').timeStamp]"
    passed = in_page(source, f"{now}.map((now, index) => now - began[Math.min(index, 2)])")
    assert passed == approx([1000] * 4, abs=1)
    log = in_page(source, "log")
    assert np.diff(log["frames"]) == approx([1000 / 60] * 59)
    assert log["intervals"] == 10 and log["order"] == [10, 11, 250]


def test_css_animations_and_transitions_keep_our_time(open_page):
    source = open_page("""
        <style>
        @keyframes grow { to { width: 120px } }
        div { position: absolute; top: 10px; width: 0; height: 20px; background: #f00 }
        </style>
        <div style="animation: grow 1s linear forwards" onanimationend="ended = performance.now()">
        </div><p style="opacity: 0; transition: opacity 1s linear"></p>
        <script>onkeydown = () => document.querySelector("p").style.opacity = 1;</script>""")
    time.sleep(0.2)
    lengths = [bar_length(source.step(RIGHT, WHOLE).crops[0]) for _ in range(7)]
    assert lengths == [6, 14, 22, 30, 38, 46, 54]
    opacity = in_page(source, "getComputedStyle(document.querySelector('p')).opacity")
    assert float(opacity) == approx(27 / 60, abs=0.001)
    for _ in range(10):
        source.step(None, [])
    assert in_page(source, "performance.now() - ended") == approx(100, abs=20)


def test_a_seed_and_its_actions_give_the_same_frames_and_each_game_has_its_own(open_page):
    def frames(source):
        return [source.step([None, RIGHT][n % 3 > 0], WHOLE).crops[0].tobytes() for n in range(10)]

    source = open_page(runner(), delay_ms=33)
    first = frames(source)
    assert frames(open_page(runner(), delay_ms=33)) == first
    source.restart()
    assert frames(source) != first
    source.restart(seed=1)
    assert frames(source) == first


def test_time_waits_for_what_the_page_loads(open_page):
    loading = "setTimeout(async () => { await (await fetch('index.html')).text(); draw(); }, 20);"
    assert bar_length(open_page(runner(loop=loading)).step(None, WHOLE).crops[0]) == 1


def test_a_sound_ends_by_our_clock(open_page, tmp_path):
    source = open_page("<audio src=tune.wav preload=none onended='over = performance.now()'>")
    with wave.open(str(tmp_path / "game" / "tune.wav"), "wb") as tune:
        tune.setparams((1, 1, 8000, 0, "NONE", ""))
        tune.writeframes(bytes(8000 * 3))
    began = in_page(source, "document.querySelector('audio').play(), performance.now()")
    for _ in range(50):
        source.step(None, [])
    assert in_page(source, "over") - began == approx(3000, abs=35)


def test_a_game_on_a_clock_of_its_own_is_noticed_and_runs_in_real_time(open_page):
    worker = "new Worker(URL.createObjectURL(new Blob(['setInterval(() => postMessage(0), 16)'])))"
    source = open_page(runner(loop=f"{worker}.onmessage = draw;"))
    for _ in range(16):
        source.step(None, WHOLE)
    assert "real time" in source.remark
    before = in_page(source, "performance.now()")
    time.sleep(0.3)
    assert in_page(source, "performance.now()") > before
    assert bar_length([source.step(RIGHT, WHOLE) for _ in range(3)][-1].crops[0]) > 1
