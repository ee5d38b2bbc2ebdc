import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.profile.actions import NOTHING
from core.profile.storage import load_profile
from core.rules.referee import Referee

ONLY_SCORE = [{"kind": "rises", "reading": "Score"}]
BOUNCE = load_profile("bounce")
# A colour's values are taken as they come, where a number's must be borne out.
AS_SEEN = {**BOUNCE.readings, "Score": {"kind": "colour", "box": "Score"}}


def verdicts(scores, lives=None, **rules):
    referee = Referee(BOUNCE.changed(**{"rewards": ONLY_SCORE, "readings": AS_SEEN} | rules))
    return [
        referee.judge({"Score": score, "Lives": life, "Game over": 0}, 100, NOTHING)
        for score, life in zip(scores, lives or [1] * len(scores), strict=True)
    ]


def rewards(scores, *rules):
    return [verdict.reward for verdict in verdicts(scores, rewards=rules)]


def score_is(kind, value=0, **more):
    return {"kind": kind, "reading": "Score", "value": value, **more}


def score_rewards(scores, **changes):
    return [verdict.reward for verdict in verdicts(scores, readings=BOUNCE.readings, **changes)]


TROUBLES = st.sampled_from(["none", "blink", "count up", "cover", "wild"])


@given(st.lists(st.tuples(st.integers(0, 5000), TROUBLES), min_size=1))
def test_rewards_add_up_to_the_rise_whatever_befalls_the_score(gains):
    total, shown = 7, [7]
    for gain, trouble in gains:
        shown += {
            "none": [],
            "blink": [None] * 5,
            "count up": [total + gain * part // 6 for part in range(6)],
            "cover": [total // 100 or None] * 5,
            "wild": [88_888_888],
        }[trouble]
        total += gain
        shown += [total, total]
    given_out = score_rewards(shown)
    assert sum(given_out) == total - 7
    assert min(given_out) >= 0


def test_a_lone_wild_reading_gives_nothing_and_a_true_jump_is_paid():
    assert score_rewards([10, 10, 9910, 10, 11]) == [0, 0, 0, 0, 1]
    assert score_rewards([10, 10, 9910, 9910, 9911]) == [0, 0, 0, 9900, 1]


def test_a_jump_that_has_proved_true_is_paid_at_once_the_next_time():
    assert score_rewards([0, 50, 50, 100]) == [0, 0, 50, 50]


def test_a_score_that_goes_back_to_its_start_is_a_new_game():
    judged = verdicts([0, 1, 2, 3, *[0] * 11], readings=BOUNCE.readings)
    assert sum(verdict.reward for verdict in judged) == 3
    assert [verdict.new_game for verdict in judged] == [False] * 14 + [True]


def test_a_score_left_from_the_last_game_costs_nothing():
    assert score_rewards([350, 350, 0, 0, 1, 2]) == [0, 0, 0, 0, 1, 1]


def test_points_that_the_game_takes_away_count_against_it():
    assert sum(score_rewards([0, 5, 5, 0, 0, -5, -5], score_can_fall=True)) == -5


def test_only_a_new_best_is_rewarded():
    assert rewards([2, 4, 1, 4, None, 5], {"kind": "best", "reading": "Score"}) == [
        0,
        2,
        0,
        0,
        0,
        1,
    ]


def test_steps_and_actions_are_rewarded_only_on_the_agents_turn():
    moved = {"kind": "changed", "reading": "Lives"}
    rules = [
        {"kind": "step", "amount": 1},
        {"kind": "action", "action": 0, "amount": 10},
        {"kind": "action", "action": 2, "amount": 100, "only_if": moved},
    ]
    referee, (nothing, left, right) = Referee(BOUNCE.changed(rewards=rules)), BOUNCE.moves
    turns = [(nothing, 0), (left, 1), (right, 1), (right, 0), (None, 1)]
    earned = [
        referee.judge({"Score": 0, "Lives": lives, "Game over": 0}, 100, move).reward
        for move, lives in turns
    ]
    assert earned == [11, 1, 1, 101, 0]


def test_a_fall_is_scaled_by_its_rule():
    rule = {"kind": "falls", "reading": "Score", "amount": -2, "per": 10}
    assert rewards([100, 80, 90, 85], rule) == [0, -4, 0, -1]


@pytest.mark.parametrize(
    "kind, condition, expected",
    [
        ("when", score_is("above", 5), [0, 1, 0, 0, 0, 0, 1]),
        ("while", score_is("above", 5), [0, 1, 1, 0, 1, 0, 1]),
        ("while", score_is("above", 5, for_ms=200), [0, 0, 0, 0, 1, 0, 0]),
        ("when", score_is("rose"), [0, 1, 1, 0, 0, 0, 1]),
        ("when", score_is("fell"), [0, 0, 0, 0, 0, 1, 0]),
        ("when", score_is("changed"), [0, 1, 1, 0, 0, 1, 1]),
        ("while", score_is("still"), [0, 0, 0, 0, 1, 0, 0]),
        ("while", score_is("unreadable"), [0, 0, 0, 1, 0, 0, 0]),
        ("when", score_is("readable"), [1, 0, 0, 0, 1, 0, 0]),
    ],
)
def test_rewards_from_a_condition(kind, condition, expected):
    assert rewards([1, 6, 7, None, 7, 2, 9], {"kind": kind, "condition": condition}) == expected


@pytest.mark.parametrize(
    "kind, lives, over",
    [("all", 1, False), ("any", 1, True), ("any", 0, False), ("not", 0, False), ("not", 1, False)],
)
def test_an_unknown_part_decides_nothing(kind, lives, over):
    parts = [score_is("below", 1), {"kind": "above", "reading": "Lives", "value": 0.5}]
    [verdict] = verdicts([None], [lives], game_over={"kind": kind, "of": parts})
    assert verdict.game_over == over


def test_the_gate_stays_as_it_was_while_its_reading_is_unsure():
    judged = verdicts([None, 9, None, 1, None], playing=score_is("above", 5))
    assert [verdict.playing for verdict in judged] == [False, True, True, False, False]
