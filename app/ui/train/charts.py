"""All of a run's charts, on one axis and with one cursor, and the clip beside them."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QFrame, QSlider, QStackedLayout

from app.ui.train.clip_player import ClipPlayer
from app.ui.train.plotting import Legend, Reading
from app.ui.train.score_chart import Line, ScoreChart
from app.ui.train.small_charts import SmallChart, small_charts
from app.ui.widgets import STRETCH, bare, button, column, label, row, segments
from app.wording import clock_time, figure
from capture.errors import BadInput
from core.files import replacing

_SCORE = "Each dot is a game, and the line follows those with few random moves."
_AXES = {"Steps": "By the moves that it has made.", "Time": "By the time that it has trained for."}
_TURN_MS = 40
_ZOOM_DELAY_MS = 120


class Charts(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self.reading = Reading()
        self.score, self.small, self.clip = ScoreChart(), small_charts(), ClipPlayer()
        self.legend, self._shares, self._caption = Legend(), Legend(), label(style="hint")
        self._lines: Sequence[Line] = ()
        self._own_score: float | None = None
        self._pointed: tuple[SmallChart | None, float | None] = None, None
        # One chart at a time, so that no redraw holds up the window.
        self._turns: deque[Callable[[], None]] = deque()
        self._turn_timer = QTimer(self, interval=_TURN_MS)
        self._turn_timer.timeout.connect(self._take_turn)
        zoomed = QTimer(self, interval=_ZOOM_DELAY_MS, singleShot=True)
        zoomed.timeout.connect(self._redraw)

        self._live = button("Back to live", self._follow_again)
        self._live.setObjectName("segment")
        smoothing = QSlider(Qt.Orientation.Horizontal)
        smoothing.setRange(0, 40)
        smoothing.setValue(10)
        smoothing.setFixedWidth(90)
        smoothing.setAccessibleName("Smoothing")
        smoothing.valueChanged.connect(lambda value: self._read(smoothing=value / 10))
        axes, _ = segments(_AXES, lambda axis: self._read(by_time=axis == "Time"))
        controls = self._live, label("Smoothing", "hint"), smoothing, axes
        self._empty = label("Press Start training, and its score appears here.", "hint")
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack = QStackedLayout()
        for page in self._empty, self.score:
            self._stack.addWidget(page)
        big = row()
        big.addLayout(self._stack, 5)
        big.addWidget(self.clip, 4)
        small = row()
        for chart in self.small:
            small.addWidget(chart, 1)
            chart.plot.pointed.connect(partial(self._point, chart))
        drawn = column(self.legend)
        drawn.addLayout(big, 10)
        drawn.addLayout(small, 3)
        self._drawn = bare(drawn)
        self._caption.setMinimumWidth(1)
        foot = column(self._caption, self._shares)
        foot.setSpacing(0)
        layout = column(row(label("Score", "heading"), STRETCH, *controls), self._drawn, foot)
        layout.setStretchFactor(self._drawn, 1)
        layout.setSpacing(4)
        layout.setContentsMargins(12, 6, 12, 2)
        self.setLayout(layout)

        self.score.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.score.setAccessibleName("Score chart. Enter shows the newest clip.")
        self.score.setCursor(Qt.CursorShape.PointingHandCursor)
        self.score.view.setMouseEnabled(x=True)
        self.score.view.sigRangeChangedManually.connect(lambda: zoomed.start())
        self.score.pointed.connect(partial(self._point, None))
        self.score.clicked.connect(self._show_clip)
        self.clip.stage_changed.connect(self._mark_stage)
        self._redraw()

    def show_lines(self, lines: Sequence[Line], own_score: float | None) -> None:
        if lines[:1] != self._lines[:1]:
            self.score.span = None
            self.clip.put_away()
        self._lines, self._own_score = lines, own_score
        self._redraw()

    def save_picture(self, path: Path) -> None:
        while self._turns:
            self._take_turn()
        picture = QPixmap(self._drawn.size() * 2)
        picture.setDevicePixelRatio(2)
        picture.fill(self.palette().base().color())
        self._drawn.render(picture, renderFlags=self.RenderFlag.DrawChildren)
        with replacing(path) as scratch:
            if not picture.save(str(scratch), "PNG"):
                raise BadInput(f"{path} cannot be written.")

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self._redraw()

    def _read(self, **changes: float) -> None:
        before, self.reading = self.reading, self.reading._replace(**changes)  # type: ignore[arg-type]
        if before.by_time != self.reading.by_time:
            self.score.span = None
        self._redraw()

    def _follow_again(self) -> None:
        self.score.span = None
        self._redraw()

    def _redraw(self) -> None:
        self._live.setVisible(self.score.span is not None)
        self._stack.setCurrentIndex(bool(self._lines))
        self.score.show_lines(self._lines, self.reading, self._own_score)
        self.legend.show_entries(self.score.legend)
        self._mark_stage()
        self._turns = deque(partial(self._redraw_small, chart) for chart in self.small)
        self._turn_timer.start()

    def _take_turn(self) -> None:
        if self._turns:
            self._turns.popleft()()
        if not self._turns:
            self._turn_timer.stop()
            self._point(*self._pointed)

    def _redraw_small(self, chart: SmallChart) -> None:
        start, end = self.score.view.viewRange()[0]
        chart.show_run(self._lines[0].run if self._lines else None, self.reading, (start, end))

    def _point(self, chart: SmallChart | None, place: float | None) -> None:
        self._pointed = chart, place
        self.score.show_cursor(place)
        shares = {small: small.point_at(place) for small in self.small}
        self._shares.show_entries(shares[chart] if chart and place is not None else [])
        if not self._lines:
            self._caption.setText("")
        elif place is None:
            self._caption.setText(f"{_SCORE} Click it to watch the agent at that stage.")
        else:
            self._caption.setText(chart.explanation if chart else self._score_at(place))

    def _score_at(self, place: float) -> str:
        where = clock_time(place) if self.reading.by_time else f"{max(place, 0):,.0f} steps"
        places, means = self.score.curves[0].getData()
        score = (
            f", it scored about {figure(np.interp(place, places, means))}" if len(places) else ""
        )
        return f"After {where}{score}. Click to watch, or scroll to zoom."

    def _show_clip(self, place: float) -> None:
        if self._lines:
            run = self._lines[0].run
            steps = run.history.steps_at(np.array([place]))[0] if self.reading.by_time else place
            self.clip.show_stage(run.run, steps)

    def _mark_stage(self) -> None:
        self.score.stage.setVisible(self.clip.stage is not None)
        if self._lines and self.clip.stage is not None:
            history = self._lines[0].run.history
            self.score.stage.setPos(self.reading.along(history, np.array([self.clip.stage]))[0])
