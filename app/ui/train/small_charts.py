"""The small charts under the score: what goes on inside the learning."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QWidget

from app.monitor.history import Floats, History, smoothed
from app.runs import FollowedRun
from app.setup.sentences import action_names, reward_in_words
from app.ui import look
from app.ui.train.plotting import Plot, Reading, pg, spread_over
from app.ui.widgets import STRETCH, column, label, row
from app.wording import figure
from core.profile.model import Profile

_MOST_POINTS = 90
_MOST_BANDS = 7


class SmallChart(QWidget):
    def __init__(self, title: str, explanation: str) -> None:
        super().__init__()
        self.explanation = explanation
        self.plot, self._value = Plot(), label()
        self.places: Floats = np.empty(0)
        for side in "left", "bottom":
            self.plot.hideAxis(side)
        self.plot.setStyleSheet("background: rgba(127, 135, 150, 22); border-radius: 4px")
        self.setAccessibleDescription(explanation)
        self.plot.setMinimumSize(40, 30)
        layout = column(row(label(title, "hint"), self._value, STRETCH), self.plot, grow=self.plot)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        self.setLayout(layout)

    def show_run(
        self, run: FollowedRun | None, reading: Reading, span: tuple[float, float]
    ) -> None:
        """Between these places on the common axis."""
        raise NotImplementedError

    def point_at(self, place: float | None) -> list[tuple[str, str]]:
        """Gives a legend for that place, or for the end."""
        self.plot.show_cursor(place)
        return []

    def _index(self, place: float | None) -> int:
        return -1 if place is None else int(np.abs(self.places - place).argmin())


class CurveChart(SmallChart):
    def __init__(
        self, title: str, explanation: str, field: str, colour: str, show: Callable[[float], str]
    ) -> None:
        super().__init__(title, explanation)
        self._field, self._show = field, show
        self._values: Floats = np.empty(0)
        self.curve = self.plot.curve(colour)

    def show_run(
        self, run: FollowedRun | None, reading: Reading, span: tuple[float, float]
    ) -> None:
        self.places = self._values = np.empty(0)
        if run:
            progress = run.history.progress
            known = np.isfinite(values := getattr(progress, self._field))
            places = reading.along(run.history, progress.steps[known])
            shown = spread_over(places, span, _MOST_POINTS)
            self.places = places[shown]
            self._values = smoothed(values[known], reading.window(len(places), 3))[shown]
        self.curve.setData(self.places, self._values)
        lowest, highest = self._values.min(initial=0), self._values.max(initial=0)
        margin = (highest - lowest or 1) * 0.08
        self.plot.view.setRange(xRange=span, yRange=(lowest - margin, highest + margin), padding=0)

    def point_at(self, place: float | None) -> list[tuple[str, str]]:
        self._value.setText(
            self._show(self._values[self._index(place)]) if len(self.places) else ""
        )
        return super().point_at(place)


class ShareChart(SmallChart):
    """Bands that add up to the whole height."""

    def __init__(
        self,
        title: str,
        explanation: str,
        amounts: Callable[[History], Floats],
        names: Callable[[Profile], list[str]],
    ) -> None:
        super().__init__(title, explanation)
        self._amounts, self._names_of = amounts, names
        self._names: list[str] = []
        self.shares: Floats = np.empty((0, 0))
        self._bands = [
            pg.PlotCurveItem(pen=None, brush=colour, fillLevel=0) for colour in look.SERIES
        ]
        for depth, band in enumerate(self._bands):
            band.setZValue(-1 - depth)
            self.plot.addItem(band)

    def show_run(
        self, run: FollowedRun | None, reading: Reading, span: tuple[float, float]
    ) -> None:
        self.places, self._names, self.shares = np.empty(0), [], np.empty((0, 0))
        if run and len(run.history.mixes.steps):
            self._names, amounts = _largest(self._names_of(run.profile), self._amounts(run.history))
            places = reading.along(run.history, run.history.mixes.steps)
            shown = spread_over(places, span, _MOST_POINTS)
            amounts = smoothed(amounts, reading.window(len(places), 2))[shown]
            self.places = places[shown]
            self.shares = amounts / np.maximum(amounts.sum(axis=1, keepdims=True), 1e-9)
        tops = self.shares.cumsum(axis=1).T
        for number, band in enumerate(self._bands):
            band.setData(*((self.places, tops[number]) if number < len(tops) else ([], [])))
        self.plot.view.setRange(xRange=span, yRange=(0, 1), padding=0)

    def point_at(self, place: float | None) -> list[tuple[str, str]]:
        super().point_at(place)
        shares = self.shares[self._index(place)] if len(self.places) else []
        named = zip(look.SERIES, self._names, shares, strict=False)
        return [(colour, f"{share:.0%} {name}") for colour, name, share in named]


def _largest(names: list[str], amounts: Floats) -> tuple[list[str], Floats]:
    if len(names) <= _MOST_BANDS + 1:
        return names, amounts
    kept = np.sort(np.argsort(-amounts.sum(axis=0))[:_MOST_BANDS])
    rest = np.delete(amounts, kept, axis=1).sum(axis=1)
    return [*(names[index] for index in kept), "Others"], np.c_[amounts[:, kept], rest]


def small_charts() -> list[SmallChart]:
    return [
        CurveChart(
            "Loss",
            "How surprised it is by what follows its moves, which better play may well raise.",
            *("loss", look.VIOLET, lambda loss: f"{loss:.2g}"),
        ),
        CurveChart(
            "Value",
            "How much reward it expects soon, which should rise with its skill and then settle.",
            *("value", look.TEAL, figure),
        ),
        CurveChart(
            "Exploration",
            "The share of its moves that are random, so that it finds out new things.",
            *("exploration", look.WARNING, lambda share: f"{share:.0%}"),
        ),
        ShareChart(
            "Rewards",
            "Each rule's share of all the rewards and penalties, which shows what it is taught.",
            lambda history: history.mixes.earned,
            lambda profile: [reward_in_words(profile, rule) for rule in profile.rewards],
        ),
        ShareChart(
            "Actions",
            "How often it takes each action: if one fills the whole chart, it may be stuck.",
            lambda history: history.mixes.actions,
            action_names,
        ),
    ]
