"""A report's figures, laid out as one page that needs no other file."""

import base64
import statistics
from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple, TypeVar

import cv2
import jinja2
import numpy as np

from agents.agent_file import Record
from app.report.observer import FROZEN_MS, MOMENT_MS, Freeze, GameOver, Observed
from app.setup.sentences import ENDINGS
from app.wording import clock_time, counted, figure
from core.evaluation import Summary, margin_of
from core.profile.model import Profile
from resources import REPORT

Alike = TypeVar("Alike", GameOver, Freeze)

_BINS = 24
_KINDS = 3


class Spread(NamedTuple):
    """One player's row of a histogram."""

    player: str
    values: Sequence[float]
    counts: list[int]

    @property
    def mean(self) -> float:
        return statistics.fmean(self.values)

    @property
    def median(self) -> float:
        return statistics.median(self.values)

    @property
    def margin(self) -> float:
        return margin_of(self.values)


class Histogram(NamedTuple):
    edges: list[float]
    spreads: list[Spread]

    @classmethod
    def of(cls, players: dict[str, list[float]]) -> "Histogram":
        everything = [value for values in players.values() for value in values]
        lowest = min(0, *everything)
        edges = np.linspace(lowest, lowest + _round_up(max(everything) - lowest), _BINS + 1)
        spreads = [
            Spread(player, values, np.histogram(values, edges)[0].tolist())
            for player, values in players.items()
            if values
        ]
        return cls(edges.tolist(), spreads)


def page(
    profile: Profile, run: str, record: Record, agent: Observed, chance: Observed, own: list[float]
) -> str:
    pages = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    pages.filters |= {"figure": figure, "clock": clock_time, "counted": counted, "base64": _base64}
    players = {"Agent": agent, "Random play": chance}
    scores = {name: Summary.of(seen.episodes).scores for name, seen in players.items()}
    uses = Counter[int]()
    for number, move in enumerate(profile.moves):
        uses.update(dict.fromkeys(move.actions or [0], agent.moves[number]))
    names = ["Nothing", *(action.label for action in profile.actions)]
    return pages.from_string(REPORT.read_text("utf-8")).render(
        game=profile.name,
        run=run,
        record=record,
        today=date.today(),
        scores=Histogram.of(scores | {"Recorded play": own}),
        lengths=Histogram.of({name: seen.seconds for name, seen in players.items()}),
        endings=Counter(ENDINGS[episode.ending] for episode in agent.episodes).most_common(),
        game_overs=_kinds(agent.game_overs),
        moment_s=max(MOMENT_MS, profile.step_ms) / 1000,
        actions=[(name, uses[n] / max(agent.moves.total(), 1)) for n, name in enumerate(names)],
        freezes=_kinds(agent.freezes + chance.freezes),
        frozen_s=FROZEN_MS / 1000,
        best_score=agent.best_score,
        film=agent.best_film.read_bytes() if agent.best_film else b"",
    )


def _kinds(things: list[Alike]) -> list[tuple[Alike, int]]:
    """Groups of those that look alike, largest first: each one's most typical member, and size."""
    if not things:
        return []
    points = np.array([thing.likeness for thing in things], np.float32)
    count = min(_KINDS, len(np.unique(points, axis=0)))
    if count == 1:
        return [(things[0], len(things))]
    cv2.setRNGSeed(0)
    stop, labels = (cv2.TERM_CRITERIA_MAX_ITER, 50, 0), np.zeros((len(things), 1), np.int32)
    _, groups, centres = cv2.kmeans(points, count, labels, stop, 10, cv2.KMEANS_PP_CENTERS)
    kinds = []
    for group, size in Counter(map(int, groups.ravel())).most_common():
        distance = np.linalg.norm(points - centres[group], axis=1)
        kinds.append((things[np.where(groups.ravel() == group, distance, np.inf).argmin()], size))
    return kinds


def _round_up(span: float) -> float:
    """So that each sixth of the axis is a round number."""
    power = 10 ** np.floor(np.log10((span or 6) / 6))
    return float(next(6 * n * power for n in (1, 2, 3, 4, 5, 10, 20) if 6 * n * power >= span))


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
