import numpy as np
import pytest

from capture.crops import Crop, Rect, cut


@pytest.mark.parametrize("size", [(8, 6), (15, 11), (7, 30)])
def test_a_sprite_smaller_than_an_output_pixel_is_never_lost(size):
    for x in range(0, 118, 3):
        frame = np.zeros((90, 120, 3), np.uint8)
        frame[40:43, x : x + 3] = 255
        assert cut(Crop(Rect(0, 0, 120, 90), size, "grey"), frame).any()


def test_channels_and_the_maximum_of_two_frames():
    before, now = np.zeros((2, 4, 4, 3), np.uint8)
    before[1, 2], now[2, 1] = (200, 0, 0), (100, 50, 0)
    middle = Rect(1, 1, 2, 2)
    assert cut(Crop(middle, colours="green"), now, before).tolist() == [[0, 0], [50, 0]]
    assert cut(Crop(middle, None, "red", True), now, before).tolist() == [[0, 200], [100, 0]]
