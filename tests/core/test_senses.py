import numpy as np
from PIL import Image, ImageDraw, ImageFont

from capture.crops import Rect, scale
from capture.source import Setup
from capture.still import StillSource
from core.profile.model import Box, Profile
from core.readings.picture import PictureReading
from core.senses import Senses

SIZE = 320, 60


def sights(pictures, **settings):
    profile = Profile(name="Still", size=SIZE, source={"kind": "practice"}, **settings)
    senses = Senses(profile)
    return [senses.step(StillSource(picture, Setup(67, SIZE)), None) for picture in pictures]


def following(leader, picture, box, **more):
    sought = PictureReading.of("all", leader.of(picture), (leader.x, leader.y))
    return {
        "boxes": {
            "all": Box.of(Rect(0, 0, *SIZE)),
            "box": Box.of(box).changed(follows="leader", **more),
        },
        "readings": {"leader": sought.changed(measure="search")},
    }


def panel(x, score):
    image = Image.new("RGB", SIZE, "white")
    for text, left, top in ("SCORE", x, 2), (score, x, 28), ("BEST", x + 90, 2), (9999, x + 90, 28):
        ImageDraw.Draw(image).text((left, top), str(text), "black", ImageFont.load_default(20))
    return np.asarray(image)


def test_a_number_follows_its_label_in_a_game_of_any_size():
    settings = following(Rect(118, 2, 70, 22), panel(120, 4), Rect(114, 26, 76, 30))
    settings["readings"]["score"] = {"kind": "number", "box": "box"}
    larger = scale(panel(60, 2048), (640, 120))
    seen = sights([panel(120, 16), panel(30, 128), larger, panel(400, 0)], **settings)
    assert [sight.readings["score"] for sight in seen] == [16, 128, 2048, None]
    assert seen[1].offsets == {"box": (-90, 0)}


def test_the_tile_under_the_player_is_remembered():
    def dungeon(player_x):
        picture = np.zeros((60, 320, 3), np.uint8)
        picture[20:30, 40:50] = 255, 0, 0
        picture[20:30, player_x : player_x + 10] = np.eye(10)[..., None] * 255
        return picture

    tile = Rect(20, 20, 10, 10)
    settings = following(tile, dungeon(20), tile, beneath=True)
    settings["readings"]["stairs"] = {"kind": "colour", "box": "box", "colour": "#ff0000"}
    seen = sights([dungeon(x) for x in (20, 30, 40, 40, 50, 40)], **settings)
    assert [sight.readings["stairs"] for sight in seen] == [0, 0, 1, 1, 0, 1]


def test_a_view_without_its_background_is_the_same_on_a_new_one():
    def level(seed):
        background = np.random.default_rng(seed).integers(0, 120, (6, 32, 3), np.uint8)
        for ball_x in range(0, 100, 10):
            picture = background.repeat(10, axis=0).repeat(10, axis=1)
            picture[20:30, ball_x : ball_x + 10] = 255
            yield picture

    def bright_spots(moving_only):
        view = {"box": "all", "width": 32, "height": 6, "moving_only": moving_only}
        boxes = {"all": Box.of(Rect(0, 0, *SIZE))}
        seen = sights([*level(1), *level(2)], boxes=boxes, views={"view": view})
        return [np.argwhere(seen[last].frames["view"] > 40).tolist() for last in (9, 19)]

    first, second = bright_spots(True)
    assert first == second and [0, 2, 9] in first and len(first) <= 2
    first, second = bright_spots(False)
    assert first != second
