"""Separates what is written in a crop from what it is written on."""

from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from capture.crops import Pixels

# How much of each pixel is ink, from 0 to 255.
Cover = NDArray[np.uint8]
Colour = tuple[int, int, int]

HALF_COVERED = 127
_SAME_COLOUR = 24
_LEAST_CONTRAST = 36
_FAINTEST_INK = 0.7  # of the strongest; what has under half of this is taken for background
_TRIED_COLOURS = 6


def background(pixels: Pixels) -> Pixels:
    """The commonest colour, but a row's own where a stripe or a gradient runs across the crop."""
    usual = _commonest(pixels)
    paper = np.empty_like(pixels)
    paper[:] = usual
    middles = np.sort(pixels[:, :: max(pixels.shape[1] // 16, 1)], axis=1)
    middles = middles[:, middles.shape[1] // 2, None]
    even = distance(pixels, np.repeat(middles, pixels.shape[1], axis=1)) <= _SAME_COLOUR
    across = even[:, 0] & even[:, -1]
    # In a tight box, the top of a digit also runs from side to side.
    if pixels.shape[1] < 1.2 * len(pixels):
        across &= np.abs(middles[:, 0].astype(int) - usual).max(axis=1) <= _LEAST_CONTRAST
    paper[across] = middles[across]
    return paper


def unlike(pixels: Pixels, paper: Pixels) -> Cover:
    """Whatever stands out from a plain background, in any colour."""
    contrast = distance(pixels, paper)
    strongest = int(contrast.max())
    if strongest < _LEAST_CONTRAST:
        return np.zeros_like(contrast)
    nearby = cv2.dilate(contrast, _square(len(pixels) // 10 + 1))
    return cast(
        Cover, cv2.divide(contrast, np.maximum(nearby, int(strongest * _FAINTEST_INK)), scale=255)
    )


def like(pixels: Pixels, colour: Colour) -> Cover:
    """Strokes of one colour, whatever is behind or around them."""
    away = distance(pixels, np.full_like(pixels, colour))
    around = cv2.morphologyEx(away, cv2.MORPH_CLOSE, _square(len(pixels) // 6 + 1))
    cover = cv2.divide(cv2.subtract(around, away), np.maximum(around, _LEAST_CONTRAST), scale=255)
    # A patch of background may be nearer to the colour than its surroundings, yet never reach it.
    reached = (away <= np.minimum(around // 4, 2 * _SAME_COLOUR)).astype(np.uint8)
    return cast(Cover, cover * cv2.dilate(reached, _square(1)))


def likely_colours(pixels: Pixels) -> list[Colour]:
    """The colours that thin strokes have in this crop, commonest first."""
    kernel = _square(len(pixels) // 6 + 1)
    ridges = np.maximum(
        distance(pixels, cast(Pixels, cv2.morphologyEx(pixels, cv2.MORPH_OPEN, kernel))),
        distance(pixels, cast(Pixels, cv2.morphologyEx(pixels, cv2.MORPH_CLOSE, kernel))),
    )
    strokes = pixels[ridges > max(ridges.max() // 3, _LEAST_CONTRAST)]
    colours: list[Colour] = []
    while len(strokes) and len(colours) < _TRIED_COLOURS:
        colours.append(_commonest_of(strokes))
        strokes = strokes[np.abs(strokes.astype(int) - colours[-1]).max(axis=1) > 2 * _SAME_COLOUR]
    return colours


def are_alike(one: Colour, other: Colour) -> bool:
    return all(abs(a - b) <= _SAME_COLOUR for a, b in zip(one, other, strict=True))


def distance(one: Pixels, other: Pixels) -> NDArray[np.uint8]:
    """The largest difference among each pixel's channels."""
    red, green, blue = cv2.split(cv2.absdiff(one, other))
    return cast(NDArray[np.uint8], cv2.max(cv2.max(red, green), blue))


def _commonest(pixels: Pixels) -> Colour:
    """The rim counts extra: in a tight box, bold digits take more room than their background."""
    rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    inside = pixels.reshape(-1, 3)
    return _commonest_of(np.concatenate([rim, inside[:: max(len(inside) // len(rim) // 2, 1) | 1]]))


def _commonest_of(colours: Pixels) -> Colour:
    bins = (colours >> 4) @ np.array([256, 16, 1])
    alike = colours[bins == np.bincount(bins).argmax()]
    red, green, blue = np.sort(alike, axis=0)[len(alike) // 2].tolist()
    return red, green, blue


def _square(radius_px: int) -> NDArray[np.uint8]:
    return np.ones((2 * radius_px + 1, 2 * radius_px + 1), np.uint8)
