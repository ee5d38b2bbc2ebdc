import itertools
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from pydantic import ValidationError

from capture.errors import BadInput
from core.pictures import encode
from core.readings import ocr
from core.readings.digits.notation import Notation
from core.readings.number import NumberReading, UnsureCrops
from tests.support.lettering import (
    BLACK,
    NAVY,
    WHITE,
    narrow,
    plain,
    runes,
    scenery,
    seven_segment,
    terminal,
    written,
)
from tests.support.programs import pixelpupil

_boxes = itertools.count()


def number(**settings):
    """Equal readings share what they have seen, so each gets a box of its own."""
    return NumberReading(box=str(next(_boxes)), **settings)


def knowing_runes():
    return number().taught(runes("01234"), "01234").taught(runes("56789"), "56789")


def status(gold, hp, most_hp=12):
    return terminal(f"Level: 1  Gold: {gold}  Hp: {hp}({most_hp})  Str: 16(16)  Arm: 4")


@pytest.fixture
def ocr_calls(monkeypatch):
    """Grows by one whenever the real model runs."""
    calls, (session, _) = [], ocr.load_recogniser()
    run = session.run
    monkeypatch.setattr(session, "run", lambda *given: calls.append(1) or run(*given))
    return calls


@pytest.mark.parametrize(
    ("shown", "value"),
    [
        ("0", 0),
        ("1", 1),
        ("1170", 1170),
        ("000450", 450),
        ("12,345", 12345),
        ("1,234,567", 1234567),
        ("1.234.567", 1234567),
        ("12 345", 12345),
        ("Score: 980", 980),
        ("SCORE 1500", 1500),
        ("250 pts", 250),
        ("x3", 3),
        ("-75", -75),
        ("+40", 40),
        ("$1,250", 1250),
        ("-$30", -30),
        ("3.5", 3.5),
        ("0,25", 0.25),
        ("1,234.50", 1234.5),
        ("87%", 87),
        ("02:35", 155),
        ("1:02:03", 3723),
    ],
)
def test_the_forms_of_a_number(shown, value):
    assert number().value(written(shown)) == value


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("€9,99", 9.99),
        ("£ 40", 40),
        ("12'345", 12345),
        ("1:05.5", 65.5),
        ("12,34,5", None),
        ("1:75", None),
        ("1O5", None),
        ("S00", None),
        ("Level-3", None),
        ("1" * 16, None),
    ],
)
def test_text_that_may_mean_something_else_is_no_number(text, value):
    assert Notation().meaning(text) == value


@pytest.mark.parametrize(
    ("shown", "values"),
    [("12.345", [12345, 12.345]), ("3/5", [3, 5, 0.6]), ("12(40)", [12, 40, 0.3])],
)
def test_an_ambiguous_form_is_asked_about_once(shown, values):
    reading, crop = number(), written(shown)
    assert reading.value(crop) is None
    question = reading.inspect(crop).question
    answered = [reading.changed(**settings) for settings in question.answers.values()]
    assert [each.value(crop) for each in answered] == values
    assert not any(each.inspect(written(shown.replace("2", "7"))).question for each in answered)


def test_typing_a_value_answers_the_question_too():
    assert number().taught(written("12.345"), "12345").value(written("54.321")) == 54321


def test_a_number_is_found_after_its_label_as_the_fields_shift():
    hp, most_hp, gold = number(after="Hp"), number(after="Hp", part="second"), number(after="Gold")
    for values in (0, 12, 12), (37, 9, 12), (1450, 108, 120):
        assert (gold.value(status(*values)), hp.value(status(*values))) == values[:2]
    assert most_hp.value(status(5, 9, 30)) == 30
    assert hp.value(terminal("Level: 1  Gold: 25  Str: 16(16)")) is None


def test_the_other_fields_of_a_status_line_cost_no_ocr(ocr_calls):
    read = number(after="Hp").reader()
    assert [read(status(gold, 12)) for gold in (0, 1)] == [12, 12]
    ocr_calls.clear()
    assert {read(status(gold, 12)) for gold in range(2, 2000, 97)} == {12}
    assert not ocr_calls


def test_a_label_may_stand_above_its_number():
    panel = plain((260, 64))
    for text, at in ("SCORE", (8, 2)), ("BEST", (170, 2)), ("128", (20, 32)), ("4096", (168, 32)):
        panel = written(text, panel, at)
    assert [number(after=label).value(panel) for label in ("Score", "Best")] == [128, 4096]


def test_a_label_is_told_from_a_longer_one():
    line = terminal("High Score: 900    Score: 35")
    assert [number(after=label).value(line) for label in ("Score", "High Score")] == [35, 900]


@pytest.mark.parametrize("fill", [WHITE, NAVY])
def test_outlined_digits(fill):
    reading, rim = number(), BLACK if fill == WHITE else WHITE
    for value in 2048, 97, 31650:
        crop = written(str(value), plain((160, 48)), height=32, colour=fill, outline=rim)
        assert reading.value(crop) == value


@pytest.mark.parametrize("unlit", [BLACK, (50, 8, 6)])
def test_seven_segment_digits(unlit):
    reading = number()
    for digits in "1234", "5678", "0090":
        assert reading.value(seven_segment(digits, unlit=unlit)) == int(digits)


def test_a_moving_background_gives_no_wrong_value():
    read, values = number().reader(), range(1000, 9000, 197)
    seen = [read(written(str(value), scenery(7 * step))) for step, value in enumerate(values)]
    assert all(got in (value, None) for got, value in zip(seen, values, strict=True))
    assert seen.count(None) <= 2


def test_a_box_with_no_score_is_unsure():
    noise = np.random.default_rng(0).integers(0, 256, (36, 160, 3), np.uint8)
    ball = cv2.circle(plain(), (40, 18), 9, WHITE, -1)
    bars = cv2.rectangle(plain(), (40, 8), (44, 28), WHITE, -1)
    crops = [plain(), plain((1, 1)), noise, scenery(3), ball, bars]
    crops += [written(words) for words in ("GAME OVER", "Score:", "SOS", "PAUSED")]
    for reading in number(), number().taught(written("1234567890"), "1234567890"):
        assert [reading.value(crop) for crop in crops] == [None] * len(crops)


def test_digits_at_the_edge_give_a_warning_and_a_cut_digit_no_value():
    reading, whole = number(), written("8358")
    assert not reading.inspect(whole).warning
    assert "left" in reading.inspect(whole[:, 14:]).warning
    assert reading.value(whole[:, 14:]) is None
    assert "bottom" in reading.inspect(whole[:24]).warning


def test_other_fields_at_the_edge_give_no_warning():
    reading, crop = number(after="Gold"), status(25, 12)[:, 6:190]
    assert (reading.value(crop), reading.inspect(crop).warning) == (25, "")


def test_typed_values_teach_digits_that_ocr_cannot_read():
    assert number().value(runes("7305")) is None
    reading = knowing_runes()
    assert [reading.value(runes(d)) for d in ("7305", "9", "118246")] == [7305, 9, 118246]
    assert reading.value(cv2.resize(runes("7305"), None, fx=1.7, fy=1.7)) == 7305
    assert NumberReading.model_validate(reading.model_dump()) == reading


def test_a_digit_that_was_never_typed_stays_unsure():
    reading = number().taught(runes("01234"), "01234")
    assert [reading.value(runes(digits)) for digits in ("431", "481")] == [431, None]


@pytest.mark.parametrize("typed", ["1", "188"])
def test_a_zero_is_not_taken_for_two_taught_ones(typed):
    assert number().taught(narrow(typed), typed).value(narrow("101")) in (101, None)


def test_leading_zeros_need_not_be_typed():
    assert number().taught(runes("00452"), "452").value(runes("02504")) == 2504


@pytest.mark.parametrize("typed", ["", "many", "12,34,5", "1234567", "7777"])
def test_a_typed_value_that_cannot_be_true_is_refused(typed):
    with pytest.raises(BadInput):
        number().taught(written("7305"), typed)


def test_a_damaged_example_in_a_profile_is_refused():
    example = knowing_runes().examples[0].model_dump()
    for damage in {"typed": "many"}, {"picture": "AAAA"}:
        with pytest.raises(ValidationError):
            number(examples=[example | damage])


def test_a_slip_in_typing_is_put_right_by_typing_again():
    slipped = number().taught(runes("120"), "126")
    assert slipped.taught(runes("120"), "120").value(runes("201")) == 201
    assert slipped.taught(runes("2100"), "2100").value(runes("201")) == 201


def test_a_likely_slip_is_obeyed_with_a_warning_until_a_second_value_settles_it():
    slipped, crop = number().taught(written("1250"), "1260"), written("355")
    assert slipped.value(crop) == 366
    assert "the 6 looks like a 5" in slipped.inspect(crop).warning
    for value in 355, 366:
        settled = slipped.taught(crop, str(value))
        assert settled.value(written("535")) == {355: 535, 366: 636}[value]
        assert not settled.inspect(crop).warning


def test_the_most_useful_unsure_crops_are_asked_about_until_all_are_read():
    shown = {runes(digits).tobytes(): digits for digits in ("1", "11", "1234", "90", "567", "88")}
    reading, unsure, asked = number(), UnsureCrops(), []
    for crop in plain(), *map(runes, shown.values()):
        unsure.add(crop)
    while (crop := unsure.most_useful(reading)) is not None:
        asked.append(shown[crop.tobytes()])
        reading = reading.taught(crop, asked[-1])
    assert asked == ["1234", "567", "90", "88"]


def test_a_dismissed_crop_is_not_asked_about_again_wherever_it_shows():
    unsure = UnsureCrops()
    unsure.add(written("PAUSED"))
    unsure.dismiss(unsure.most_useful(number()))
    unsure.forget()
    unsure.add(written("PAUSED", at=(20, 6)))
    assert unsure.most_useful(number()) is None


def test_a_new_number_of_known_digits_costs_no_ocr(ocr_calls):
    read = number().reader()
    assert all(read(written(f"{value:05}")) == value for value in range(30))
    ocr_calls.clear()
    assert all(read(written(f"{value:05}")) == value for value in range(30, 9000, 71))
    assert not ocr_calls


def test_a_busy_box_is_rationed_and_a_number_that_follows_is_read_at_once(ocr_calls):
    read = number().reader()
    for step in range(20):
        assert read(written("PAUSED", at=(step, 4))) is None
    ocr_calls.clear()
    for step in range(20, 70):
        assert read(written("PAUSED", at=(step, 4))) is None
    assert len(ocr_calls) <= 2
    assert [read(written("640")) for _ in range(2)][-1] == 640


def test_copies_in_threads_share_one_reading():
    reading, values = number(), range(1000, 9000, 331)
    with ThreadPoolExecutor(4) as threads:
        seen = threads.map(lambda value: reading.reader()(written(str(value))), values)
    assert list(seen) == list(values)


def test_the_read_command_learns_from_examples(tmp_path):
    crops = {"a": runes("01234"), "b": runes("4031"), "c": written("-1,250.5"), "d": plain()}
    a, b, c, d = files = [tmp_path / f"{name}=.png" for name in crops]
    for file, crop in zip(files, crops.values(), strict=True):
        file.write_bytes(encode(crop))
    assert pixelpupil("read", b, c, d).stdout.split() == ["?", "-1250.5", "?"]
    assert pixelpupil("read", "--example", f"{a}=01234", b, d).stdout.split() == ["4031", "?"]
    assert "does not fit" in pixelpupil("read", "--example", f"{d}=5", b, status=2).stderr
