"""A game in a window of its own: for `demo`, and for watching `play`."""

import signal
import time
from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer

from app.ui.keyboard import HeldKeys
from app.ui.look import qt_application
from app.ui.picture import Picture
from capture.crops import Pixels, size_of
from capture.errors import StopKeyPressed
from resources.games import FRAME_MS, Game

_MOST_CATCH_UP_FRAMES = 6


class DemoWindow(Picture):
    def __init__(self, game: Game) -> None:
        super().__init__()
        self._game = game
        self._keys = HeldKeys(self, enabled=True)
        self._keys.changed.connect(self._note_press)
        self._pressed = frozenset[str]()
        self._played_until_s = time.perf_counter()
        self.setWindowTitle(game.title)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.show_pixels(picture := game.draw())
        # One screen pixel for each of the game's, so that profiles fit at any display scale.
        self.setFixedSize(*(round(side / self.devicePixelRatio()) for side in size_of(picture)))
        timer = QTimer(self, interval=4, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(self._catch_up)
        timer.start()

    def _note_press(self, keys: frozenset[str]) -> None:
        self._pressed |= keys  # a press shorter than a frame counts too

    def _catch_up(self) -> None:
        frames = int((time.perf_counter() - self._played_until_s) * 1000 / FRAME_MS)
        self._played_until_s += frames * FRAME_MS / 1000
        for _ in range(min(frames, _MOST_CATCH_UP_FRAMES)):
            self._game.tick(self._keys.held | self._pressed)
            self._pressed = frozenset()
        if frames:
            self.show_pixels(self._game.draw())


def run_demo(game: Game) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    application = qt_application()
    window = DemoWindow(game)
    window.show()
    application.exec()


def open_viewer(title: str) -> Callable[[Pixels], None]:
    """A function that shows a picture, and raises StopKeyPressed once its window is closed."""
    application = qt_application()
    window = Picture()
    window.setWindowTitle(title)

    def show(picture: Pixels) -> None:
        if window.pixels is None:
            window.resize(*size_of(picture))
            window.show()
        elif not window.isVisible():
            raise StopKeyPressed("The window was closed.")
        window.show_pixels(picture)
        application.processEvents()

    return show
