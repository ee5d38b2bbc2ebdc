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


def test_a_view_keeps_its_picture_in_the_middle_up_to_the_edge_and_round_it():
    def field(player_x):
        picture = np.full((60, 320, 3), 50, np.uint8)
        picture[20:30, 310:320] = 200
        picture[20:30, player_x : player_x + 10] = np.eye(10)[..., None] * 255
        return picture

    def middle_rows(**more):
        settings = following(Rect(100, 20, 10, 10), field(100), Rect(80, 0, 50, 50), **more)
        settings["views"] = {"near": {"box": "box", "width": 5, "height": 5}}
        seen = sights([field(x) for x in (100, 290, 10)], **settings)
        return [sight.frames["near"][0, 2].tolist() for sight in seen]

    assert middle_rows() == [[50, 50, 26, 50, 50], [50, 50, 26, 50, 200], [0, 50, 26, 50, 50]]
    assert middle_rows(wraps=True)[2] == [200, 50, 26, 50, 50]
