import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from capture.crops import scale
from core.readings.colour import ColourReading
from core.readings.number import parse_number, read_number
from core.readings.picture import PictureReading


def written(text, ink="white", paper="navy", size=24):
    image = Image.new("RGB", (8 * size, 2 * size), paper)
    ImageDraw.Draw(image).text((size / 2, size / 3), text, ink, ImageFont.load_default(size))
    return np.asarray(image)


@pytest.mark.parametrize("look", [{}, {"ink": "black", "paper": "white", "size": 14}, {"size": 90}])
@pytest.mark.parametrize(
    "text, value", [("0", 0), ("7", 7), ("00450", 450), ("12,345", 12345), ("Score: 860", 860)]
)
def test_numbers_are_read(text, value, look):
    assert read_number(written(text, **look)) == value


def test_what_is_not_one_number_is_unsure_and_never_zero():
    noise = np.random.default_rng(0).integers(256, size=(30, 90, 3), dtype=np.uint8)
    for pixels in written(""), written("PAUSED"), written("3 / 5"), noise, noise[:1, :1]:
        assert read_number(pixels) is None


@pytest.mark.parametrize(
    "text, value",
    [
        ("-40", -40),
        ("$25", 25),
        ("1.5", 1.5),
        ("80%", 80),
        ("LEVEL3", 3),
        ("12 pts", 12),
        ("12.345", None),
        ("1,23", None),
        ("S00", None),
        ("SCORE-120", None),
        ("1.5 K", None),
        ("12 O", None),
        ("1O5", None),
        ("HI 12 34", None),
        ("\uff11\uff12", None),
    ],
)
def test_text_is_taken_for_a_number_only_when_nothing_else_could_be_meant(text, value):
    assert parse_number(text) == value


def test_the_share_of_a_colour():
    bar = np.zeros((4, 10, 3), np.uint8)
    bar[:, :3], bar[:, 3] = (250, 10, 0), (200, 0, 0)
    assert ColourReading(box="", colour="#FF0000").reader()(bar) == 0.3
    assert ColourReading(box="", colour="#ff0000", tolerance=60).reader()(bar) == 0.4


def test_a_picture_matches_itself_even_rescaled_but_not_its_background_or_other_words():
    match = PictureReading.of("", written("GAME OVER")).reader()
    assert match(written("GAME OVER")) == 1
    assert match(scale(written("GAME OVER"), (288, 72))) > 0.9
    assert match(written("")) < 0.1 and match(written("GET READY")) < 0.5


def test_a_plain_picture_is_matched_by_its_colour():
    match = PictureReading.of("", written("", paper="red")).reader()
    assert match(written("", paper="#fe0101")) > 0.9 and match(written("", paper="blue")) == 0
