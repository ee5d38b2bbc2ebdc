"""Sorts blots into lines of glyphs, and finds the marks and spaces among them."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from capture.crops import Rect, union
from core.readings.digits.blots import Blot, Blots, find_blots
from core.readings.digits.glyphs import Glyph, digit_width_px, step_px
from core.readings.digits.ink import Cover
from core.readings.digits.notation import UNKNOWN

SPACE, WIDE_SPACE = " ", "  "
LOOSE = "\u2009"  # a space after a word, but within a number just the room around a 1 or a comma
_LEAST_HEIGHT_PX = 5
_MOST_LINES = 4
_MOST_GLYPHS = 100
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class Line(NamedTuple):
    glyphs: list[Glyph]
    spaces: list[str]  # what comes before each glyph
    top: int
    height_px: int
    room: tuple[int, int | None] = (0, None)  # the columns that no neighbour has a claim to

    def part(self, start: int, end: int) -> "Line":
        left = self.glyphs[start - 1].rect.right if start else self.room[0]
        right = self.glyphs[end].rect.x if end < len(self.glyphs) else self.room[1]
        spaces = ["", *self.spaces[start + 1 : end]]
        return self._replace(glyphs=self.glyphs[start:end], spaces=spaces, room=(left, right))

    def phrase_starts(self) -> list[int]:
        return [0, *(at for at, space in enumerate(self.spaces) if space == WIDE_SPACE)]

    def phrases(self) -> list["Line"]:
        return [self.part(*span) for span in pairwise([*self.phrase_starts(), len(self.glyphs)])]

    def words(self) -> list[range]:
        starts = [0, *(at for at, space in enumerate(self.spaces) if space in (SPACE, WIDE_SPACE))]
        return [range(start, end) for start, end in pairwise([*starts, len(self.glyphs)])]

    def with_cut(self, place: int, count: int) -> "Line":
        parts = self.glyphs[place].cut(count)
        if len(parts) != count:
            return self
        return self._replace(
            glyphs=[*self.glyphs[:place], *parts, *self.glyphs[place + 1 :]],
            spaces=[*self.spaces[: place + 1], *[""] * (count - 1), *self.spaces[place + 1 :]],
        )


def find_lines(cover: Cover) -> list[Line]:
    """The most prominent comes first."""
    blots = find_blots(cover)
    left = blots.all
    lines: list[Line] = []
    while len(lines) < _MOST_LINES and (band := _band(left, len(cover))):
        top, bottom = band
        if lines and (top == 0 or bottom == len(cover)):
            break  # the box caught a slice of something else
        inside = [blot for blot in left if blot.rect.y < bottom and blot.rect.bottom > top]
        left = [blot for blot in left if blot.rect.y >= bottom or blot.rect.bottom <= top]
        glyphs = [_glyph(blots, group, top, bottom) for group in _grouped(inside, top, bottom)]
        if 0 < len(glyphs) <= _MOST_GLYPHS:
            glyphs = _with_marks(glyphs, bottom - top)
            lines.append(Line(glyphs, _spaces(glyphs, bottom - top), top, bottom - top))
    return lines


def _band(blots: list[Blot], crop_height_px: int) -> tuple[int, int] | None:
    """The top and bottom that the most, and the tallest, blots share."""
    rects = [blot.rect for blot in blots if blot.rect.height >= _LEAST_HEIGHT_PX]
    spans = [(rect.y, rect.bottom) for rect in rects]
    if not spans:
        return None

    def prominence(span: tuple[int, int]) -> float:
        top, bottom = span
        slack = 0.1 * (bottom - top)
        fellows = sum(abs(y - top) <= slack and abs(end - bottom) <= slack for y, end in spans)
        is_cut = top == 0 or bottom == crop_height_px
        return float((bottom - top) * (fellows + 0.01 * spans.count(span)) ** 0.5 / (1 + is_cut))

    top, bottom = max(sorted(set(spans)), key=prominence)
    height = bottom - top
    # Small letters may outnumber the capitals and digits on their baseline.
    capitals = sorted(
        y
        for y, end in spans
        if abs(end - bottom) <= 0.1 * height < top - y - 0.1 * height < height / 2
    )
    return (capitals[len(capitals) // 2] if capitals else top), bottom


def _grouped(blots: list[Blot], top: int, bottom: int) -> list[list[Blot]]:
    """Blots above one another make one glyph."""
    height = bottom - top
    groups: list[list[Blot]] = []
    for blot in sorted(blots):
        rect = blot.rect
        if blot.area_px < (height / 14) ** 2:
            continue
        inside = min(rect.bottom, bottom) - max(rect.y, top)
        is_intruder = rect.y < top - 0.5 * height or rect.bottom > bottom + 0.5 * height
        if is_intruder and inside < 0.3 * height:
            continue
        if groups and _belongs(rect, union(b.rect for b in groups[-1]), top, height):
            groups[-1].append(blot)
        else:
            groups.append([blot])
    return groups


def _belongs(rect: Rect, group: Rect, top: int, height: int) -> bool:
    shared = (min(rect.right, group.right) - rect.x) / min(rect.width, group.width)
    if _is_a_dot(rect, height) and _is_a_dot(group, height):
        return shared > -0.6 and (rect.y > group.bottom or group.y > rect.bottom)  # a colon
    is_dot = rect.y > top + 0.7 * height and rect.width < 0.3 * height
    if group.height > 0.8 * height and is_dot:
        return shared >= 1  # or else it is a point, tucked under a 7
    both_tall = min(rect.height, group.height) > 0.8 * height
    return shared > (0.6 if both_tall else 0.2)


def _glyph(blots: Blots, group: list[Blot], top: int, bottom: int) -> Glyph:
    rect = union(blot.rect for blot in group)
    rows, columns = blots.cover.shape
    y, x = max(rect.y - 1, 0), max(rect.x - 1, 0)
    window = np.s_[y : rect.bottom + 1, x : rect.right + 1]
    labels = blots.labels[window]
    own = labels == group[0].label
    for blot in group[1:]:
        own |= labels == blot.label
    soft_edge = cv2.dilate(own.view(np.uint8), _NEIGHBOURS).view(bool) & (labels == 0)
    cover = blots.cover[window] * (own | soft_edge)
    lacking = (rect.y == 0, rect.bottom == rows), (rect.x == 0, rect.right == columns)
    if any(map(any, lacking)):
        cover = np.pad(cover, np.array(lacking, int))
    is_oversize = rect.height > 1.6 * (bottom - top)
    is_colon = len(group) == 2 and all(_is_a_dot(blot.rect, bottom - top) for blot in group)
    mark = UNKNOWN if is_oversize else ":" if is_colon and rect.height > 1.2 * rect.width else ""
    return Glyph(rect, np.asarray(cover, np.uint8), mark)


def _is_a_dot(rect: Rect, line_height_px: int) -> bool:
    return rect.height <= 0.34 * line_height_px and 0.45 <= rect.width / rect.height <= 2.2


def _with_marks(glyphs: list[Glyph], height_px: int) -> list[Glyph]:
    letters = [g.rect for g in glyphs if not g.mark and g.rect.height > 0.6 * height_px]
    marked = []
    for glyph in glyphs:
        if letters and not glyph.mark and glyph.rect.height <= 0.6 * height_px:
            beside = min(letters, key=lambda letter: abs(letter.x - glyph.rect.x))
            glyph = replace(glyph, mark=_mark(glyph.rect, beside))
        marked.append(glyph)
    return marked


def _mark(rect: Rect, beside: Rect) -> str:
    """Nothing for what may be a small letter."""
    top, bottom = ((y - beside.y) / beside.height for y in (rect.y, rect.bottom))
    if top >= 0.6 and bottom > 0.9 and rect.width <= 0.5 * beside.height:
        return "," if bottom > 1.06 and rect.height > 0.9 * rect.width else "."
    if top > 0.25 and bottom < 0.85 and rect.width >= 1.4 * rect.height and bottom - top < 0.31:
        return "-"
    if bottom < 0.5 and top < 0.1 and rect.width < rect.height:
        return "'"
    return UNKNOWN if bottom - top < 0.4 else ""


def _spaces(glyphs: list[Glyph], height_px: int) -> list[str]:
    width_px = digit_width_px(glyphs)
    pairs = [(one, two, two.rect.x - one.rect.right) for one, two in pairwise(glyphs)]
    gaps = sorted(gap for one, two, gap in pairs if not one.mark and not two.mark)
    usual = min(max(gaps[len(gaps) // 4] if gaps else 0, 0.08 * height_px), 1.1 * width_px)
    least = max(0.19 * height_px, 1.4)
    steps = sorted(
        step_px(one.rect, two.rect) for one, two, _ in pairs if not one.mark and not two.mark
    )
    pitch = steps[(len(steps) - 1) // 2] if len(steps) > 1 else 0
    spaces = [""]
    for before, after, gap in pairs:
        # A 1 stands in the middle of a cell as wide as any other digit's, or at its right.
        slack = max(width_px - before.rect.width, 0) / 2
        slack = max(slack + max(width_px - after.rect.width, 0) / 2, width_px - after.rect.width)
        if before.mark in (",", ".", ":") or after.mark in (",", ".", ":"):
            slack += 0.3 * height_px
        extra = gap - usual
        if extra - slack > 1.5 * (width_px + usual):
            spaces.append(WIDE_SPACE)
        else:
            in_step = (
                step_px(before.rect, after.rect) < 1.2 * pitch
                and not before.mark
                and not after.mark
            )
            is_space = extra - slack > least and not in_step
            spaces.append(SPACE if is_space else LOOSE if extra > least else "")
    return spaces
