import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.profile.storage import load_profile
from core.referee import Referee

ONLY_SCORE = [{"kind": "rises", "reading": "Score"}]


def verdicts(scores, lives=None, **rules):
    referee = Referee(load_profile("bounce").changed(**{"rewards": ONLY_SCORE} | rules))
    return [
        referee.judge({"Score": score, "Lives": life, "Game over": 0}, 100)
        for score, life in zip(scores, lives or [1] * len(scores), strict=True)
    ]


def rewards(scores, *rules):
    return [verdict.reward for verdict in verdicts(scores, rewards=rules)]


def score_is(kind, value=0, **more):
    return {"kind": kind, "reading": "Score", "value": value, **more}


@given(st.lists(st.tuples(st.integers(0, 500), st.booleans()), min_size=1))
def test_rewards_add_up_to_the_rise_however_often_the_score_is_unsure(gains):
    total, shown = 7, [7]
    for gain, unsure in gains:
        total += gain
        shown.append(None if unsure else total)
    given_out = rewards([*shown, total], *ONLY_SCORE)
    assert sum(given_out) == total - 7
    assert not any(r for r, score in zip(given_out, shown, strict=False) if score is None)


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
