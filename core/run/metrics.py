"""A run's figures in SQLite. The supervisor writes; anyone may read, and leave it a request."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Literal, NamedTuple, Self

from capture.errors import BadInput
from core.run.folder import Run

Request = Literal["pause", "resume", "save", "stop"]
State = Literal[
    "starting", "collecting", "learning", "waiting", "paused", "saving",
    "finished", "stopped", "failed", "interrupted",
]  # fmt: skip
ENDED: tuple[State, ...] = "finished", "stopped", "failed", "interrupted"

RECENT_GAMES = 10


@dataclass
class Status:
    state: State = "starting"
    message: str = ""
    remark: str = ""  # the source's, about how the game is being run
    steps: int = 0
    updates: int = 0
    episodes: int = 0
    active_seconds: float = 0
    steps_per_second: float = 0
    late_steps: int = 0
    unsure_steps: int = 0
    warm_up_steps: int = 0
    telling_exploration: float = 0.05
    """Games with no more exploration than this tell how well the agent plays."""
    device: str = ""
    replay_steps: int = 0
    replay_capacity: int = 0
    replay_mb: int = 0
    saves: int = 0
    saved_steps: int = 0
    """Where a resumed run goes on from, which after a kill is short of `steps`."""
    saved_seconds: float = 0
    recent_score: float | None = None
    best_score: float | None = None
    random_score: float | None = None


class EpisodeRow(NamedTuple):
    steps: int  # of the whole run, when the episode ended
    score: float | None
    reward: float
    length: int
    ending: str
    exploration: float  # 1 is random play


class ProgressRow(NamedTuple):
    steps: int
    active_seconds: float
    steps_per_second: float
    loss: float | None
    value: float | None
    exploration: float


class ActorRow(NamedTuple):
    actor: int
    picture: bytes
    action: str
    score: float | None
    away: str


_SCHEMA = f"""
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS episodes ({", ".join(EpisodeRow._fields)});
CREATE TABLE IF NOT EXISTS progress ({", ".join(ProgressRow._fields)});
CREATE TABLE IF NOT EXISTS actors ({", ".join(ActorRow._fields)}, PRIMARY KEY (actor));
CREATE TABLE IF NOT EXISTS status (id PRIMARY KEY, json);
CREATE TABLE IF NOT EXISTS requests (request);
"""


class Metrics:
    def __init__(self, run: Run) -> None:
        self._run = run
        try:
            self._db = sqlite3.connect(run.metrics_file, timeout=10)
            self._db.executescript(_SCHEMA)
        except sqlite3.DatabaseError as error:
            raise BadInput(f"{run.metrics_file} cannot be read: {error}.") from error

    def stored_status(self) -> Status:
        row = self._db.execute("SELECT json FROM status").fetchone()
        return Status(**json.loads(row[0])) if row else Status()

    def status(self) -> Status:
        """It counts as ended exactly when no supervisor holds the run, whatever was last stored."""
        live = self._run.is_live()
        status = self.stored_status()
        if not live and status.state not in ENDED:
            status.state = "interrupted"
        elif live and status.state in ENDED:
            status.state = "saving"
        return status

    def episodes(self, skip: int = 0) -> list[EpisodeRow]:
        rows = self._db.execute("SELECT * FROM episodes WHERE rowid > ?", (skip,))
        return [EpisodeRow(*row) for row in rows]

    def progress(self, skip: int = 0) -> list[ProgressRow]:
        rows = self._db.execute("SELECT * FROM progress WHERE rowid > ?", (skip,))
        return [ProgressRow(*row) for row in rows]

    def actors(self) -> list[ActorRow]:
        return [ActorRow(*row) for row in self._db.execute("SELECT * FROM actors ORDER BY actor")]

    def request(self, request: Request) -> None:
        with self._db:
            self._db.execute("INSERT INTO requests VALUES (?)", (request,))

    def take_requests(self) -> list[Request]:
        rows = self._db.execute("SELECT rowid, request FROM requests").fetchall()
        if rows:
            with self._db:
                self._db.execute("DELETE FROM requests WHERE rowid <= ?", (rows[-1][0],))
        return [request for _, request in rows]

    def record(self, status: Status, rows: Iterable[EpisodeRow | ProgressRow | ActorRow]) -> None:
        tables = {EpisodeRow: "episodes", ProgressRow: "progress", ActorRow: "actors"}
        with self._db:
            self._db.execute("REPLACE INTO status VALUES (0, ?)", (json.dumps(asdict(status)),))
            for row in rows:
                slots = ", ".join("?" * len(row))
                self._db.execute(f"REPLACE INTO {tables[type(row)]} VALUES ({slots})", row)

    def rewind(self, steps: int) -> None:
        """Forget what came after the last save, so that the curves never run backwards."""
        with self._db:
            self._db.execute("DELETE FROM episodes WHERE steps > ?", (steps,))
            self._db.execute("DELETE FROM progress WHERE steps > ?", (steps,))

    def close(self) -> None:
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
