import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.live.hands import PersonsHands
from app.setup import boxes, edits, uses
from app.setup.boxes import Role
from app.setup.draft import Draft
from app.setup.dragging import MOVE, Grip, dragged, grip_at, in_sight
from app.setup.following import follow
from app.setup.recorder import MacroRecorder
from app.setup.sentences import choices_in_words, condition_in_words
from capture.crops import Rect
from capture.errors import BadInput
from capture.source import Controls
from core.profile.macros import Click, Drag, Press, Wait
from core.profile.storage import bundled_profiles, load_profile
from resources.games.bounce_art import court

BOUNCE = load_profile("bounce")


def test_removing_a_box_takes_its_rules_and_undo_brings_them_back():
    draft = Draft(BOUNCE)
    draft.edit(boxes.remove_box(BOUNCE, "Lives"))
    assert draft.unsaved and len(draft.profile.rewards) == 1 and draft.profile.life_lost is None
    draft.undo()
    assert draft.profile == BOUNCE and not draft.unsaved


def test_renaming_a_box_renames_it_everywhere():
    renamed = boxes.rename_box(BOUNCE, "Score", "Points")
    assert renamed.score == renamed.rewards[0].reading == renamed.readings["Points"].box == "Points"
    assert boxes.rename_box(renamed, "Points", "Score") == BOUNCE


def test_a_box_can_be_given_every_role():
    for role in set(Role) - {Role.TILES, Role.TRAIL}:  # those two move the box: see test_tiles
        profile, name = boxes.change_role(BOUNCE, "Lives", role, court(0, 3))
        assert boxes.role_of(profile, name) is role
        assert profile.boxes[name] == BOUNCE.boxes["Lives"]


def test_moving_a_picture_box_keeps_the_picture_safe():
    nudged = BOUNCE.boxes["Game over"].rect.moved(5, 0)
    with pytest.raises(BadInput, match="not showing now"):
        boxes.move_box(BOUNCE, "Game over", nudged, court(0, lives=3))
    moved = boxes.move_box(BOUNCE, "Game over", nudged, court(0, lives=0))
    assert moved.readings["Game over"].reader()(nudged.of(court(9, lives=0))) == 1


def test_two_games_of_one_name_are_saved_side_by_side():
    paths = [Draft(BOUNCE.changed(name="../a: b", step_ms=ms)).save() for ms in (50, 100)]
    assert [path.name for path in paths] == ["a-b.toml", "a-b-2.toml"]
    assert [load_profile(path).step_ms for path in paths] == [50, 100]


@given(st.builds(Grip, *[st.booleans()] * 4), st.floats(-500, 500), st.floats(-500, 500))
def test_a_dragged_box_stays_inside_the_game(grip, dx, dy):
    rect = dragged(Rect(20, 30, 50, 40), grip, dx=dx, dy=dy, within=(100, 100))
    assert rect.overlap(Rect(0, 0, 100, 100)) == rect and min(rect.size) >= 4


def test_even_a_small_box_has_a_middle_and_corners():
    small = Rect(10, 10, 8, 8)
    assert grip_at(small, (14, 14), reach=6) == MOVE
    assert grip_at(small, (20, 20), reach=6) == Grip(False, False, True, True)
    assert grip_at(small, (30, 14), reach=6) is None


def test_a_macro_keeps_chords_and_pauses_but_not_the_time_before_it():
    recorder = MacroRecorder()
    for second, held in (0, ""), (5, "ctrl"), (5.1, "ctrl n"), (5.3, ""), (7, "y"), (7.01, ""):
        recorder.hear(Controls(frozenset(held.split())), second)
    assert recorder.steps == [Press(keys=["ctrl", "n"], ms=300), Wait(ms=1700), Press(keys=["y"])]


def test_a_macro_tells_clicks_from_drags():
    recorder = MacroRecorder()
    strokes = [("mouse_left", (9, 9)), ("", (10, 9)), ("mouse_right", (5, 5)), ("", (5, 50))]
    for second, (held, point) in enumerate(strokes):
        recorder.hear(Controls(frozenset(held.split()), point=point), second)
    drag = Drag(start=(5, 5), end=(5, 50), button="right")
    assert recorder.steps == [Click(at=(9, 9)), Wait(ms=1000), drag]


def test_a_click_quicker_than_a_step_reaches_the_game_where_it_was_made():
    hands, button = PersonsHands(), frozenset({"mouse_left"})
    for x, held in enumerate([frozenset()] * 3 + [button] * 4 + [frozenset()]):
        hands.add(Controls(held, point=(x, 0)))
    dealt = [(bool(controls.held), controls.point[0]) for controls in iter(hands.next, None)]
    assert dealt == [(False, 2), (True, 3), (True, 6), (False, 7)]


def test_rewards_stay_with_their_actions_when_one_is_removed():
    rules = [{"kind": "action", "action": number, "amount": number} for number in range(3)]
    profile = edits.without_action(BOUNCE.changed(rewards=rules), 0)
    assert [(rule.action, rule.amount) for rule in profile.rewards] == [(0, 0), (1, 2)]


def test_removing_a_box_takes_the_macro_steps_and_prompts_that_need_it():
    low = {"kind": "below", "reading": "Lives", "value": 0.1}
    steps = [{"kind": "until", "condition": low}, *BOUNCE.restart.steps]
    profile = BOUNCE.changed(restart={"steps": steps}, prompts=[{"when": low}], cut_short=low)
    assert boxes.remove_box(profile, "Lives") == boxes.remove_box(BOUNCE, "Lives")


def test_a_game_over_box_keeps_its_job_in_another_role():
    profile, name = boxes.change_role(BOUNCE, "Game over", Role.MOTION, court(0, 3))
    assert (name, profile.game_over.kind, profile.game_over.reading) == (name, "below", "Game over")


def test_a_suggested_threshold_follows_the_examples_but_a_typed_one_stays():
    profile, name = boxes.change_role(BOUNCE, "Game over", Role.GAME_OVER, court(0, 0))
    crops = [boxes.pixels_in(profile, name, court(0, 3))]
    crops.append(crops[0] // 2 + boxes.pixels_in(profile, name, court(0, 0)) // 2)
    screen = profile.readings[name].taught(crops, showing=False)
    suggested = edits.with_screen(profile, name, screen).game_over.value
    assert suggested == screen.suggested_threshold() > 0.5
    typed = edits.replaced(profile, ["game_over", "value"], 0.9)
    assert edits.with_screen(typed, name, screen).game_over.value == 0.9


def test_a_joined_condition_keeps_its_other_parts_when_a_box_goes():
    gone = {"kind": "below", "reading": "Lives", "value": 0.01}
    either = {"kind": "any", "of": [gone, BOUNCE.game_over]}
    steps = [{"kind": "press", "keys": ["y"], "only_if": either}]
    profile = BOUNCE.changed(game_over=either, restart={"steps": steps})
    assert uses.topics_using(profile, "Lives") == ["Rewards", "Game over", "Restart"]
    profile = boxes.remove_box(profile, "Lives")
    assert profile.game_over == profile.restart.steps[0].only_if == BOUNCE.game_over


def test_a_new_role_keeps_the_rules_the_colour_and_the_place_in_the_list():
    profile, _ = boxes.change_role(BOUNCE, "Lives", Role.BAR, court(0, 3))
    assert (profile.rewards, profile.life_lost) == (BOUNCE.rewards, BOUNCE.life_lost)
    assert profile.readings["Lives"].colour == BOUNCE.readings["Lives"].colour
    assert list(profile.boxes) == list(BOUNCE.boxes)


def test_a_game_that_ends_when_a_picture_goes_still_does_with_words_for_it():
    absent = {"kind": "below", "reading": "Game over", "value": 0.3, "for_ms": 1500}
    profile = BOUNCE.changed(game_over=absent)
    profile, _ = boxes.change_role(profile, "Game over", Role.TEXT, court(0, 0))
    assert condition_in_words(profile, profile.game_over) == "Game over does not show for 1.5 s"


def test_taught_digits_outlast_a_change_between_score_and_number():
    taught = BOUNCE.readings["Score"].taught(boxes.pixels_in(BOUNCE, "Score", court(7, 3)), "7")
    profile = boxes.with_part(BOUNCE, "Score", taught)
    profile, name = boxes.change_role(profile, "Score", Role.NUMBER, court(0, 3))
    assert (name, profile.score, profile.rewards) == ("Number", None, BOUNCE.rewards[1:])
    profile, name = boxes.change_role(profile, name, Role.SCORE, court(0, 3))
    assert profile.readings["Score"] == taught and set(profile.rewards) == set(BOUNCE.rewards)


def test_a_second_game_over_box_joins_the_first_and_can_become_a_plain_screen():
    profile, name = boxes.add_box(BOUNCE, Rect(9, 99, 50, 50), Role.GAME_OVER, court(0, 0))
    assert profile.game_over.kind == "any" and profile.game_over.of[0] == BOUNCE.game_over
    profile, name = boxes.change_role(profile, name, Role.SCREEN, court(0, 0))
    assert name == boxes.role_of(profile, name) == "Screen"
    assert profile.game_over == BOUNCE.game_over


@pytest.mark.parametrize("example", bundled_profiles())
def test_every_box_of_an_example_can_go_or_take_any_role(example):
    profile = load_profile(example)
    picture = np.zeros((*reversed(profile.size), 3), np.uint8)
    for box in profile.boxes:
        assert box not in boxes.remove_box(profile, box).boxes
        for role in set(Role) - {boxes.role_of(profile, box), Role.TRAIL}:
            changed, name = boxes.change_role(profile, box, role, picture)
            is_ending = role is Role.SCREEN and boxes.ends_the_game(changed, name)
            assert boxes.role_of(changed, name) is (Role.GAME_OVER if is_ending else role)


def test_a_nudge_does_not_throw_away_the_examples_of_a_screen():
    profile, name = boxes.change_role(BOUNCE, "Game over", Role.GAME_OVER, court(0, 0))
    screen = profile.readings[name].taught([court(0, 3)], showing=False)
    profile = edits.with_screen(profile, name, screen)
    with pytest.raises(BadInput, match="Forget them first"):
        boxes.move_box(profile, name, profile.boxes[name].rect.moved(1, 0), court(0, 0))


def test_a_search_takes_another_picture_and_what_follows_it_stays_put():
    def game(x):
        pixels = np.zeros((408, 480, 3), np.uint8)
        pixels[100:120, x : x + 60] = np.random.default_rng(0).integers(0, 256, (20, 60, 3))
        return pixels

    profile, label = boxes.add_box(BOUNCE, Rect(50, 100, 20, 20), Role.PICTURE, game(50))
    profile = edits.replaced(profile, ["readings", label, "measure"], "across")
    profile = boxes.move_box(profile, label, Rect(0, 90, 400, 40), game(50))
    profile, value = boxes.add_box(profile, Rect(80, 100, 30, 20), Role.NUMBER, game(50))
    profile = follow(profile, value, label, game(50))
    digits = boxes.pixels_in(profile, value, game(50))
    assert (boxes.pixels_in(profile, value, game(200)) == digits).all()

    profile = boxes.look_for(profile, label, Rect(205, 102, 12, 12), game(200))
    assert profile.readings[label].measure == "across"
    assert (boxes.pixels_in(profile, value, game(90)) == digits).all()


def test_a_zoomed_picture_never_drifts_out_of_sight():
    assert in_sight(900, length=300, room=500) == 100
    assert [in_sight(start, length=800, room=500) for start in (900, -50, -900)] == [0, -50, -300]


def test_the_mouse_actions_change_group_together():
    clicks = [{"kind": "click", "at": (x, 9)} for x in (5, 50)]
    profile = BOUNCE.changed(actions=[*BOUNCE.actions, *clicks])
    assert [action.group for action in edits.with_group(profile, 3, 2).actions] == [1, 1, 2, 2]
    assert [action.group for action in edits.with_group(profile, 0, 2).actions] == [2, 1, 1, 1]


def test_an_action_added_twice_is_pointed_out():
    assert "twice" not in choices_in_words(BOUNCE)
    assert "“Hold Left” is there twice" in choices_in_words(
        BOUNCE.changed(actions=BOUNCE.actions * 2)
    )


def test_a_new_gate_or_loss_of_life_starts_from_something_sensible():
    assert condition_in_words(BOUNCE, edits.likely_gate(BOUNCE)) == "not (Game over is above 50%)"
    assert edits.likely_loss_of_life(BOUNCE) == BOUNCE.life_lost


def test_a_view_is_made_to_follow_a_colour_from_where_it_is():
    frogger = load_profile("frogger").variant(None)
    picture = np.zeros((210, 160, 3), np.uint8)
    loose = follow(frogger, "View", None, picture)
    with pytest.raises(BadInput, match="not showing"):
        follow(loose, "View", "Frog", picture)
    picture[150:157, 60:67] = 110, 156, 66
    following = follow(loose, "View", "Frog", picture)
    before = boxes.pixels_in(following, "View", picture)
    moved = np.roll(picture, (-52, 20), axis=(0, 1))
    assert before.any() and following.boxes["View"].rect == loose.boxes["View"].rect
    assert np.array_equal(boxes.pixels_in(following, "View", moved), before)
