import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from capture.crops import scale
from core.readings.colour import BarReading, ColourReading
from core.readings.motion import MotionReading
from core.readings.picture import PictureReading
from core.readings.screen import ScreenReading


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


def scene(*spots, paper="navy"):
    image = Image.new("RGB", (110, 60), paper)
    for x, y in spots:
        ImageDraw.Draw(image).ellipse((x + 1, y + 1, x + 8, y + 8), "red")
    return np.asarray(image)


ICON = PictureReading.of("", scene((0, 0))[:10, :10])


@pytest.mark.parametrize("lives", range(5))
def test_icons_are_counted_though_they_stand_closer_than_their_picture_is_wide(lives):
    count = ICON.changed(measure="count").reader()
    assert count(scene(*((5 + 9 * life, 20) for life in range(lives)))) == lives


def test_a_sprite_is_found_by_its_picture_or_its_colour_and_has_no_place_when_absent():
    for reading in ICON, ColourReading(box="", colour="#ff0000"):
        across, height = (reading.changed(measure=way).reader() for way in ("across", "height"))
        assert across(scene((25, 10))) == pytest.approx(0.25, abs=0.03)
        assert height(scene((25, 10))) == pytest.approx(0.8, abs=0.05)
        assert across(scene()) is None
    search = ICON.changed(measure="search").reader()
    assert search(scene((70, 33))) > 0.99 and search(scene()) < 0.1


@pytest.mark.parametrize("turns, grows", [*enumerate(["right", "up", "left", "down"])])
def test_a_bar_is_read_in_any_direction_through_gaps_and_by_its_empty_part(turns, grows):
    bar = np.zeros((10, 100, 3), np.uint8)
    bar[1:9, :64] = 0, 200, 0
    bar[:, 9:60:10] = 255  # segments
    bar[4, 90] = 0, 200, 0
    reading = BarReading(box="", colour="#00c800", grows=grows)
    assert reading.reader()(np.rot90(bar, turns).copy()) == 0.64
    bar[[0, 9]] = 255
    by_empty = reading.changed(colour="#000000", colour_is="empty")
    assert by_empty.reader()(np.rot90(bar, turns).copy()) == 0.64


def test_motion_is_none_on_a_frozen_screen():
    moved = MotionReading(box="").reader()
    first, second, third = (moved(scene(spot)) for spot in [(0, 0), (30, 0), (30, 0)])
    assert first is None and second > 50 and third == 0


def test_a_screen_taught_by_example_is_told_from_play_with_other_things_behind_it():
    chance = np.random.default_rng(0)

    def frame(over):
        pixels = scene(*chance.integers(0, (100, 50), (8, 2))).copy()
        if over:
            pixels[5:15, 30:80] = 255
        return pixels

    screen = ScreenReading.of("", frame(True))
    for over in True, False:
        screen = screen.taught([frame(over) for _ in range(50)], showing=over)
    read, threshold = screen.reader(), screen.suggested_threshold()
    assert all((read(frame(over)) > threshold) == over for over in [True, False] * 100)
    assert not screen.inspect(frame(True)).warning
    assert screen.taught([frame(True)], showing=False).inspect(frame(True)).warning


def test_matching_a_small_picture_against_the_box_that_it_searched_is_warned_of():
    assert "Choose Search" in ICON.inspect(scene((0, 0))).warning
    assert not ICON.inspect(ICON.pixels()).warning
