"""Takes the background out of a view, whatever the background is just now."""

import numpy as np
from numpy.typing import NDArray

from capture.crops import Pixels

_FADE_MS = 4000
_DIFFERENT = 12
_NEW_SCENE = 0.5  # of the pixels


class BackgroundHider:
    def __init__(self) -> None:
        self._background: NDArray[np.float32] = np.empty(0, np.float32)

    def hide(self, view: Pixels, duration_ms: float) -> Pixels:
        if self._background.shape != view.shape:
            self._background = view.astype(np.float32)
        difference = view - self._background
        distance = np.abs(difference)
        if (distance > _DIFFERENT).mean() > _NEW_SCENE:
            self._background = view.astype(np.float32)
            return np.zeros_like(view)
        self._background += difference * min(duration_ms / _FADE_MS, 1)
        moving: Pixels = distance.astype(np.uint8)
        return moving
