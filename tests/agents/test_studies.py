"""Recording a person's games, and learning from them."""

import numpy as np
import pytest

from agents.dqn.policy import DqnPolicy
from agents.pool.solo import in_one_process, train
from app.new_runs import create_run
from app.play.recorder import Recorder
from app.setup.draft import Draft
from capture.errors import BadInput
from core.engine import Engine
from core.evaluation import Summary, play_games
from core.policy import Choice, Repeat
from core.recordings import own_scores, recordings_in
from core.run.folder import RunSettings
from core.steps import Who
from tests.support.probes import Probe, probe_profile, steps_of


class Lock(Probe):
    """Opens to A on even notches and to nothing on odd ones, twelve times running."""

    def play(self, keys):
        self.over = ("a" in keys) != (self.state % 2 == 0)
        self.state = (self.state + 1) % 4
        self.prize = not self.over and self.age == 12
        self.over |= self.prize


class ScriptedPlayer:
    def choose(self, observations):
        notches = (obs.views["board"][0, 0].argmax() // 2 for obs in observations)
        return [Choice(int(notch % 2 == 0), Who.PERSON) for notch in notches]


def record(folder, player=None, steps=60):
    recorder = Recorder(folder, probe_profile())
    for step in steps_of(probe_profile(), player or ScriptedPlayer(), steps):
        recorder.add(step)
    recorder.finish()
    return recordings_in(folder)


@pytest.fixture(autouse=True)
def lock(use_probe):
    use_probe(Lock)


def test_a_few_recorded_games_teach_what_chance_would_never_find(tmp_path):
    profile, games = probe_profile(), record(tmp_path)
    assert own_scores(games) == [1] * 4 and games[0].steps == 12

    def score(rows):
        with in_one_process(profile) as (actor, trainer):
            if rows:
                trainer.learner.study(np.concatenate(rows))
            train(actor, trainer, 500)
            policy = DqnPolicy(profile)
            policy.load(trainer.learner.weights())
        with Engine(profile) as engine:
            return Summary.of(play_games(engine, policy, 3)).mean

    assert (score([game.rows(profile) for game in games]), score([])) == (1, 0)


def test_games_in_which_nobody_played_are_not_kept(tmp_path):
    assert record(tmp_path, Repeat(0, Who.PERSON)) == []


def test_recorded_games_follow_new_rewards_but_not_a_new_view(tmp_path):
    game = record(tmp_path / "games")[0]
    assert game.rows(probe_profile())["reward"].tolist() == [0] * 12 + [1]
    assert game.rows(probe_profile(prize=7))["reward"].tolist() == [0] * 12 + [7]
    blind = probe_profile(views={"board": {"box": "blank", "width": 8, "height": 8}})
    with pytest.raises(BadInput, match="you changed what it sees"):
        create_run(blind, RunSettings(own_games=tmp_path / "games"), studies=True)


def test_a_run_keeps_the_games_that_it_started_from_and_a_profile_takes_them_along(tmp_path):
    draft = Draft(probe_profile())
    draft.save()
    games = record(draft.own_games)
    run = create_run(draft.profile, RunSettings(own_games=draft.own_games), studies=True)
    draft.save(tmp_path / "copy.toml")
    for game in games:
        game.path.unlink()
    assert len(recordings_in(run.studied_games)) == len(recordings_in(tmp_path / "copy.games")) == 4


def test_a_damaged_game_is_named(tmp_path):
    path = record(tmp_path)[0].path
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(BadInput, match=path.name):
        recordings_in(tmp_path)
