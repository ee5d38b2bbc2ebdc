"""The `practice` source: a bundled game, stepped as fast as the caller likes."""

import random
from collections.abc import Sequence
from typing import Literal

from pydantic import Field, field_validator

from capture.crops import Crop, Pixels, cut, size_of
from capture.source import HANDS_OFF, Capture, Controls, Setup, Source, SourceSettings
from resources.games import FRAME_MS, GAMES


class PracticeSettings(SourceSettings):
    real_time = False
    game_field = "game"

    kind: Literal["practice"] = "practice"
    game: str = Field("bounce", json_schema_extra={"hidden": True})
    """The bundled game to play."""

    @field_validator("game")
    @classmethod
    def _is_bundled(cls, game: str) -> str:
        if game not in GAMES:
            raise ValueError(f"there is no practice game {game!r}; choose {', '.join(GAMES)}")
        return game

    def open(self, setup: Setup) -> "PracticeSource":
        return PracticeSource(self.game, setup)


class PracticeSource(Source):
    def __init__(self, game: str, setup: Setup) -> None:
        self._make_game = GAMES[game]
        self._seeds = random.Random(setup.seed)
        self._frames_per_step = max(1, round(setup.step_ms / FRAME_MS))
        self.restart()
        self._drawn_size = setup.size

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
        return Capture(pixels, frames * FRAME_MS, true_score=self.game.score)

    def picture(self) -> Pixels:
        return self._frame

    def restart(self, seed: int | None = None) -> bool:
        if seed is not None:
            self._seeds.seed(seed)
        self.game = self._make_game(self._seeds.getrandbits(64))
        self._frame = self.game.draw()
        return True
