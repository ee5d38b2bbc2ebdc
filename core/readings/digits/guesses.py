"""What OCR makes of each glyph of a line. The only part of reading numbers that needs the model."""

from collections.abc import Sequence
from enum import IntEnum
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

import cv2
import numpy as np

from capture.crops import Pixels
from core.readings.digits.glyphs import TWINS, Glyph, differences, digit_width_px
from core.readings.digits.lines import Line
from core.readings.digits.notation import UNKNOWN
from core.readings.ocr import Character, recognise

_CANVAS_PX, _GLYPH_PX, _GAP_PX, _SPACE_PX, _MARGIN_PX = 48, 32, 4, 14, 10
# Errors belong to the font, so the line is redrawn in several ways: a digit's width over its
# height, and the blur in pixels. Each is tried only if the ones before leave doubt.
_STYLES = ((0.6, 1.3), (0.9, 0.8), (0.68, 0.6))
_CERTAIN, _SURE, _LIKELY = 0.995, 0.85, 0.55
_MOST_RIVAL = 0.1
_LOOKALIKES = {**dict.fromkeys("Oo○〇ØøΘθ", "0"), **dict.fromkeys("Il|", "1"), "b": "6"}
_MARKS = ".,:;'-_·\uff0c\uff1a\uff0e"
_WIDTHS = dict.fromkeys(_MARKS + "Iil|!", 0.3) | dict.fromkeys("1()/rtf", 0.6)
_WIDTHS |= dict.fromkeys("MWmw%", 1.4)
_BEAM = 6


class Trust(IntEnum):
    NONE = 0
    LIKELY = 1  # no other digit comes near, though a letter or a sign may
    SURE = 2
    CERTAIN = 3


class Guess(NamedTuple):
    text: str
    trust: Trust


class _Vote(NamedTuple):
    text: str
    chance: float
    rival: float = 0  # the chance of another digit


def guesses(line: Line) -> list[Guess]:
    votes: list[list[_Vote]] = []
    for aspect, blur_px in _STYLES:
        votes.append(_votes(line, aspect, blur_px))
        if not any(character.isdigit() for vote in votes[0] for character in vote.text):
            break
        figures = [each for each in zip(*votes, strict=True) if any(v.text.isdigit() for v in each)]
        if len(votes) > 1 and all(_is_unanimous(each, _CERTAIN) for each in figures):
            break
    verdicts = list(zip(line.glyphs, map(_verdict, zip(*votes, strict=True)), strict=True))
    # The model is less sure at the ends of a line than of the very same glyph further in.
    return [
        max(
            (
                other
                for twin, other in verdicts
                if other.text == guess.text and differences(twin.shape, glyph) <= TWINS
            ),
            key=lambda other: other.trust,
        )
        for glyph, guess in verdicts
    ]


def rough_texts(line: Line) -> list[str]:
    """One try, which is enough to tell where things are."""
    return [vote.text for vote in _votes(line, *_STYLES[0])]


def text_of(picture: Pixels, stretch: float) -> str:
    votes = _in_context([[character] for character in recognise(picture, stretch)])
    return "".join(vote.text for vote in votes)


def _verdict(votes: Sequence[_Vote]) -> Guess:
    text = max(votes, key=lambda vote: sum(v.chance for v in votes if v.text == vote.text)).text
    if not any(character.isdigit() for vote in votes for character in vote.text):
        is_sure = text != UNKNOWN and max(vote.chance for vote in votes) >= _LIKELY
        return Guess(text, Trust.SURE if is_sure else Trust.NONE)
    if _is_unanimous(votes, _CERTAIN):
        return Guess(text, Trust.CERTAIN)
    if _is_unanimous(votes, _LIKELY) and fmean(vote.chance for vote in votes) >= _SURE:
        return Guess(text, Trust.SURE)
    figures = [vote for vote in votes if any(map(str.isdigit, vote.text))]
    is_likely = (
        2 * len(figures) > len(votes)
        and _is_unanimous(figures, 0)
        and fmean(vote.chance for vote in figures) >= _LIKELY
        and fmean(vote.rival for vote in figures) <= _MOST_RIVAL
    )
    return Guess(text, Trust.LIKELY if is_likely else Trust.NONE)


def _is_unanimous(votes: Sequence[_Vote], least_chance: float) -> bool:
    return all(vote.text == votes[0].text and vote.chance >= least_chance for vote in votes)


def _votes(line: Line, aspect: float, blur_px: float) -> list[_Vote]:
    if len(line.glyphs) == 1:  # the model reads a lone sign poorly, and three in a row well
        thrice = _votes(line._replace(glyphs=line.glyphs * 3, spaces=[""] * 3), aspect, blur_px)
        return [thrice[1] if _is_unanimous(thrice, 0) else _Vote(UNKNOWN, 0)]
    picture, spans = _redrawn(line, aspect, blur_px)
    found = _by_glyph(recognise(picture), line.glyphs, spans)
    votes: list[_Vote] = []
    for word in line.words():
        for is_mark, run in groupby(word, key=lambda place: bool(line.glyphs[place].mark)):
            if is_mark:
                votes += [_Vote(line.glyphs[place].mark, 1) for place in run]
            else:
                votes += _in_context([found[place] for place in run])
    return votes


def _redrawn(line: Line, aspect: float, blur_px: float) -> tuple[Pixels, list[tuple[int, int]]]:
    """The line as print would have it, black on white, and the columns of each glyph."""
    down = _GLYPH_PX / line.height_px
    across = down * float(np.clip(aspect * line.height_px / digit_width_px(line.glyphs), 0.3, 1.3))
    parts, spans, x = [], [], _MARGIN_PX
    for glyph, space in zip(line.glyphs, line.spaces, strict=True):
        x += _SPACE_PX * bool(space)
        width = max(round(glyph.rect.width * across), 1)
        spans.append((x, x + width))
        if glyph.mark != UNKNOWN:
            y = (_CANVAS_PX - _GLYPH_PX) / 2 + (glyph.rect.y - line.top) * down
            parts.append((glyph.cover, x, y))
        x += width + _GAP_PX
    canvas = np.zeros((_CANVAS_PX, x - _GAP_PX + _MARGIN_PX), np.uint8)
    for cover, x, y in parts:
        if down < 0.7:
            cover = np.asarray(cv2.GaussianBlur(cover, (0, 0), 0.4 / down), np.uint8)
        placing = np.array([[across, 0, x - (across + 1) / 2], [0, down, y - (down + 1) / 2]])
        np.maximum(canvas, cv2.warpAffine(cover, placing, canvas.shape[::-1]), out=canvas)
    soft = cv2.GaussianBlur(canvas, (0, 0), blur_px).astype(np.float32)
    return (255 - np.clip(1.8 * soft - 70, 0, 255)).astype(np.uint8), spans


def _by_glyph(
    characters: list[Character], glyphs: list[Glyph], spans: list[tuple[int, int]]
) -> list[list[Character]]:
    """Shares the characters out in order, as their places and their widths agree best."""
    widths = [_WIDTHS.get(character.text, 1.0) for character in characters]
    unit_px = sum(right - left for left, right in spans) / max(sum(widths), 1)

    def cost(place: int, start: int, end: int) -> float:
        glyph, (left, right) = glyphs[place], spans[place]
        own = characters[start:end]
        away = sum(max(left - c.x, c.x - right, 0) for c in own)
        if glyph.mark:
            return away + _GLYPH_PX * sum(character.text not in _MARKS for character in own)
        for character, beside in (
            (own[:1], glyphs[place - 1 : place]),
            (own[-1:], glyphs[place + 1 : place + 2]),
        ):
            if character and beside and beside[0].mark and character[0].text in _MARKS:
                away += _GLYPH_PX  # the mark next to it has the better claim
        misfit = abs(right - left - unit_px * sum(widths[start:end]))
        return away + misfit + (0 if own else _GLYPH_PX)

    # For each count of characters given out so far, the least cost and each glyph's share.
    best: dict[int, tuple[float, list[list[Character]]]] = {0: (0, [])}
    for place, (left, right) in enumerate(spans):
        most = round((right - left) / unit_px) + 3
        ways = sorted(
            (so_far + cost(place, start, end), end, start)
            for start, (so_far, _) in best.items()
            for end in range(start, min(start + most, len(characters)) + 1)
        )
        before, best = best, {}
        for total, end, start in ways:
            if end not in best and len(best) < _BEAM:
                best[end] = total, [*before[start][1], characters[start:end]]
    return best[len(characters)][1] if len(characters) in best else [[] for _ in glyphs]


def _in_context(run: list[list[Character]]) -> list[_Vote]:
    """With no letter beside it, a ring is a zero and a bar a one, which the model cannot tell."""
    votes = []
    for is_word, part in groupby(
        run, key=lambda glyph: all(c.text.isalnum() or c.text in _LOOKALIKES for c in glyph)
    ):
        glyphs = list(part)
        texts = [_LOOKALIKES.get(c.text, c.text) for glyph in glyphs for c in glyph]
        is_number = is_word and all(text in "0123456789" for text in texts)
        is_number &= not all(c.text in "Il|" for glyph in glyphs for c in glyph)  # a pause sign
        votes += [_vote(glyph, is_number) for glyph in glyphs]
    return votes


def _vote(characters: list[Character], is_number: bool) -> _Vote:
    text, least, rival = "", 1.0, 0.0
    for character in characters:
        chances = character.chances
        if is_number or character.text.isdigit():
            best = _LOOKALIKES.get(character.text, character.text)
            chance = sum(p for other, p in chances.items() if _LOOKALIKES.get(other, other) == best)
        else:
            best = character.text
            chance = sum(p for other, p in chances.items() if not other.isdigit())
        text, least = text + best, min(least, chance)
        rival = max(
            rival, sum(p for other, p in chances.items() if other.isdigit() and other != best)
        )
    return _Vote(text, least, rival) if text else _Vote(UNKNOWN, 0)
