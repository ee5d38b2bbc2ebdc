"""Reading covered windows, by having the Composite extension draw them off the screen."""

import time
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from Xlib import X, error
from Xlib.display import Display
from Xlib.ext import composite

from capture.crops import Pixels
from capture.x11.tree import XWindow

# Without a compositor nobody has the covered pixels, until their program has drawn them anew.
_REDRAW_S = 0.25
_ALL_PLANES = 0xFFFFFFFF


def whole_pictures(display: Display, windows: Sequence[XWindow]) -> dict[int, Pixels]:
    if not windows or not display.has_extension(composite.extname):
        return {}
    pictures = {}
    for window in windows:
        window.composite_redirect_window(composite.RedirectAutomatic)
    try:
        display.sync()
        time.sleep(_REDRAW_S)
        for window in windows:
            with suppress(error.XError, ValueError):  # it has closed, or has unusual pixels
                pictures[window.id] = _read(window)
    finally:
        for window in windows:
            window.composite_unredirect_window(composite.RedirectAutomatic)
        display.sync()
    return pictures


def _read(window: XWindow) -> Pixels:
    at, pixmap = window.get_geometry(), window.composite_name_window_pixmap()
    try:
        inside = at.border_width, at.border_width, at.width, at.height
        data = pixmap.get_image(*inside, X.ZPixmap, _ALL_PLANES).data
    finally:
        pixmap.free()
    return np.frombuffer(data, np.uint8).reshape(at.height, at.width, 4)[..., 2::-1].copy()
