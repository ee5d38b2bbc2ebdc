import numpy as np
from PIL import Image, ImageDraw, ImageFont

from capture.crops import scale
from core.readings.colour import ColourReading
from core.readings.picture import PictureReading


def written(text, ink="white", paper="navy", size=24):
    image = Image.new("RGB", (8 * size, 2 * size), paper)
    ImageDraw.Draw(image).text((size / 2, size / 3), text, ink, ImageFont.load_default(size))
    return np.asarray(image)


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
