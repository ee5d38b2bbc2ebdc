"""What is made of a run's figures."""

import csv
import json
import random
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tensorboard.util.tensor_util import make_ndarray

from app.monitor.differences import differences
from app.monitor.exports import export_csv, export_tensorboard
from app.monitor.history import smoothed
from app.monitor.outlook import outlook
from app.monitor.worries import worries
from app.runs import FollowedRun
from core.profile.storage import load_profile, overridden
from core.run.folder import all_runs
from core.run.metrics import EpisodeRow, Metrics, Status
from core.run.stages import Stages
from tests.support.programs import wait_for
from tests.support.runs import made_up_run


def games(score, reward=None, count=200):
    noise = random.Random(0)
    chance = [(noise.random(), 1, 1) for _ in range(10)]
    shares = np.linspace(0, 1, count)
    return chance + [(score(s) + noise.random(), (reward or score)(s), 0) for s in shares]


def followed(run):
    one = FollowedRun(run)
    one.history.catch_up()
    return one


@pytest.mark.parametrize(
    "score, words",
    [
        (lambda share: 50 * share, "still learning"),
        (lambda share: min(50 * share, 10), "levelled off"),
        (lambda share: 0, "no better than random"),
        (lambda share: 20 if share < 0.7 else 5, "fallen back"),
    ],
)
def test_it_says_whether_it_is_learning(score, words):
    run = followed(made_up_run(games(score), random_score=0.5))
    assert words in outlook(run.status, run.history).words


@pytest.mark.parametrize(
    "changes, words, fix",
    [
        ({}, None, None),
        ({"rewarded_steps": 100, "rewarded_seconds": 1}, "Check the Score box", "Rewards"),
        ({"actor_troubles": ["", "unsure"]}, "cannot be read", "Rewards"),
        ({"actor_troubles": ["stuck"]}, "out of play", "Restart"),
        ({"actor_troubles": ["late"]}, "late", "Game"),
        ({"value": 900}, "running away", "Settings"),
        ({"games": games(lambda _: 1, lambda share: 9 * share)}, "score is not rising", "Rewards"),
    ],
)
def test_each_fault_gets_one_warning_that_leads_to_its_fix(changes, words, fix):
    run = followed(made_up_run(**{"games": games(lambda share: 9 * share)} | changes))
    found = [(words in w.words, w.fix) for w in worries(run.profile, run.status, run.history)]
    assert found == [(True, fix)] * bool(words)


def test_a_long_run_is_sampled_evenly_and_the_same_whenever_it_is_opened():
    run = made_up_run([])
    early = followed(run)
    with Metrics(run) as metrics:
        for start in range(0, 21_000, 3000):
            rows = [EpisodeRow(n, n, 0, 1, "game_over", 0) for n in range(start, start + 3000)]
            metrics.record(Status(), rows)
            early.history.catch_up()
    steps = early.history.episodes.steps
    assert set(np.diff(steps)) == {8} and steps[-1] == 20_999
    assert np.array_equal(steps, followed(run).history.episodes.steps)


@given(st.lists(st.integers(-99, 99)), st.integers(1, 9))
def test_smoothing_is_the_mean_of_the_last_few(values, window):
    slow = [np.mean(values[max(end - window, 0) : end]) for end in range(1, len(values) + 1)]
    assert smoothed(np.array(values, float), window) == pytest.approx(slow)


def test_clips_keep_to_their_budget_and_stay_spread_over_the_whole_run(tmp_path):
    clips = Stages(tmp_path, ".mp4")
    for steps in range(300):
        clips.path(steps).write_bytes(bytes(2**10))
        clips.thin(budget_mb=20 / 2**10)
    kept = clips.all()
    assert (len(kept), kept[0], kept[-1]) == (20, 0, 299) and np.diff(kept).max() < 2 * 300 / 19


def test_exports_hold_every_game_and_no_formula(tmp_path):
    runs = [made_up_run([(-2, 1, 1), (None, 1, 0), (7, 3, 0)], name=n) for n in ("=1+1", 'é, "x"')]
    export_csv(runs, tmp_path / "games.csv")
    rows = list(csv.DictReader((tmp_path / "games.csv").read_text("utf-8-sig").splitlines()))
    assert [row["run"] for row in rows] == ["'=1+1"] * 3 + ['é, "x"'] * 3
    assert [(row["score"], row["active_seconds"]) for row in rows[:3]] == [
        ("-2", "1.0"),
        ("", "2.0"),
        ("7", "3.0"),
    ]
    export_tensorboard(runs[:1], tmp_path)
    events = EventAccumulator(str(tmp_path / "1-1")).Reload()
    scores = [(e.step, make_ndarray(e.tensor_proto)) for e in events.Tensors("game/score")]
    assert scores == [(100, -2), (300, 7)]


def test_only_the_settings_that_differ_are_listed():
    other = overridden(load_profile("bounce"), ["training.discount=0.5", "rewards.0.amount=2"])
    table = differences([made_up_run([]), made_up_run([], profile=other)])
    assert table.pop("seed") and table.pop("training.discount")[1] == "0.5"
    assert table == {"rewards.0.amount": ["1.0", "2.0"]}


def test_deleting_a_run_spares_the_users_own_files(tmp_path):
    inside, outside = made_up_run([]), made_up_run([], folder=tmp_path / "work")
    outside.remember()
    (tmp_path / "work" / "notes.txt").write_text("mine")
    assert all_runs() == [outside, inside]
    for run in all_runs():
        run.delete()
    assert all_runs() == [] and not inside.folder.exists()
    assert [path.name for path in outside.folder.iterdir()] == ["notes.txt"]


def test_a_run_that_failed_to_start_from_the_window_is_followed_again_once_it_is_live():
    untrusted = load_profile("bounce").changed(source={"kind": "program", "command": "true"})
    run = made_up_run([], profile=untrusted)
    window = FollowedRun(run)
    window.train()
    wait_for(lambda: window.refresh() or not window.is_live)
    assert window.status.state == "failed" and "--trust" in window.status.message
    with run.owned(), Metrics(run) as metrics:
        metrics.record(Status(state="learning"), [])
        window.refresh()
    assert window.is_playing


def test_a_run_without_names_or_evaluations_opens_whole():
    run = made_up_run(games(lambda share: share))
    (run.folder / "run.json").write_text('{"format": 1, "began": "2027-01-02T10:00:00", "seed": 1}')
    with closing(sqlite3.connect(run.metrics_file)) as db, db:
        db.executescript("DROP TABLE evaluations; DROP TABLE mixes")
        db.execute("UPDATE status SET json = ?", [json.dumps({"steps": 21_000, "best_score": 4})])
    old = followed(run)
    assert (old.name, old.status.best_score, len(old.history.episodes.score)) == ("Bounce", 4, 210)
    assert list(worries(old.profile, old.status, old.history)) == []
