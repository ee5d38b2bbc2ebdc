"""Finding, following, grabbing and focusing windows on an X11 display."""

import os
from collections.abc import Iterator, Set
from contextlib import suppress
from typing import Any, cast

import cv2
import mss
import numpy as np
from Xlib import X, error
from Xlib.display import Display
from Xlib.protocol.event import ClientMessage

from capture.crops import Pixels, Rect, Size
from capture.desktop import Placement, Window
from capture.errors import GameAway, Problem
from capture.x11.keyboard import Keyboard

XWindow = Any  # python-xlib has no types

_FAR = 1 << 16
_FROM_A_PAGER = 2  # window managers always honour a pager's request for the focus
_LONGEST_DIALOG_CHAIN = 8


class X11Desktop:
    def __init__(self, name: str | None = None) -> None:
        name = name or os.environ.get("DISPLAY", "")
        try:
            self._display = Display(name)
            self._grabber = mss.MSS(display=name)
        except (error.DisplayError, mss.ScreenShotError) as cause:
            raise Problem(f"No desktop can be reached at display {name!r}.") from cause
        # Any window may close between our asking about it and acting on it.
        self._display.set_error_handler(lambda *_: None)
        self._root = self._display.screen().root
        self._root.change_attributes(event_mask=X.SubstructureNotifyMask)
        self._keyboard = Keyboard(self._display)
        self._placements: dict[int, Placement] = {}

    def windows(self) -> list[Window]:
        managed = self._property(self._root, "_NET_CLIENT_LIST_STACKING")
        candidates = self._root.query_tree().children if managed is None else managed
        furniture = {self._atom(f"_NET_WM_WINDOW_TYPE_{kind}") for kind in ("DOCK", "DESKTOP")}
        found = []
        for candidate in reversed(candidates):
            with suppress(error.XError):
                window = candidate if managed is None else self._window(candidate)
                kinds = self._property(window, "_NET_WM_WINDOW_TYPE") or ()
                if window.get_attributes().override_redirect or furniture & set(kinds):
                    continue
                described = self._describe(window)
                if (described.visible or managed is not None) and not self._owner(window):
                    found.append(described)
        return found

    def locate(self, window_id: int) -> Placement | None:
        # Walking the window stack is slow, so it is done only after something has changed.
        self._display.sync()
        while self._display.pending_events():
            self._display.next_event()
            self._placements.clear()
        if window_id not in self._placements:
            window = self._window(window_id)
            window.change_attributes(event_mask=X.StructureNotifyMask | X.PropertyChangeMask)
            try:
                hidden = (*self._beyond_screen(), *self._covers(window))
                self._placements[window_id] = Placement(self._describe(window), hidden)
            except error.XError:
                return None
        return self._placements[window_id]

    def screen_area(self) -> Rect:
        screen = self._root.get_geometry()
        return Rect(0, 0, screen.width, screen.height)

    def grab(self, area: Rect) -> Pixels:
        try:
            shot = self._grabber.grab((area.x, area.y, area.right, area.bottom))
        except mss.ScreenShotError as cause:
            raise GameAway("The screen cannot be read just now.") from cause
        bgra = np.frombuffer(shot.raw, np.uint8).reshape(area.height, area.width, 4)
        return cast(Pixels, cv2.cvtColor(bgra, cv2.COLOR_BGRA2RGB))

    def has_focus(self, window_id: int) -> bool:
        focus = self._display.get_input_focus().focus
        if isinstance(focus, int):  # nobody has it, or it follows the pointer
            return False
        with suppress(error.XError):
            return any(self._belongs(window, window_id) for window in self._lineage(focus))
        return False

    def activate(self, window_id: int) -> None:
        window = self._window(window_id)
        if self._property(self._root, "_NET_SUPPORTING_WM_CHECK") is None:
            window.set_input_focus(X.RevertToParent, X.CurrentTime)
        else:
            request = ClientMessage(
                window=window,
                client_type=self._atom("_NET_ACTIVE_WINDOW"),
                data=(32, [_FROM_A_PAGER, X.CurrentTime, 0, 0, 0]),
            )
            self._root.send_event(request, X.SubstructureRedirectMask | X.SubstructureNotifyMask)
        self._display.sync()

    def place(self, window_id: int, size: Size | None) -> None:
        """Put a window in the corner, on a display with no window manager."""
        self._window(window_id).configure(x=0, y=0)
        if size:
            self._window(window_id).configure(width=size[0], height=size[1])
        self._display.sync()

    def hold(self, window_id: int, keys: Set[str]) -> bool:
        # With the server grabbed, the focus cannot move between the check and the key press.
        self._display.grab_server()
        try:
            focused = self.has_focus(window_id)
            self._keyboard.hold(keys if focused else frozenset())
        finally:
            self._display.ungrab_server()
            self._display.sync()
        return focused

    def release(self, keys: Set[str] = frozenset()) -> None:
        self._keyboard.hold(frozenset())
        self._keyboard.release(keys)
        self._display.sync()

    def close(self) -> None:
        with suppress(error.ConnectionClosedError, mss.ScreenShotError):
            self.release()
            self._display.close()
            self._grabber.close()

    def _describe(self, window: XWindow) -> Window:
        geometry, corner = window.get_geometry(), self._root.translate_coords(window, 0, 0)
        title = self._property(window, "_NET_WM_NAME") or self._property(window, "WM_NAME") or b""
        return Window(
            id=window.id,
            title=bytes(title).decode(errors="replace"),
            application=(window.get_wm_class() or ("", ""))[1],
            area=Rect(corner.x, corner.y, geometry.width, geometry.height),
            visible=window.get_attributes().map_state == X.IsViewable,
        )

    def _beyond_screen(self) -> list[Rect]:
        screen = self.screen_area()
        return [
            Rect(-_FAR, -_FAR, _FAR, 2 * _FAR),
            Rect(-_FAR, -_FAR, 2 * _FAR, _FAR),
            Rect(screen.width, -_FAR, _FAR, 2 * _FAR),
            Rect(-_FAR, screen.height, 2 * _FAR, _FAR),
        ]

    def _covers(self, game: XWindow) -> Iterator[Rect]:
        *_, frame = self._lineage(game)
        for other in reversed(self._root.query_tree().children):
            if other == frame:
                return
            with suppress(error.XError):
                attributes = other.get_attributes()
                if attributes.map_state != X.IsViewable or attributes.win_class == X.InputOnly:
                    continue
                is_menu = attributes.override_redirect and self._same_client(other, game)
                if not is_menu and not self._holds_dialog(other, game.id):
                    at = other.get_geometry()
                    border = 2 * at.border_width
                    yield Rect(at.x, at.y, at.width + border, at.height + border)

    def _holds_dialog(self, frame: XWindow, game_id: int, depth: int = 2) -> bool:
        """A window manager wraps each window in a frame or two of its own."""
        if self._belongs(frame, game_id):
            return True
        children = frame.query_tree().children if depth else ()
        return any(self._holds_dialog(child, game_id, depth - 1) for child in children)

    def _belongs(self, window: XWindow, game_id: int) -> bool:
        """Is this the game's window, or one of its dialogs?"""
        for _ in range(_LONGEST_DIALOG_CHAIN):
            if window.id == game_id:
                return True
            if not (window := self._owner(window)):
                break
        return False

    def _owner(self, window: XWindow) -> XWindow | None:
        owner = window.get_wm_transient_for()
        return owner if owner and owner.id not in (X.NONE, self._root.id) else None

    def _lineage(self, window: XWindow) -> Iterator[XWindow]:
        while window and window != self._root:
            yield window
            window = window.query_tree().parent

    def _same_client(self, one: XWindow, other: XWindow) -> bool:
        return not (one.id ^ other.id) & ~self._display.display.info.resource_id_mask

    def _property(self, window: XWindow, name: str) -> Any:
        found = window.get_full_property(self._atom(name), X.AnyPropertyType)
        return found.value if found else None

    def _atom(self, name: str) -> int:
        return int(self._display.get_atom(name))

    def _window(self, window_id: int) -> XWindow:
        return self._display.create_resource_object("window", window_id)
