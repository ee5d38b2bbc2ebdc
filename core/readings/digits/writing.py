"""The ways in which a crop can be seen as lines of glyphs, most likely first."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from capture.crops import Pixels, Rect, Size, size_of, union
from core.readings.digits import ink
from core.readings.digits.glyphs import Glyph
from core.readings.digits.lines import Line, find_lines

_MOST_COLOURS = 2
_STRAY = 0.25  # of the ink's contrast: further from the ink's own hue is another colour
_MOST_STRAY_SHARE = 0.03
_OTHER_HUE = 0.45
_BOLDER = 1.35


class Writing(NamedTuple):
    lines: list[Line]
    size: Size
    colour: ink.Colour | None = None  # None for whatever differs from the background
    is_clean: bool = False  # plain ink on a plain background, so nothing was lost in cleaning
    recoloured: frozenset[Glyph] = frozenset()  # those of another colour than the one before

    def at_side(self, glyph: Glyph) -> bool:
        return glyph.rect.x == 0 or glyph.rect.right == self.size[0]

    def at_top_or_bottom(self, glyph: Glyph) -> bool:
        return glyph.rect.y == 0 or glyph.rect.bottom == self.size[1]

    def picture(self) -> Pixels:
        """Black on white."""
        width, height = self.size
        cover = np.zeros((height + 2, width + 2), np.uint8)
        for glyph in (glyph for line in self.lines for glyph in line.glyphs):
            place = Rect(glyph.rect.x, glyph.rect.y, *size_of(glyph.cover)).of(cover)
            np.maximum(place, glyph.cover, out=place)
        return np.repeat(255 - cover[1:-1, 1:-1, None], 3, axis=2)


def familiar_writings(pixels: Pixels, colours: Sequence[ink.Colour]) -> Iterator[Writing]:
    """The crop as it stands or, if it is busy, in the colours that digits are known to have."""
    plain = on_plain_background(pixels)
    yield plain
    yield from _mended(pixels, plain)
    for colour in colours:
        if not plain.is_clean:
            yield _in_colour(pixels, colour)
        elif ink.are_alike(colour, ink.commonest(pixels)):
            yield _hollow(pixels)


def writings(pixels: Pixels) -> Iterator[Writing]:
    """Every way that is worth trying."""
    plain = on_plain_background(pixels)
    if plain.is_clean:
        yield plain
        yield from _mended(pixels, plain)
        if plain.lines and (hollow := _hollow(pixels)).lines and _fills(hollow, plain):
            yield hollow
        return
    others = (_in_colour(pixels, colour) for colour in ink.likely_colours(pixels))
    tidiest = sorted((other for other in others if other.lines), key=_tidiness, reverse=True)
    yield from sorted([*tidiest[:_MOST_COLOURS], plain], key=_tidiness, reverse=True)


def _mended(pixels: Pixels, plain: Writing) -> Iterator[Writing]:
    """Smooth scaling breaks a digit where its pixels meet only at their corners."""
    if plain.is_clean and plain.lines and not plain.recoloured:
        cover = ink.unlike(pixels, ink.background(pixels))
        lines = find_lines(np.asarray(cv2.convertScaleAbs(cover, alpha=_BOLDER), np.uint8))
        if lines and len(lines[0].glyphs) < len(plain.lines[0].glyphs):
            yield plain._replace(lines=lines)


def _in_colour(pixels: Pixels, colour: ink.Colour) -> Writing:
    return Writing(find_lines(ink.like(pixels, colour)), size_of(pixels), colour)


def _hollow(pixels: Pixels) -> Writing:
    cover = ink.hollows(ink.unlike(pixels, ink.background(pixels)))
    return Writing(find_lines(cover), size_of(pixels), ink.commonest(pixels))


def _fills(hollow: Writing, outlines: Writing) -> bool:
    """The holes of plain digits are small beside them, and have no shape of their own."""
    inner, outer = hollow.lines[0], outlines.lines[0]
    filled, outlined = (union(glyph.rect for glyph in line.glyphs) for line in (inner, outer))
    rim_px = max(filled.x - outlined.x, outlined.right - filled.right, filled.y - outlined.y)
    return rim_px <= 0.3 * outer.height_px and not all(glyph.is_solid for glyph in inner.glyphs)


def on_plain_background(pixels: Pixels) -> Writing:
    paper = ink.background(pixels)
    lines = find_lines(ink.unlike(pixels, paper))
    contrast = np.asarray(cv2.subtract(pixels, paper, dtype=cv2.CV_32F), np.float32)
    is_clean = not any(_is_a_patch(glyph, line, pixels) for line in lines for glyph in line.glyphs)
    recoloured = set()
    for line in lines:
        if _hue(contrast, union(glyph.rect for glyph in line.glyphs))[1]:
            continue
        hues, are_pure = zip(*(_hue(contrast, glyph.rect) for glyph in line.glyphs), strict=True)
        is_clean &= all(are_pure)
        for glyph, hue, hue_before in zip(line.glyphs[1:], hues[1:], hues, strict=False):
            if np.abs(hue - hue_before).max() > _OTHER_HUE:
                recoloured.add(glyph)
    return Writing(lines, size_of(pixels), None, is_clean, frozenset(recoloured))


def _is_a_patch(glyph: Glyph, line: Line, pixels: Pixels) -> bool:
    """Of another background, which is no glyph at all."""
    fills_box = glyph.rect.height == len(pixels) and glyph.aspect > 1
    return fills_box or glyph.rect.height > 1.6 * line.height_px


def _hue(contrast: NDArray[np.float32], rect: Rect) -> tuple[NDArray[np.float32], bool]:
    """Which way the ink's colour lies from the background's, and whether all of it lies so."""
    colours = contrast[rect.y : rect.bottom, rect.x : rect.right].reshape(-1, 3)
    mean = colours.sum(axis=0)
    hue = mean / max(float(np.sqrt(mean @ mean)), 1e-6)
    along = np.maximum(colours @ hue, 0)
    off_squared = np.einsum("ij,ij->i", colours, colours) - along * along
    strongest = along.max()
    strays = np.count_nonzero(off_squared > (_STRAY * strongest) ** 2)
    return hue, bool(strays <= _MOST_STRAY_SHARE * np.count_nonzero(along > strongest / 2))


def _tidiness(writing: Writing) -> float:
    """High for many glyphs of one height, with little else around them."""
    if not writing.lines:
        return 0
    main = writing.lines[0]
    slack = 0.15 * main.height_px
    aligned = sum(
        abs(glyph.rect.y - main.top) <= slack
        and abs(glyph.rect.height - main.height_px) <= slack
        and glyph.aspect < 2
        and not (writing.at_side(glyph) or writing.at_top_or_bottom(glyph))
        for glyph in main.glyphs
    )
    return main.height_px * aligned**2 / sum(len(line.glyphs) for line in writing.lines)
