import numpy as np
import pytest

from capture.errors import Problem
from core.evaluation import Summary, evaluation_engine, play_games
from core.policy import Choice, RandomPlay, Repeat
from core.profile.storage import load_profile, overridden
from core.steps import Ending, Who
from tests.support.probes import STEP_MS, Corridor, Fountain, Probe, lit, probe_profile, steps_of


def test_bounce_is_read_truly_from_its_pixels():
    profile = load_profile("bounce")
    with evaluation_engine(profile, 40, seed=3) as engine:
        games = list(play_games(engine, RandomPlay(3, seed=3), 40))
    summary = Summary.of(games)
    assert len(games) == 40 and summary.scores == summary.true_scores and max(summary.scores) > 1
    assert all(game.reward == game.score - 3 for game in games)  # a point off for each life


def test_a_game_ends_and_the_macro_begins_the_next(use_probe):
    use_probe(Corridor)
    steps = steps_of(probe_profile(), Repeat(1), 40)
    start = next(index for index, step in enumerate(steps) if step.ending) + 1
    game = steps[start : start + 5]
    assert [step.first for step in game] == [True, False, False, False, True]
    assert [step.reward for step in game] == [0, 0, 0, 1, 0]
    assert game[3].episode[:4] == (1, 1, 3, Ending.GAME_OVER)


def test_a_time_limit_is_not_a_game_over(use_probe):
    use_probe(Fountain)
    steps = steps_of(probe_profile(time_limit_ms=100), Repeat(0), 40)
    assert {step.episode[2:4] for step in steps if step.episode} == {(6, Ending.TIME_LIMIT)}


def test_a_restart_that_never_works_is_reported(use_probe):
    use_probe(Corridor)
    wrong_key = {"steps": [{"kind": "press", "keys": ["enter"]}]}
    with pytest.raises(Problem, match="No new game began"):
        steps_of(probe_profile(restart=wrong_key), Repeat(0), 5000)


def test_behind_the_gate_nothing_is_sent_and_late_news_goes_to_the_last_step(use_probe):
    pressed_while_busy = []

    class DeathScene(Probe):
        def play(self, keys):
            if self.busy:
                pressed_while_busy.extend(keys)
            self.state += self.busy
            self.busy |= "a" in keys
            self.prize = self.over = self.state == 3

    use_probe(DeathScene)
    once, farmed = (
        {"kind": "when", "condition": lit("prize")},
        {"kind": "while", "condition": lit("busy")},
    )
    profile = probe_profile(playing={"kind": "not", "of": [lit("busy")]}, rewards=[once, farmed])
    first, last, *_ = steps_of(profile, Repeat(1), 20)
    assert first.first and (last.action, last.reward, last.ending) == (1, 2, Ending.GAME_OVER)
    assert last.duration_ms == pytest.approx(4 * STEP_MS, rel=0.05)
    assert not pressed_while_busy


def test_a_policy_gets_stacks_its_last_action_and_its_own_memory(use_probe):
    use_probe(Fountain)
    seen = []

    class Counting:
        def choose(self, observations):
            seen.extend(obs for obs in observations if obs.copy == 1)
            return [Choice(1, Who.AGENT, memory=(obs.memory or 0) + 1) for obs in observations]

    view = {"board": {"box": "board", "width": 4, "height": 6, "stack": 2, "colours": "colour"}}
    steps_of(probe_profile(time_limit_ms=100, views=view), Counting(), 15, copies=2)
    assert [obs.memory for obs in seen[:8]] == [None, 1, 2, 3, 4, 5, None, 1]
    assert [obs.last_action for obs in seen[:2]] == [0, 1]
    assert seen[0].views["board"].shape == (6, 6, 4)


def test_a_seed_fixes_every_frame_and_copies_differ():
    profile = overridden(load_profile("bounce"), ["views.Court.max_of_two=true"])

    def film(copy):
        steps = steps_of(profile, Repeat(1), 30, copies=2)
        return np.stack([step.frames["Court"] for step in steps if step.copy == copy])

    assert np.array_equal(film(0), film(0))
    assert not np.array_equal(film(0), film(1))
