"""What the Play tab and its worker tell each other."""

from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from agents.agent_file import Agent
from capture.crops import Pixels, Point
from core.profile.model import Profile
from core.steps import Who

SWAP_KEY = "f8"


class Mode(StrEnum):
    WATCH = "Watch"
    ADVISE = "Advise me"
    ASSIST = "Assist me"
    VERSUS = "Versus"
    RECORD = "Record"


class Begin(NamedTuple):
    profile: Profile
    mode: Mode
    agent: Agent | None = None
    own_games: Path | None = None  # where to record to


class Evaluate(NamedTuple):
    profile: Profile
    agent: Agent
    games: int


class WriteReport(NamedTuple):
    profile: Profile
    agent: Agent
    games: int
    path: Path
    own_games: Path


class Remote(NamedTuple):
    """How the user wants to see it. Speed and pause are for games that wait for us."""

    speed: float = 1
    paused: bool = False
    heat: bool = False


class TakeOver(NamedTuple):
    taken: bool


class OneStep(NamedTuple):
    """While paused."""


class HoldReel(NamedTuple):
    """Keep the last minute as it is now, while the user chooses where to save it."""


class SaveReel(NamedTuple):
    path: Path


class Obeyed(NamedTuple):
    """An order has been taken, so whatever follows is about it."""


class Scene(NamedTuple):
    """The person's side, or the only one."""

    scores: list[float | None]  # of each side
    frames: dict[str, Pixels]
    offsets: dict[str, Point]
    heat: dict[str, Pixels]  # by view
    players: dict[str, Point | None]
    values: list[float]  # for each action: the reward expected, or else its odds
    are_odds: bool
    expected: float | None
    action: int
    who: Who
    taken_over: bool
    reward: float | None  # since the last scene; None if the game has not moved on
    away: str
    sending: bool


class Announce(NamedTuple):
    """Large words over the game."""

    words: str


class GameEnded(NamedTuple):
    scores: list[float | None]
    helped: int  # steps at which the agent stepped in


class Recorded(NamedTuple):
    """A game has been saved."""


class Working(NamedTuple):
    share: float
    away: str


class Done(NamedTuple):
    words: str


class Note(NamedTuple):
    """News that ends nothing."""

    words: str
