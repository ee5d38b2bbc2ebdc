"""Steps the game for a check, keeps its time, and gives up on a game that does not come."""

import time
from enum import Enum, auto

from app.check.meter import Meter
from capture.errors import Problem, StopKeyPressed
from capture.program import ProgramSettings
from core.engine import Engine
from core.macros import MacroFailed
from core.policy import Repeat
from core.profile.model import Profile
from core.steps import Ending, Step, Who

_AWAY_PATIENCE_S = 15
_LAUNCH_PATIENCE_S = 75  # beyond the source's own, whose message says more
_MACRO_PATIENCE_S = 90


class Stage(Enum):
    STARTING = auto()
    PLAYING = auto()
    RESTARTING = auto()
    LEAVING = auto()


class Cause(Enum):
    AWAY = auto()
    MACRO = auto()
    PROMPT = auto()
    SOURCE = auto()


class Halted(Exception):
    """The game cannot be played any further."""

    def __init__(self, cause: Cause, stage: Stage, words: str = "") -> None:
        self.cause, self.stage, self.words = cause, stage, words


def speed_of(profile: Profile) -> float:
    return profile.source.speed if isinstance(profile.source, ProgramSettings) else 1


def _away_patience_s(profile: Profile) -> float:
    if not isinstance(source := profile.source, ProgramSettings):
        return _AWAY_PATIENCE_S
    return _LAUNCH_PATIENCE_S + source.loading_ms / 1000 / min(source.speed, 1)


class Player:
    def __init__(self, engine: Engine, meter: Meter) -> None:
        self.profile, self.meter = engine.profile, meter
        self.stream = engine.streams[0]
        self.stage = Stage.STARTING
        self.game_s = 0.0
        """How long the game has been in reach, by its own clock."""
        self._engine = engine
        self._real_s = self._away_s = self._out_of_play_s = 0.0
        self._speed = speed_of(self.profile)
        self._away_patience_s = _away_patience_s(self.profile)

    @property
    def clock_s(self) -> float:
        """What bounds a wait. In real time, the steps themselves keep the time."""
        return self._real_s if self.profile.source.real_time else time.perf_counter()

    def open_afresh(self, seed: int, profile: Profile | None = None) -> None:
        """As a training finds the game. A window can only be taken as it is."""
        self.stream.follow(profile or self.profile)  # which also clears what the readings remember
        self.stage, self._out_of_play_s = Stage.STARTING, 0
        if not self.profile.source.on_desktop:
            self.stream.restart(seed)

    def leave(self) -> None:
        self.stream.restart()
        self.stage = Stage.LEAVING

    def look(self, move: int) -> Step | None:
        """Let one step of the source pass. The move is made if it is the agent's turn."""
        stream = self.stream
        self.meter.tick(stream.health.away)
        try:
            step = next(iter(self._engine.step(Repeat(move, Who.CHANCE))), None)
        except StopKeyPressed:
            raise
        except MacroFailed:
            raise self._stuck() from None
        except Problem as problem:
            raise Halted(Cause.SOURCE, self.stage, str(problem)) from None
        if step and step.ending:
            self.stage = Stage.RESTARTING if step.ending is Ending.GAME_OVER else Stage.LEAVING
        elif step:
            self.stage = Stage.PLAYING
        self._keep_time()
        return step

    def _keep_time(self) -> None:
        stream = self.stream
        seconds = (stream.sight.duration_ms if stream.sight else self.profile.step_ms) / 1000
        self._real_s += seconds / self._speed
        if stream.health.away:
            self._away_s += seconds / self._speed
            if self._away_s > self._away_patience_s:
                raise Halted(Cause.AWAY, self.stage, stream.health.away)
            return
        self._away_s = 0
        self.game_s += seconds
        self._out_of_play_s = 0 if stream.in_episode else self._out_of_play_s + seconds
        if self._out_of_play_s > _MACRO_PATIENCE_S:
            raise self._stuck()

    def _stuck(self) -> Halted:
        verdict = self.stream.verdict
        is_prompt = self.stream.in_episode or (verdict and verdict.prompt)
        return Halted(Cause.PROMPT if is_prompt else Cause.MACRO, self.stage)
