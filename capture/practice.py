"""The `practice` source: a bundled game, stepped as fast as the caller likes."""

from typing import Literal

from pydantic import Field, field_validator

from capture.lockstep import LockStepSource
from capture.source import Setup, SourceSettings
from resources.games import GAMES


class PracticeSettings(SourceSettings):
    real_time = False
    in_process = True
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


class PracticeSource(LockStepSource):
    def __init__(self, game: str, setup: Setup) -> None:
        super().__init__(GAMES[game], setup)
