"""Tiny games with the awkward habits of real ones."""

import pytest

from core.engine import Engine
from core.macros import MacroFailed
from core.policy import Repeat
from core.steps import Ending
from tests.support.probes import STEP_MS, Corridor, Fountain, Probe, lit, probe_profile, steps_of


def press(key, **more):
    return {"kind": "press", "keys": [key], "ms": STEP_MS, **more}


def macro(*steps, **more):
    return {"steps": steps, **more}


def unlit(lamp, **more):
    return {"kind": "below", "reading": lamp, "value": 0.5, **more}


def episodes(steps):
    return [step.episode for step in steps if step.episode]


def test_a_prompt_that_swallows_keys_is_answered_within_the_step(use_probe):
    class Nagging(Corridor):
        def play(self, keys):
            if self.busy:
                assert "a" not in keys
                self.asked -= "enter" in keys
                self.busy = self.asked > 0
            elif "a" in keys:
                super().play(keys)
                self.busy, self.asked = self.state == 1, 3

    use_probe(Nagging)
    profile = probe_profile(prompts=[macro(press("enter"), when=lit("busy"))])
    games = episodes(steps_of(profile, Repeat(1), 400))
    assert len(games) > 1 and {game[1:4] for game in games} == {(1, 3, Ending.GAME_OVER)}

    deaf = probe_profile(prompts=[macro(press("y"), when=lit("busy"), tries=2)])
    with pytest.raises(MacroFailed, match="prompt was still showing after 2 tries"):
        steps_of(deaf, Repeat(1), 400)


class Menus(Probe):
    """Opens on a title. Leaving asks a question, and so does every second restart."""

    launches, log = 0, None

    def __init__(self, seed=None):
        super().__init__(seed)
        type(self).launches += 1
        self.screen, self.games, self.held = "title", 0, set()

    def tick(self, keys):
        pressed, self.held = set(keys) - self.held, set(keys)
        after_restart = "question" if self.games % 2 else "play"
        ways = {
            "title": {"enter": "play"},
            "play": {"a": "end", "escape": "question"},
            "end": {"space": after_restart},
            "question": {"y": "play"},
        }[self.screen]
        for key in pressed:
            self.log.append(key if key in ways else f"stray {key}")
            self.screen = ways.get(key, self.screen)
            self.games += self.screen == "end"
        self.over, self.busy = self.screen != "play", self.screen == "question"


@pytest.fixture
def keys_in_menus(use_probe, monkeypatch):
    monkeypatch.setattr(Menus, "log", [])
    monkeypatch.setattr(Menus, "launches", 0)
    use_probe(Menus)
    return Menus.log


THREE_MACROS = {
    "start": macro(press("enter")),
    "restart": macro(press("space"), press("y", only_if=lit("busy"))),
    "leave": macro(press("escape"), {"kind": "until", "condition": lit("busy")}, press("y")),
}


def test_the_first_start_differs_and_a_question_is_answered_only_if_asked(keys_in_menus):
    steps_of(probe_profile(**THREE_MACROS), Repeat(1), 60)
    assert keys_in_menus[:9] == ["enter", "a", "space", "y", "a", "space", "a", "space", "y"]


def test_a_game_going_nowhere_is_cut_short_and_left(keys_in_menus):
    stuck = {"kind": "still", "reading": "prize", "for_ms": 200}
    games = episodes(steps_of(probe_profile(**THREE_MACROS, cut_short=stuck), Repeat(0), 60))
    assert {game.ending for game in games} == {Ending.CUT_SHORT}
    assert keys_in_menus[:5] == ["enter", "escape", "y", "escape", "y"] and Menus.launches == 1


def test_a_game_with_rewards_but_no_score_reading_can_be_left(keys_in_menus):
    profile = probe_profile(**THREE_MACROS, rewards=[{"kind": "step"}], time_limit_ms=100)
    assert len(episodes(steps_of(profile, Repeat(0), 60))) > 1
    assert keys_in_menus[:5] == ["enter", "escape", "y", "escape", "y"]


def test_a_relaunch_is_followed_by_the_first_start(keys_in_menus):
    profile = probe_profile(**THREE_MACROS | {"restart": macro({"kind": "relaunch"})})
    steps_of(profile, Repeat(1), 30)
    assert keys_in_menus[:4] == ["enter", "a", "enter", "a"] and Menus.launches > 2


def test_waiting_for_what_never_comes_times_out_and_is_tried_again(keys_in_menus):
    hanging = macro(
        press("b"), {"kind": "until", "condition": lit("prize")}, timeout_ms=100, tries=3
    )
    with pytest.raises(MacroFailed, match="No new game began in 3 tries"):
        steps_of(probe_profile(start=hanging), Repeat(0), 100)
    assert keys_in_menus == ["stray b"] * 3


def test_an_ending_that_takes_a_while_is_no_proof_of_play_meanwhile(use_probe):
    class Flickering(Probe):
        """The only sign of play is a sprite, which is sometimes missing for a moment."""

        def play(self, keys):
            self.over = self.age == 30
            self.busy = not self.over and self.age % 10 != 5

    use_probe(Flickering)
    absent = unlit("busy", for_ms=100)
    games = episodes(steps_of(probe_profile(game_over=absent), Repeat(0), 150))
    assert len(games) > 1 and all(33 <= game.steps <= 37 for game in games)
    with pytest.raises(MacroFailed):
        steps_of(probe_profile(game_over=absent, restart=macro(press("b"), tries=1)), Repeat(0), 99)


def test_a_turn_lasts_until_the_picture_settles(use_probe):
    class Sliding(Probe):
        sliding = 0

        def play(self, keys):
            assert not (self.sliding and keys)
            self.sliding = 3 if "a" in keys else max(self.sliding - 1, 0)
            self.state = (self.state + bool(self.sliding)) % 4

    use_probe(Sliding)
    steps = steps_of(probe_profile(turn_based=True, settle_ms=30), Repeat(1), 40)
    columns = [step.frames["board"][0, 0].argmax() // 2 for step in steps[:5]]
    assert columns == [0, 3, 2, 1, 0]


def test_watching_judges_a_person_as_training_would_and_sends_nothing_of_its_own(use_probe):
    use_probe(Fountain)
    profile = probe_profile(time_limit_ms=100)
    with Engine(profile) as engine:
        [stream] = engine.streams
        assert not any(stream.watch() for _ in range(100))
        stream.rehearse(profile.restart)
        games = episodes(filter(None, (stream.watch() for _ in range(30))))
    assert games[0].reward == 6


@pytest.mark.parametrize(
    "condition, is_sent",
    [
        ({"kind": "still", "reading": "over"}, True),
        ({"kind": "still", "reading": "over", "for_ms": 5 * STEP_MS}, True),
        ({"kind": "still", "reading": "busy", "for_ms": 5 * STEP_MS}, False),
        (unlit("over", for_ms=5 * STEP_MS), True),
        (unlit("busy", for_ms=5 * STEP_MS), False),
    ],
)
def test_a_step_can_depend_on_something_that_lasts(use_probe, condition, is_sent):
    pressed = set()

    class Blinking(Probe):
        def play(self, keys):
            self.busy = self.age % 4 == 3
            pressed.update(keys)

    use_probe(Blinking)
    for steps in range(4, 8):
        wait = {"kind": "wait", "ms": steps * STEP_MS}
        start = macro(press("space"), wait, press("y", only_if=condition))
        steps_of(probe_profile(start=start), Repeat(0), 30)
    assert ("y" in pressed) == is_sent
