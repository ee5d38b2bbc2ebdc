"""The pointer and its buttons through XTEST, which every program takes for a real mouse."""

from collections.abc import Set

from Xlib import X
from Xlib.display import Display
from Xlib.ext import xtest

from capture.crops import Point
from capture.keys import BUTTONS

_NUMBERS = dict(zip(BUTTONS, (X.Button1, X.Button2, X.Button3), strict=True))


class Mouse:
    def __init__(self, display: Display) -> None:
        self._display = display
        self.held: set[str] = set()

    def position(self) -> Point:
        pointer = self._display.screen().root.query_pointer()
        return pointer.root_x, pointer.root_y

    def move_to(self, point: Point) -> None:
        xtest.fake_input(self._display, X.MotionNotify, x=point[0], y=point[1])

    def pin(self, point: Point) -> None:
        """Put the pointer there without its counting as a move of the mouse."""
        self._display.screen().root.warp_pointer(*point)

    def move_by(self, dx: int, dy: int) -> None:
        """Games that read the mouse raw understand only this kind of move."""
        xtest.fake_input(self._display, X.MotionNotify, detail=True, x=dx, y=dy)

    def press(self, buttons: Set[str]) -> None:
        for button in sorted(buttons):
            self.held.add(button)
            xtest.fake_input(self._display, X.ButtonPress, _NUMBERS[button])

    def release(self, buttons: Set[str]) -> None:
        for button in sorted(buttons):
            xtest.fake_input(self._display, X.ButtonRelease, _NUMBERS[button])
            self.held.discard(button)
