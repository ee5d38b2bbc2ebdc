"""The game's own digits, as typed examples show them."""

from typing import NamedTuple

import numpy as np

from capture.crops import Size
from core.readings.digits.glyphs import NEAR, SAME, Glyph, Look, differences

_CLEAR_LEAD = 0.15
_STRETCH = 1.45
_WIDEST_DIGIT = 1.25  # over the widest that is known
_MOST_TOUCHING = 8
_REMEMBERED_MATCHES = 1000


class Match(NamedTuple):
    text: str
    difference: float
    lead: float  # over the nearest glyph that means something else

    @property
    def is_near(self) -> bool:
        return self.difference <= NEAR and self.lead > 0


class Font:
    def __init__(self) -> None:
        self._texts = np.empty(0, str)
        self._shapes = np.empty((0, 0), np.float32)
        # Each glyph's aspect, plain and over its box's: a game may be stretched one way only.
        self._aspects = np.empty((0, 2))
        self._heights = np.empty((0, 2))  # likewise
        self._matches: dict[tuple[Look, Size], Match] = {}

    def __bool__(self) -> bool:
        return bool(len(self._texts))

    def __contains__(self, text: str) -> bool:
        return text in self._texts

    def add(self, text: str, glyph: Glyph, box: Size) -> None:
        self._texts = np.append(self._texts, text)
        self._shapes = np.vstack([self._shapes.reshape(-1, glyph.shape.size), glyph.shape])
        self._aspects = np.vstack([self._aspects, _aspects(glyph, box)])
        self._heights = np.vstack([self._heights, _heights(glyph, box)])
        self._matches.clear()

    def known(self, glyph: Glyph, box: Size) -> str | None:
        """What the glyph is, where its shape alone leaves no doubt."""
        if not self or glyph.mark:
            return None
        match = self.nearest(glyph, box)
        # Until all ten are known, a loose match may be a digit that was never shown.
        loosest = SAME if match.difference <= SAME or not self._has_every_digit() else NEAR
        is_clear = match.lead >= max(_CLEAR_LEAD, match.difference - _CLEAR_LEAD)
        return match.text if match.difference <= loosest and is_clear else None

    def nearest(self, glyph: Glyph, box: Size) -> Match:
        if (glyph.look, box) not in self._matches:
            if len(self._matches) >= _REMEMBERED_MATCHES:
                self._matches.clear()
            self._matches[glyph.look, box] = self._nearest_run(glyph, box)
        return self._matches[glyph.look, box]

    def _nearest_run(self, glyph: Glyph, box: Size) -> Match:
        """For glyphs that touch, the worst of their matches."""
        best = self._nearest_one(glyph, box)
        widths = _aspects(glyph, box) / self._aspects.max(axis=0)  # in digits
        # The two sides of a 0 are perfect ones.
        may_be_several = widths.min() > _WIDEST_DIGIT and (self._texts != "1").any()
        if best.difference <= SAME or glyph.is_solid or not may_be_several:
            return best
        counts = np.round(widths).astype(int)
        for count in {c + more for c in counts.tolist() for more in (0, 1)}:
            if 2 <= count <= _MOST_TOUCHING and len(parts := glyph.cut(count)) == count:
                texts, apart, leads = zip(*(self._nearest_one(p, box) for p in parts), strict=True)
                if max(apart) < best.difference:
                    best = Match("".join(texts), max(apart), min(leads))
        return best

    def _nearest_one(self, glyph: Glyph, box: Size) -> Match:
        apart = differences(self._shapes, glyph)
        stretch = np.abs(np.log(self._aspects / _aspects(glyph, box))).min(axis=1)
        apart[stretch > np.log(_STRETCH + 1 / glyph.rect.width)] = 1
        growth = np.abs(np.log(self._heights / _heights(glyph, box))).min(axis=1)
        apart[growth > np.log(_STRETCH)] = 1
        best = int(apart.argmin())
        rival = apart[self._texts != self._texts[best]].min(initial=1)
        return Match(str(self._texts[best]), float(apart[best]), float(rival - apart[best]))

    def _has_every_digit(self) -> bool:
        return set("0123456789") <= set(self._texts.tolist())


def _heights(glyph: Glyph, box: Size) -> tuple[float, float]:
    return glyph.rect.height, glyph.rect.height / box[1]


def _aspects(glyph: Glyph, box: Size) -> tuple[float, float]:
    return glyph.aspect, glyph.aspect * box[1] / box[0]
