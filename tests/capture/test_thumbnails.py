from capture.thumbnails import thumbnails
from tests.support.programs import wait_for

RED, BLUE = [255, 0, 0], [0, 0, 255]


def by_title(desktop):
    return {window.title: picture for window, picture in thumbnails(desktop.system, 150)}


def test_a_covered_window_shows_its_own_pixels_and_a_minimised_one_none(desktop):
    game, _ = desktop.toy()
    desktop.xterm("Cover", x=100, y=100, colour="blue")
    wait_for(lambda: (by_title(desktop)["Cover"] == BLUE).all(axis=2).any())
    assert desktop.system.locate(game.id).hidden[4:]
    picture = by_title(desktop)["Toy"]
    assert picture.shape == (100, 150, 3) and (picture == RED).all()

    desktop.xdotool("windowminimize", "--sync", game.id)
    wait_for(lambda: by_title(desktop)["Toy"].std() == 0)


def test_without_composite_the_covered_part_is_grey(desktop, monkeypatch):
    monkeypatch.setattr("capture.x11.composite.composite.extname", "Absent")
    desktop.toy()
    desktop.xterm("Cover", x=100, y=100, colour="blue")
    picture = by_title(desktop)["Toy"]
    assert (picture[0, 0] == RED).all() and picture[50, 75].std() == 0
