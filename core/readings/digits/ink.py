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
_FLAT = 4
_SAME_COLOUR = 24
_LEAST_CONTRAST = 36
_LEAST_FLAT_CONTRAST = 10  # where the background has no texture at all
_FAINTEST_INK = 0.7  # of the strongest; what has under half of this is taken for background
_TRIED_COLOURS = 6
_LEAST_PANEL = 0.2  # of the crop


def background(pixels: Pixels) -> Pixels:
    """The commonest colour, but a row's own where a stripe or a gradient runs across the crop."""
    usual = commonest(pixels)
    paper = np.empty_like(pixels)
    paper[:] = usual
    if (panel := _on_panel(pixels, paper)) is not None:
        return panel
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
    is_flat = 2 * cv2.countNonZero(contrast) < contrast.size
    if strongest < (_LEAST_FLAT_CONTRAST if is_flat else _LEAST_CONTRAST):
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


def hollows(cover: Cover) -> Cover:
    """The insides of outlined digits that are filled with the background's colour."""
    outlines = (cover > HALF_COVERED).view(np.uint8)
    contours, family = cv2.findContours(outlines, cv2.RETR_TREE, cv2.CHAIN_APPROX_SIMPLE)
    insides = np.zeros_like(cover)
    for place in range(len(contours)):
        parent = family[0, place, 3]
        if parent >= 0 and family[0, parent, 3] < 0:
            cv2.drawContours(
                insides, contours, place, 255, cv2.FILLED, hierarchy=family, maxLevel=1
            )
    return cast(Cover, cv2.subtract(insides, cover))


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
    return cast("NDArray[np.uint8]", cv2.max(cv2.max(red, green), blue))


def _on_panel(pixels: Pixels, page: Pixels) -> Pixels | None:
    """Where the box holds a panel and some of the page around it, only the panel counts."""
    off_page = distance(pixels, page) > _SAME_COLOUR
    if np.count_nonzero(off_page) < _LEAST_PANEL * off_page.size:
        return None
    colour = _commonest_of(pixels[off_page])
    own = (distance(pixels, np.full_like(pixels, colour)) <= _FLAT).view(np.uint8)
    contours, family = cv2.findContours(own, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    if not contours:
        return None
    largest = max(range(len(contours)), key=lambda place: cv2.contourArea(contours[place]))
    area, (_, _, width, height) = (
        cv2.contourArea(contours[largest]),
        cv2.boundingRect(contours[largest]),
    )
    if area < max(_LEAST_PANEL * own.size, 0.93 * (width - 1) * (height - 1)):
        return None
    # A blocky 0 or 8 is a rectangle with holes too, but its holes are few and plain.
    holes = [contours[place] for place in np.flatnonzero(family[0, :, 3] == largest).tolist()]
    is_roomy = width * height > 12 * sum(map(cv2.contourArea, holes)) > 0
    if len(holes) < 3 and all(map(_is_convex, holes)) and not is_roomy:
        return None
    panel = cv2.fillPoly(np.zeros_like(own), [contours[largest]], 1)
    if np.count_nonzero(own > panel) > 0.05 * area:
        return None  # it is the outline of some digits, and there are more
    # One band of a gradient is a flat rectangle too, but has no edge.
    beyond = pixels[cv2.dilate(panel, _square(3)) > cv2.dilate(panel, _square(2))]
    if not len(beyond) or np.median(np.abs(beyond.astype(int) - colour).max(axis=1)) < _SAME_COLOUR:
        return None
    return cast(Pixels, np.where(panel[..., None], np.array(colour, np.uint8), pixels))


def _is_convex(contour: cv2.typing.MatLike) -> bool:
    return cv2.contourArea(contour) >= 0.85 * cv2.contourArea(cv2.convexHull(contour))


def commonest(pixels: Pixels) -> Colour:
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
