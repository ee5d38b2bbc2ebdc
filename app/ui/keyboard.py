"""The keys and mouse buttons that a person holds in one of our widgets, by our names for them."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QWidget

from capture.keys import KEYS, PUNCTUATION

_QT_NAMES = {"return": "enter", "control": "ctrl", "backtab": "tab"}
_BUTTONS = {
    Qt.MouseButton.LeftButton: "mouse_left",
    Qt.MouseButton.MiddleButton: "mouse_middle",
    Qt.MouseButton.RightButton: "mouse_right",
}


def held_buttons(event: QMouseEvent) -> frozenset[str]:
    return frozenset(name for button, name in _BUTTONS.items() if button & event.buttons())


def key_name(event: QKeyEvent) -> str | None:
    code = event.key()
    if 0x20 < code < 0x7F:
        name = PUNCTUATION.get(chr(code), chr(code).lower())
    else:
        name = (Qt.Key(code).name or "").removeprefix("Key_").lower()
    name = _QT_NAMES.get(name, name)
    return name if name in KEYS else None


class HeldKeys(QObject):
    """While enabled it takes every key from its widget, Tab and the window's shortcuts too."""

    changed = Signal(object)

    def __init__(self, widget: QWidget, *, enabled: bool = False) -> None:
        super().__init__(widget)
        self.held = frozenset[str]()
        self._names: dict[int, str] = {}  # as pressed: with Shift down, a 1 comes up as a !
        self._enabled = enabled
        self._widget = widget
        widget.installEventFilter(self)

    def enable(self, enabled: bool) -> None:
        self._enabled = enabled
        self._hold(frozenset())
        if enabled:
            self._widget.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self._hold(frozenset())
        if not isinstance(event, QKeyEvent) or not self._enabled:
            return False
        if not event.isAutoRepeat():
            if event.type() == QEvent.Type.KeyPress and (name := key_name(event)):
                self._names[event.nativeScanCode()] = name
                self._hold(self.held | {name})
            elif event.type() == QEvent.Type.KeyRelease:
                self._hold(self.held - {key_name(event), self._names.get(event.nativeScanCode())})
        event.accept()
        return True

    def _hold(self, keys: frozenset[str]) -> None:
        if keys != self.held:
            self.held = keys
            self.changed.emit(keys)
