"""Controls as the events that a page gets, each at its frame."""

import random
import string
from typing import NamedTuple

from capture.crops import Point, Rect, Size, rescaled_point
from capture.keys import BUTTONS, PUNCTUATION
from capture.source import Controls

_TAP_FRAMES = 2
_PUNCTUATION_KEY_CODES = 188, 190, 191, 186, 222, 192, 189, 187, 219, 221, 220
_NAMED = {
    "left": ("ArrowLeft", 37), "up": ("ArrowUp", 38), "right": ("ArrowRight", 39),
    "down": ("ArrowDown", 40), "enter": ("Enter", 13), "escape": ("Escape", 27), "tab": ("Tab", 9),
    "backspace": ("Backspace", 8), "home": ("Home", 36), "end": ("End", 35),
    "pageup": ("PageUp", 33), "pagedown": ("PageDown", 34), "insert": ("Insert", 45),
    "delete": ("Delete", 46), **{f"f{n}": (f"F{n}", 111 + n) for n in range(1, 13)},
}  # fmt: skip

# For each of our names: the event's key, code and keyCode on an American keyboard.
KEY_FIELDS: dict[str, tuple[str, str, int]] = {
    "space": (" ", "Space", 32),
    "shift": ("Shift", "ShiftLeft", 16),
    "ctrl": ("Control", "ControlLeft", 17),
    "alt": ("Alt", "AltLeft", 18),
    **{name: (word, word, number) for name, (word, number) in _NAMED.items()},
    **{key: (key, f"Key{key.upper()}", ord(key.upper())) for key in string.ascii_lowercase},
    **{key: (key, f"Digit{key}", ord(key)) for key in string.digits},
    **{
        name: (sign, name.title().replace("left", "Left").replace("right", "Right"), number)
        for (sign, name), number in zip(PUNCTUATION.items(), _PUNCTUATION_KEY_CODES, strict=True)
    },
    "apostrophe": ("'", "Quote", 222),
    "grave": ("`", "Backquote", 192),
}


class Change(NamedTuple):
    """A key or a mouse button goes down or up."""

    frame: int
    key: str
    down: bool

    @property
    def is_key(self) -> bool:
        return self.key not in BUTTONS


class PointerMove(NamedTuple):
    frame: int
    to: Point


Event = Change | PointerMove


class Fingers:
    """Late by a number of frames that wavers, as in a real window. Events keep their order."""

    def __init__(self, size: Size, drawn_size: Size | None, delay_frames: int, seed: int) -> None:
        self._area, self._drawn_size = Rect(0, 0, *size), drawn_size or size
        self._delay_frames, self._chance = delay_frames, random.Random(seed)
        self._held = frozenset[str]()
        self._pointer = self._area.centre
        self._waiting: list[Event] = []

    def events(self, controls: Controls, frames: int) -> list[Event]:
        """Those that fall in the coming step. The rest wait for the next."""
        waver = self._chance.randint(-1, 1) if self._delay_frames else 0
        at = max([self._delay_frames + waver, *(event.frame for event in self._waiting)])
        if controls.point:
            self._move(at, self._scaled(controls.point))
        if controls.shift:
            (x, y), (dx, dy) = self._pointer, controls.shift
            (width, height), (drawn_width, drawn_height) = self._area.size, self._drawn_size
            self._move(at, (x + dx * width // drawn_width, y + dy * height // drawn_height))
        self._hold(at, controls.held | controls.tapped)
        tap_frames = min(_TAP_FRAMES, frames)
        if controls.drag_to:
            self._move(at + tap_frames - 1, self._scaled(controls.drag_to))
        self._hold(at + tap_frames, controls.held)
        due = [event for event in self._waiting if event.frame < frames]
        self._waiting = [e._replace(frame=e.frame - frames) for e in self._waiting[len(due) :]]
        return due

    def _scaled(self, point: Point) -> Point:
        return rescaled_point(point, self._drawn_size, self._area.size)

    def _move(self, frame: int, to: Point) -> None:
        self._pointer = self._area.nearest(to)
        self._waiting.append(PointerMove(frame, self._pointer))

    def _hold(self, frame: int, keys: frozenset[str]) -> None:
        self._waiting += [Change(frame, key, False) for key in sorted(self._held - keys)]
        # Modifiers first, so that the keys which go with them come with them.
        pressed = sorted(keys - self._held, key=lambda k: (k not in ("shift", "ctrl", "alt"), k))
        self._waiting += [Change(frame, key, True) for key in pressed]
        self._held = keys
