"""Finds what may be a row of letters, at a small part of the cost of OCR."""

from typing import NamedTuple, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from capture.crops import Pixels, Rect, scale, size_of, union
from core.readings.digits.ink import distance

_MOST_PIXELS = 150_000
_LEAST_CONTRAST = 40
_LEAST_HEIGHT_PX = 5
_SAME_COLOUR = 50
_MOST_BLOTS = 250
_FAR_APART = 2.5  # letter heights


class Row(NamedTuple):
    rect: Rect
    letters: int  # an estimate, as some may touch
    ink: NDArray[np.uint8]  # white on black
    pixels: Pixels  # as the game drew it, with a margin
    inside: Pixels  # without

    @property
    def is_one_colour(self) -> bool:
        colours = self.inside[self.ink > 0]
        away = np.abs(colours - np.median(colours, axis=0)).max(axis=1)
        return bool((away <= _SAME_COLOUR).mean() >= 0.7)

    def still_shows_in(self, pixels: Pixels) -> bool:
        """Every letter is where it was, whatever has moved behind it."""
        now, is_ink = self.rect.of(pixels), self.ink > 0
        if now.shape != self.inside.shape:
            return False
        lost = is_ink & (distance(now, self.inside) > _SAME_COLOUR)
        letter = np.ones(self.rect.height // 2 + 1)
        gone, whole = (np.convolve(each.sum(axis=0), letter) for each in (lost, is_ink))
        flat = np.full_like(now, np.median(now[is_ink], axis=0))
        stands_out = (distance(now, flat)[~is_ink] > _SAME_COLOUR).sum() > (~is_ink).sum() / 2
        return bool(stands_out and (gone <= 0.25 * whole + 2).all())


class _Blot(NamedTuple):
    rect: Rect
    area_px: int
    label: int


def small_enough(pixels: Pixels) -> Pixels:
    while pixels.size > 3 * _MOST_PIXELS and min(size_of(pixels)) > 100:
        pixels = scale(pixels, (pixels.shape[1] // 2, len(pixels) // 2))
    return pixels


def find_rows(pixels: Pixels, least_letters: int, least_kinds: int) -> list[list[Row]]:
    """The light rows and the dark rows, each from top to bottom."""
    side = min(len(pixels) // 6, 7) * 2 + 3
    kernel = np.ones((side, side), np.uint8)
    tone = _tone(pixels)
    found = []
    for operation in cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT:
        strokes = cv2.morphologyEx(tone, operation, kernel)
        least = cv2.max(cv2.convertScaleAbs(cv2.dilate(strokes, kernel), alpha=0.5), _floor(tone))
        ink = cast("NDArray[np.uint8]", cv2.compare(strokes, least, cv2.CMP_GT))
        found.append(_rows(pixels, ink, least_letters, least_kinds) if ink.any() else [])
    return found


def _tone(pixels: Pixels) -> NDArray[np.uint8]:
    """Brightness, weighted so that pure red and blue stand out from black as well."""
    red, green, blue = cv2.split(pixels)
    strongest = cv2.max(cv2.max(red, green), blue)
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    return cast("NDArray[np.uint8]", cv2.addWeighted(grey, 0.8, strongest, 0.2, 0))


def _floor(tone: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return np.full_like(tone, _LEAST_CONTRAST // 2)


def _rows(
    pixels: Pixels, ink: NDArray[np.uint8], least_letters: int, least_kinds: int
) -> list[Row]:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink, ltype=cv2.CV_32S)
    width, height = stats[:, cv2.CC_STAT_WIDTH], stats[:, cv2.CC_STAT_HEIGHT]
    lettered = np.flatnonzero((height >= _LEAST_HEIGHT_PX) & (width <= 5 * height))
    lettered = lettered[lettered > 0]
    largest = lettered[np.argsort(-stats[lettered, cv2.CC_STAT_AREA])[:_MOST_BLOTS]]
    blots = [
        _Blot(Rect(*row[:4]), row[4], label)
        for label, row in zip(largest.tolist(), stats[largest].tolist(), strict=True)
    ]
    rows = []
    for chain in _chains(sorted(blots)):
        letters = sum(max(round(1.2 * b.rect.width / b.rect.height), 1) for b in chain)
        # Bricks and invaders stand in rows too, but are all alike.
        kinds = len({(blot.rect.size, blot.area_px) for blot in chain}) + letters - len(chain)
        if letters >= least_letters and kinds >= least_kinds and _has_strokes(chain):
            rect = union(blot.rect for blot in chain)
            is_own = np.zeros(len(stats), np.uint8)
            is_own[[blot.label for blot in chain]] = 255
            own = is_own[np.asarray(labels[rect.y : rect.bottom, rect.x : rect.right], np.int32)]
            rows.append(Row(rect, letters, own, _around(rect, pixels), rect.of(pixels).copy()))
    return sorted(rows, key=lambda row: (row.rect.y, row.rect.x))


def _chains(blots: list[_Blot]) -> list[list[_Blot]]:
    chains: list[list[_Blot]] = []
    ends: list[tuple[int, int, int]] = []  # the top, bottom and right of each one's last blot
    for blot in blots:
        x, y, width, height = blot.rect
        slack = 0.15 * height + 0.5
        for place, (top, bottom, right) in enumerate(ends):
            is_level = abs(bottom - y - height) <= slack or abs(top - y) <= slack
            if (
                is_level
                and 0.55 <= (bottom - top) / height <= 1.8
                and x - right <= _FAR_APART * height
            ):
                chains[place].append(blot)
                ends[place] = y, y + height, x + width
                break
        else:
            chains.append([blot])
            ends.append((y, y + height, x + width))
    return chains


def _has_strokes(chain: list[_Blot]) -> bool:
    """The gaps between a row of sprites make a row too, of solid bars."""
    solid = sum(blot.area_px > 0.9 * blot.rect.width * blot.rect.height for blot in chain)
    return solid <= 0.7 * len(chain)


def _around(rect: Rect, pixels: Pixels) -> Pixels:
    """With room for a first or last letter that merged into the background."""
    across, down = rect.height, rect.height // 4 + 1
    return pixels[
        max(rect.y - down, 0) : rect.bottom + down, max(rect.x - across, 0) : rect.right + across
    ]
