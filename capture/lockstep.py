"""Playing a game that waits for us: the part that the `practice` and `atari` sources share."""

import random
from collections.abc import Callable, Sequence

from capture.crops import Crop, Pixels, cut, size_of
from capture.source import HANDS_OFF, Capture, Controls, Setup, Source
from resources.games import FRAME_MS, Game


class LockStepSource(Source):
    def __init__(self, new_game: Callable[[int], Game], setup: Setup) -> None:
        self._new_game = new_game
        self._seeds = random.Random(setup.seed)
        self._frames_per_step = max(1, round(setup.step_ms / FRAME_MS))
        self._drawn_size = setup.size
        self.restart()

    def step(self, controls: Controls | None, crops: Sequence[Crop]) -> Capture:
        held, tapped, *_ = controls or HANDS_OFF
        frames, before = self._frames_per_step, None
        for frame in range(frames):
            if frame == frames - 1 and any(crop.max_of_two for crop in crops):
                before = self.game.draw()
            self.game.tick(held | tapped if frame < frames / 2 else held)
        self._frame = self.game.draw()
        size = size_of(self._frame)
        pixels = [cut(crop.rescaled(self._drawn_size, size), self._frame, before) for crop in crops]
        return Capture(pixels, frames * FRAME_MS, False, self.game.score, self._is_over())

    def picture(self) -> Pixels:
        return self._frame

    def restart(self, seed: int | None = None) -> bool:
        if seed is not None:
            self._seeds.seed(seed)
        self.game = self._new_game(self._seeds.getrandbits(64))
        self._frame = self.game.draw()
        return True

    def _is_over(self) -> bool:
        return False
