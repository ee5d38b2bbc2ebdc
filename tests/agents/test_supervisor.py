"""Real trainings in real processes, steered and killed from outside."""

import shutil
import subprocess
import time
from pathlib import Path

import psutil
import pytest

from agents.agent_file import open_agent
from core.profile.storage import load_profile, save_profile
from core.run.folder import Run
from core.run.metrics import EpisodeRow, Metrics, ProgressRow
from tests.support.programs import as_json, command, has_ended, pixelpupil, wait_for


@pytest.fixture
def start():
    started = []

    def start(*arguments):
        started.append(psutil.Popen(command("train", *arguments), stderr=subprocess.DEVNULL))
        return started[-1]

    yield start
    for process in started:
        if process.poll() is None:
            process.kill()
            process.wait()


@pytest.fixture
def run(trained_run, tmp_path):
    return Run(Path(shutil.copytree(trained_run, tmp_path / "run")))


def reaches(metrics, test):
    return wait_for(lambda: test(status := metrics.status()) and status)


def test_resume_pause_save_and_stop(run, start):
    with Metrics(run) as metrics:
        before = metrics.status()
        process = start("--resume", run.folder)
        resumed = reaches(metrics, lambda status: status.state == "learning")
        assert resumed.replay_steps >= before.steps and resumed.updates >= before.updates
        assert (
            "being trained already" in pixelpupil("train", "--resume", run.folder, status=2).stderr
        )

        metrics.request("pause")
        paused = reaches(metrics, lambda s: s.state == "paused" and s.saves > resumed.saves)
        time.sleep(0.5)
        metrics.request("save")
        saved = reaches(metrics, lambda status: status.saves > paused.saves)
        assert (saved.updates, saved.active_seconds) == (paused.updates, paused.active_seconds)

        metrics.request("resume")
        reaches(metrics, lambda status: status.updates > paused.updates)
        for member in *process.children(), process:  # as at a logout
            member.terminate()
        assert process.wait() == 0
        stopped = metrics.status()
        assert stopped.state == "stopped" and stopped.steps > before.steps
        assert open_agent(run.latest_agent).record.steps == stopped.steps
        # Exploration went on from where it was, with no new games of random play.
        assert stopped.random_score == before.random_score


def test_a_killed_training_leaves_nothing_running_and_resumes_from_its_last_save(run, start):
    shared_before = set(Path("/dev/shm").iterdir())
    with Metrics(run) as metrics:
        saved = metrics.status()
        process = start("--resume", run.folder)
        reaches(metrics, lambda status: status.steps > saved.steps + 2500)
        children = process.children(recursive=True)
        process.kill()
        process.wait()
        wait_for(lambda: all(map(has_ended, children)))
        assert set(Path("/dev/shm").iterdir()) <= shared_before
        assert as_json("status", run.folder)["state"] == "interrupted"

        pixelpupil("train", "--resume", run.folder, "--steps", 500)
        assert metrics.status().steps == saved.steps + 500
        for rows in (list(metrics.rows(kind)) for kind in (ProgressRow, EpisodeRow)):
            assert [row.steps for row in rows] == sorted(row.steps for row in rows)


@pytest.mark.parametrize("victim", ["supervisor", "learner", "actor", "stop key"])
def test_keys_come_up_and_stay_up_whatever_ends_a_training(victim, desktop, start, tmp_path):
    desktop.xterm("Game")
    typing = load_profile("bounce").changed(
        source={"kind": "window", "title": "Game"},
        restart={"steps": [{"kind": "press", "keys": ["a"], "ms": 50_000}]},
    )
    save_profile(typing, tmp_path / "typing.toml")
    process = start(tmp_path / "typing.toml", "--trust", "--out", tmp_path / "run")
    wait_for(desktop.keys_down)
    everyone = process.children(recursive=True)
    learner, actor = sorted(
        (child for child in process.children() if "spawn_main" in " ".join(child.cmdline())),
        key=lambda worker: len(worker.children()),
    )
    if victim == "stop key":
        desktop.xdotool("key", "F9")
    else:
        {"supervisor": process, "learner": learner, "actor": actor}[victim].kill()

    wait_for(lambda: desktop.keys_down() == 0, seconds=5)
    assert process.wait() == {"supervisor": -9, "stop key": 0}.get(victim, 1)
    wait_for(lambda: all(map(has_ended, everyone)))
    assert desktop.keys_down() == 0
    assert (tmp_path / "run/agents/latest.safetensors").exists() == (
        victim in ("actor", "stop key")
    )
