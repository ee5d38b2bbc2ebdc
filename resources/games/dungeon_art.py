"""Dungeon's screen: 80 × 24 characters, of which the first and last rows are for words."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from resources.games import dungeon_levels as levels
from resources.games.dungeon_levels import COLUMNS, ROWS, Place
from resources.games.lettering import font

PLAYER = "@"
CELL_WIDTH, CELL_HEIGHT = 6, 13
WIDTH, HEIGHT = COLUMNS * CELL_WIDTH, (ROWS + 2) * CELL_HEIGHT

_DARK, _PANEL = (13, 15, 24), (30, 35, 54)
_STONE, _WORDS, _GOLD = (150, 160, 196), (205, 212, 232), (255, 222, 120)
_MOVES_WIDTH = 96
# Each character's ink, its paper and its rows of pixels, which are centred in the cell.
_GLYPHS = {
    levels.ROCK: (_DARK, _DARK, ""),
    levels.FLOOR: ((96, 108, 146), _PANEL, "..##.. ..##.."),
    levels.LEVEL_WALL: (_STONE, _DARK, "###### ###### ######"),
    levels.UPRIGHT_WALL: (_STONE, _DARK, "..##.. " * CELL_HEIGHT),
    levels.DOOR: ((255, 170, 80), (70, 44, 22), "..##.. ..##.. ###### ###### ..##.. ..##.."),
    levels.CORRIDOR: (
        (128, 116, 100),
        (40, 37, 36),
        ".#..#. .#..#. ###### .#..#. .#..#. ###### .#..#. .#..#.",
    ),
    levels.STAIRS: (
        (110, 255, 170),
        (16, 70, 48),
        "##...# ##..## ...##. ..##.. .##... ##..## #...##",
    ),
    PLAYER: (_DARK, _GOLD, ".####. #....# #.##.# #.##.# #.###. #..... .####."),
}


class Screen:
    def __init__(self) -> None:
        self._pixels = _blank().copy()

    def picture(self) -> NDArray[np.uint8]:
        return self._pixels.copy()

    def put(self, place: Place, character: str) -> None:
        self._paste(glyph(character), place[0] * CELL_WIDTH, (place[1] + 1) * CELL_HEIGHT)

    def say(self, words: str) -> None:
        self._paste(_line(words, WIDTH, _WORDS), 0, 0)

    def show_score(self, score: int) -> None:
        self._paste(_line(f"Score  {score}", WIDTH // 2, _GOLD), 0, HEIGHT - CELL_HEIGHT)

    def show_moves(self, left: int) -> None:
        line = _line(f"Moves left  {left}", _MOVES_WIDTH, _WORDS)
        self._paste(line, WIDTH - _MOVES_WIDTH, HEIGHT - CELL_HEIGHT)

    def _paste(self, pixels: NDArray[np.uint8], x: int, y: int) -> None:
        self._pixels[y : y + pixels.shape[0], x : x + pixels.shape[1]] = pixels


@cache
def glyph(character: str) -> NDArray[np.uint8]:
    ink, paper, pattern = _GLYPHS[character]
    rows, pixels = pattern.split(), np.full((CELL_HEIGHT, CELL_WIDTH, 3), paper, np.uint8)
    for y, row in enumerate(rows, start=(CELL_HEIGHT - len(rows)) // 2):
        pixels[y, [mark == "#" for mark in row]] = ink
    return pixels


@cache
def _blank() -> NDArray[np.uint8]:
    pixels = np.full((HEIGHT, WIDTH, 3), _PANEL, np.uint8)
    pixels[CELL_HEIGHT:-CELL_HEIGHT] = _DARK
    return pixels


@cache
def _line(words: str, width: int, colour: tuple[int, int, int]) -> NDArray[np.uint8]:
    image = Image.new("RGB", (width, CELL_HEIGHT), _PANEL)
    ImageDraw.Draw(image).text((CELL_WIDTH, CELL_HEIGHT - 3), words, colour, font(11), "ls")
    return np.asarray(image)
