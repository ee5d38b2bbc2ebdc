"""Keys through XTEST, which every program takes for a real keyboard."""

from collections.abc import Set

from Xlib import XK, X
from Xlib.display import Display
from Xlib.ext import xtest

from capture.errors import Problem
from capture.keys import BUTTONS, KEYS, key_label

_KEYSYM_NAMES = {
    "enter": "Return", "backspace": "BackSpace", "pageup": "Prior", "pagedown": "Next",
    "shift": "Shift_L", "ctrl": "Control_L", "alt": "Alt_L",
}  # fmt: skip
_MODIFIERS = {"shift", "ctrl", "alt"}


class Keyboard:
    def __init__(self, display: Display) -> None:
        self._display = display
        self._held: set[str] = set()
        self._repeating: list[int] = display.get_keyboard_control().auto_repeats

    def hold(self, keys: Set[str]) -> None:
        """Send only the changes."""
        self.release(self._held - keys)
        for key in sorted(keys - self._held, key=lambda key: key not in _MODIFIERS):
            code = self._code(key)
            if not self._held:
                self._repeating = self._display.get_keyboard_control().auto_repeats
            self._held.add(key)
            # A repeating key would type into whichever window takes the focus next.
            self._display.change_keyboard_control(key=code, auto_repeat_mode=X.AutoRepeatModeOff)
            xtest.fake_input(self._display, X.KeyPress, code)

    def release(self, keys: Set[str]) -> None:
        for key in keys:
            code = self._code(key)
            xtest.fake_input(self._display, X.KeyRelease, code)
            if self._repeating[code // 8] >> code % 8 & 1:
                self._display.change_keyboard_control(key=code, auto_repeat_mode=X.AutoRepeatModeOn)
            self._held.discard(key)

    def name_of(self, keysym: int) -> str | None:
        code = keysym and self._display.keysym_to_keycode(keysym)
        names = (key for key in sorted(KEYS.difference(BUTTONS)) if self._find_code(key) == code)
        return next(names, None) if code else None

    def _code(self, key: str) -> int:
        if code := self._find_code(key):
            return code
        raise Problem(f"This keyboard layout has no {key_label([key])} key. Choose another key.")

    def _find_code(self, key: str) -> int:
        name = _KEYSYM_NAMES.get(key, key)
        keysym = XK.string_to_keysym(name) or XK.string_to_keysym(name.capitalize())
        return int(self._display.keysym_to_keycode(keysym))
