"""The report, in a real browser."""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

from agents.agent_file import open_agent, save_agent
from app.play.recorder import Recorder
from core.policy import RandomPlay
from core.run.folder import Run
from tests.support.probes import steps_of
from tests.support.programs import pixelpupil


def test_the_report_stands_alone_plays_its_video_and_keeps_names_as_text(trained_run, tmp_path):
    run = Run(Path(shutil.copytree(trained_run, tmp_path / "run")))
    agent = open_agent(run.folder)
    profile = agent.profile.changed(name="<script>", time_limit_ms=12_000)
    save_agent(agent.path, profile, agent.record, agent.weights())
    run.save_settings(run.settings().changed(name="=1+1", own_games=tmp_path / "games"))
    recorder = Recorder(tmp_path / "games", profile)
    for step in steps_of(profile, RandomPlay(3, 0), 300):
        recorder.add(step)
    lazy = "--set", 'actions=[{keys = ["left"]}, {keys = ["x"]}]'  # so that it loses soon
    pixelpupil(
        "report", run.folder, "--episodes", 6, "--seed", 1, *lazy, "--out", tmp_path / "r.html"
    )

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        asked = []
        page.on("request", lambda request: asked.append(request.url[:5]))
        page.goto((tmp_path / "r.html").as_uri())
        assert (page.inner_text("h1"), page.inner_text("#run")) == ("<script>", "=1+1")
        assert page.title().startswith("<script>") and page.locator("script").count() == 0
        players = page.locator("#scores .who b").all_inner_texts()
        assert players == ["Agent", "Random play", "Recorded play"]
        assert "6 games" in page.inner_text("#lengths") and "Hold X" in page.inner_text("#actions")
        widths = page.eval_on_selector_all("#game-overs img", "all => all.map(i => i.naturalWidth)")
        assert len(widths) >= 4 and min(widths) > 100
        assert page.evaluate(
            """async () => {
                const video = Object.assign(document.querySelector("video"), { muted: true });
                await video.play();
                await new Promise((resolve) => video.requestVideoFrameCallback(resolve));
                return video.videoWidth === 480 && video.duration > 2;
            }"""
        )
        assert asked.count("file:") == 1 and set(asked) <= {"file:", "data:"}
