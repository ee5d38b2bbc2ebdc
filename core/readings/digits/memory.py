"""Glyphs that OCR has been sure of, so that a new number made of old digits needs no OCR."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from core.readings.digits.glyphs import Glyph, Look, differences
from core.readings.digits.lines import LOOSE, Line

_SAME = 0.2
_LEAST_SIGHTINGS = 2
_MOST_GLYPHS = 400
_MOST_LAYOUTS = 16  # of each outline

# For each glyph, its index and its text; or None where any digit may stand.
_Layout = tuple[tuple[int, str] | None, ...]


class Memory:
    def __init__(self) -> None:
        self._forget()

    def _forget(self) -> None:
        self._shapes = np.empty((0, 0), np.float32)
        self._sizes = np.empty((0, 2))
        self._digits: list[Counter[str]] = []
        self._layouts: dict[tuple[str, ...], list[_Layout]] = defaultdict(list)
        self._indices: dict[Look, int | None] = {}

    def digits(self, glyph: Glyph) -> str | None:
        """Only where OCR has said so more than once, and never anything else."""
        index = self._index(glyph)
        if index is None or len(self._digits[index]) != 1:
            return None
        ((text, sightings),) = self._digits[index].items()
        return text if sightings >= _LEAST_SIGHTINGS else None

    def texts(self, line: Line, known: Sequence[str | None]) -> list[str] | None:
        """Each glyph's text, if the line differs from an earlier one in its digits alone."""
        for layout in self._layouts.get(_outline(line), ()):
            texts = []
            for glyph, taught, fixed in zip(line.glyphs, known, layout, strict=True):
                if glyph.mark:
                    text: str | None = glyph.mark
                elif fixed:
                    text = fixed[1] if self._index(glyph) == fixed[0] else None
                else:
                    text = taught or self.digits(glyph)
                if text is None:
                    break
                texts.append(text)
            else:
                return texts
        return None

    def learn(self, line: Line, texts: Sequence[str], witnessed: Sequence[bool]) -> None:
        """`witnessed` tells the glyphs that OCR itself was sure of in this line."""
        if len(self._digits) + len(line.glyphs) > _MOST_GLYPHS:
            self._forget()
        layout: list[tuple[int, str] | None] = []
        sightings = set()
        for glyph, text, is_witnessed in zip(line.glyphs, texts, witnessed, strict=True):
            if glyph.mark or text.isdigit():
                layout.append(None)
                if is_witnessed and not glyph.mark:
                    sightings.add((self._added(glyph), text))
            else:
                layout.append((self._added(glyph), text))
        for index, text in sightings:
            self._digits[index][text] += 1
        layouts = self._layouts[_outline(line)]
        if tuple(layout) not in layouts:
            layouts[:] = [tuple(layout), *layouts[: _MOST_LAYOUTS - 1]]

    def doubt(self, glyph: Glyph, other_text: str) -> None:
        self._digits[self._added(glyph)][other_text] += 1

    def _index(self, glyph: Glyph) -> int | None:
        if glyph.look not in self._indices:
            if len(self._indices) >= _MOST_GLYPHS:
                self._indices.clear()
            self._indices[glyph.look] = self._nearest(glyph)
        return self._indices[glyph.look]

    def _nearest(self, glyph: Glyph) -> int | None:
        if not self._digits:
            return None
        apart = differences(self._shapes, glyph)
        apart[np.abs(self._sizes - glyph.rect.size).max(axis=1) > 1] = 1
        index = int(apart.argmin())
        return index if apart[index] <= _SAME else None

    def _added(self, glyph: Glyph) -> int:
        if (index := self._index(glyph)) is not None:
            return index
        self._shapes = np.vstack([self._shapes.reshape(-1, glyph.shape.size), glyph.shape])
        self._sizes = np.vstack([self._sizes, glyph.rect.size])
        self._digits.append(Counter())
        self._indices.clear()
        return len(self._digits) - 1


def _outline(line: Line) -> tuple[str, ...]:
    pairs = zip(line.spaces, line.glyphs, strict=True)
    return tuple(space.strip(LOOSE) + glyph.mark for space, glyph in pairs)
