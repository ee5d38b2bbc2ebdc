"""Text as games draw it, in fonts that come with Pillow or are made here."""

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

WHITE, BLACK, NAVY = (255, 255, 255), (0, 0, 0), (16, 20, 60)

_SEGMENTS = {
    **{"a": (4, 0, 14, 2), "b": (16, 3, 18, 14), "c": (16, 18, 18, 29), "d": (4, 30, 14, 32)},
    **{"e": (0, 18, 2, 29), "f": (0, 3, 2, 14), "g": (4, 15, 14, 17)},
}
_LIT = "abcdef bc abdeg abcdg bcfg acdfg acdefg abc abcdefg abcdfg".split()  # noqa: SIM905


def plain(size=(160, 36), colour=NAVY):
    return np.full((size[1], size[0], 3), colour, np.uint8)


def scenery(shift, size=(160, 36)):
    """Dim patches of many colours that scroll by."""
    patches = np.random.default_rng(0).integers(0, 170, (size[1] // 9, 200, 3), np.uint8)
    wide = cv2.resize(patches, (2400, size[1]), interpolation=cv2.INTER_NEAREST)
    return np.ascontiguousarray(np.roll(wide, -shift, axis=1)[:, : size[0]])


def written(text, on=None, at=(8, 4), height=22, colour=WHITE, outline=None):
    image = Image.fromarray(plain() if on is None else on)
    font = ImageFont.load_default(height)
    rim = {"stroke_width": 2, "stroke_fill": outline} if outline else {}
    draw = ImageDraw.Draw(image)
    draw.text(at, text, colour, font, **rim)
    return np.asarray(image)


def terminal(text, columns=64):
    """One line of a bitmap font with even steps."""
    image = Image.new("RGB", (7 * columns + 8, 16))
    for column, character in enumerate(text):
        font = ImageFont.load_default_imagefont()
        ImageDraw.Draw(image).text((4 + 7 * column, 2), character, WHITE, font)
    return np.asarray(image)


def seven_segment(digits, lit=(255, 40, 30), unlit=BLACK):
    image = Image.new("RGB", (26 * len(digits) + 12, 45))
    for place, digit in enumerate(digits):
        for name, (left, top, right, bottom) in _SEGMENTS.items():
            x, colour = 8 + 26 * place, lit if name in _LIT[int(digit)] else unlit
            ImageDraw.Draw(image).rectangle((x + left, 6 + top, x + right, 6 + bottom), colour)
    return np.asarray(image)


def narrow(digits):
    """Three pixels wide, as on the oldest consoles."""
    image = Image.fromarray(plain((28, 15)))
    bars = {"a": (0, 0, 2, 0), "g": (0, 4, 2, 4), "d": (0, 9, 2, 9)}
    bars |= {"f": (0, 0, 0, 4), "b": (2, 0, 2, 4), "e": (0, 4, 0, 9), "c": (2, 4, 2, 9)}
    for place, digit in enumerate(digits):
        for left, top, right, bottom in map(bars.get, _LIT[int(digit)]):
            x = 6 + 4 * place
            ImageDraw.Draw(image).rectangle((x + left, 3 + top, x + right, 3 + bottom), WHITE)
    return np.asarray(image)


def runes(digits):
    """Digits that no OCR can know: a stave, and twigs that count in binary."""
    image = Image.fromarray(plain())
    draw = ImageDraw.Draw(image)
    for place, digit in enumerate(digits):
        x = 10 + 22 * place
        draw.rectangle((x + 7, 6, x + 9, 29), WHITE)
        draw.rectangle((x, 6, x + 16, 8), WHITE)
        for bit in range(4):
            if (int(digit) + 1) >> bit & 1:
                left, y = x + 9 * (bit % 2), 14 + 10 * (bit // 2)
                draw.rectangle((left, y, left + 7, y + 4), WHITE)
    return np.asarray(image)
