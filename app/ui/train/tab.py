"""The Train tab."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSpinBox, QWidget

from agents.plan import make_plan
from app.runs import FollowedRun, extend, run_title
from app.ui.train.charts import Charts
from app.ui.train.tiles import Actors
from app.ui.whereabouts import ready_to_start
from app.ui.widgets import STRETCH, Banner, ask, button, card, column, item_list, label, row
from app.wording import clock_time, figure, state_in_words
from capture.errors import Problem
from core.profile.model import Profile
from core.profile.trust import trust
from core.run.folder import Run, RunSettings, all_runs
from core.run.metrics import Request, Status

_REFRESH_INTERVAL_MS = 250
_SAVED_NOTICE_MS = 1500
_FIGURES = "Recent score", "Best so far", "Random play", "Steps a second", "Time left"


class TrainTab(QWidget):
    start_wanted = Signal()
    sending_keys = Signal(bool)

    def __init__(self, in_set_up: Callable[[], Profile]) -> None:
        super().__init__()
        self._in_set_up = in_set_up
        self.followed: FollowedRun | None = None
        self._training: FollowedRun | None = None  # kept in sight while another run is looked at
        self.charts, self.actors = Charts(), Actors()
        self._runs: list[Run] = []
        self._list = item_list(200)
        self._list.currentRowChanged.connect(lambda index: self.follow(self._runs[index]))
        self._state, self._banner = label(style="heading"), Banner()
        self._figures = {name: label(style="figure") for name in _FIGURES}
        self._minutes = QSpinBox(minimum=0, maximum=10_000, prefix="for ", suffix=" min")
        self._minutes.setSpecialValueText("until stopped")
        self._actor_count = QSpinBox(minimum=0, maximum=128, prefix="actors: ")
        self._actor_count.setSpecialValueText("actors: automatic")
        self._actor_count.setToolTip("Each actor plays its own copies of the game.")
        self._start = button("Start training", self.start_wanted.emit, primary=True)
        self._more = button("Go on with this run", self._train_more)
        self._pause = button("Pause", self._toggle_pause)
        self._save = button("Save now", lambda: self._request("save"))
        self._stop = button("Stop and save", lambda: self._request("stop"))
        self._saves_when_asked: int | None = None
        self._drawn = -1, -1

        controls = (
            self._actor_count,
            self._minutes,
            self._more,
            self._start,
            self._pause,
            self._save,
            self._stop,
        )
        figures = row(*(card(column(label(n, "hint"), f)) for n, f in self._figures.items()))
        chart_card = card(column(self.charts))
        centre = column(figures, self._banner, chart_card, grow=chart_card)
        middle = row(column(label("Runs", "hint"), self._list), centre, self.actors, grow=centre)
        self.setLayout(column(row(self._state, STRETCH, *controls), middle, grow=middle))
        timer = QTimer(self, interval=_REFRESH_INTERVAL_MS)
        timer.timeout.connect(self._refresh)
        timer.start()
        self._follow_a_live_run()

    @property
    def is_training(self) -> bool:
        return self._training is not None

    def showEvent(self, event: QShowEvent) -> None:
        self._list_runs()
        self._follow_a_live_run()
        self._actor_count.setEnabled(not self._in_set_up().source.on_desktop)
        if self._runs and not self.followed:
            self.follow(self._runs[0])
        self._refresh()

    def start(self, profile: Profile) -> None:
        if self._another_is_training():
            return
        try:
            actors = None if profile.source.on_desktop else self._actor_count.value() or None
            make_plan(profile, actors)
            trust(profile)
            run = Run.create(
                profile,
                RunSettings(actors=actors, until_seconds=self._minutes.value() * 60 or None),
            )
        except Problem as problem:
            ask(self, str(problem))
            return
        self.follow(run)
        if self.followed:
            self.followed.train()
        self._refresh()

    def follow(self, run: Run) -> None:
        try:
            is_training = self._training and self._training.run.folder == run.folder
            followed = self._training if is_training else FollowedRun(run)
        except Problem as problem:
            ask(self, str(problem))
            return
        self.followed, self._drawn, self._saves_when_asked = followed, (-1, -1), None
        self._list_runs()
        self._refresh()

    def stop(self) -> None:
        if self._training:
            self._training.request("stop")

    def let_go(self) -> None:
        self.followed = self._training = None

    def _follow_a_live_run(self) -> None:
        """One that was left running, or begun in a terminal."""
        if not self._training and (live := next(filter(Run.is_live, all_runs()), None)):
            self.follow(live)

    def _another_is_training(self) -> bool:
        self._follow_a_live_run()
        if not self._training:
            return False
        self.follow(self._training.run)
        ask(self, "A training is running already. Stop it first.")
        return True

    def _train_more(self) -> None:
        followed = self.followed
        if not followed or self._another_is_training():
            return
        if profile := ready_to_start(self, followed.profile, self._in_set_up()):
            extend(followed.run, profile, self._minutes.value() or None, None)
            followed.train()
            self._refresh()

    def _toggle_pause(self) -> None:
        self._request("resume" if self._pause.text() == "Resume" else "pause")

    def _request(self, request: Request) -> None:
        if self.followed:
            self.followed.request(request)
            if request == "save":
                self._saves_when_asked = self.followed.status.saves
                self._save.setText("Saving…")

    def _list_runs(self) -> None:
        titles = {}
        current = self.followed.run if self.followed else None
        runs = all_runs()
        if current and current.folder not in [run.folder for run in runs]:
            runs.insert(0, current)
        for run in runs:
            with suppress(Problem):  # one damaged run must not hide the others
                titles[run] = run_title(run)
        self._runs = list(titles)
        self._list.blockSignals(True)
        self._list.clear()
        self._list.addItems(list(titles.values()))
        for index, run in enumerate(self._runs):
            if current and run.folder == current.folder:
                self._list.setCurrentRow(index)
        self._list.blockSignals(False)

    def _refresh(self) -> None:
        followed = self.followed
        watched = [run for run in dict.fromkeys([self._training, followed]) if run]
        for run in watched:
            run.refresh()
        self._training = next((run for run in watched if run.is_live), None)
        self.sending_keys.emit(
            any(run.is_playing and run.profile.source.on_desktop for run in watched)
        )
        status = followed.status if followed else Status()
        playing = bool(followed and followed.is_playing)
        self._show_controls(status)
        self._state.setText(state_in_words(status) if followed else "No training yet")
        self._banner.say(status.message or status.remark)
        limit = followed.settings.until_seconds if followed and followed.is_live else None
        scores = status.recent_score, status.best_score, status.random_score
        texts = (
            *map(figure, scores),
            figure(status.steps_per_second if playing else None),
            clock_time(limit - status.active_seconds) if limit else "–",
        )
        for shown, text in zip(self._figures.values(), texts, strict=True):
            shown.setText(text)
        if self.isVisible():
            self.actors.show_run(status, followed.metrics.actors() if followed else [])
            # Once for each new row of progress: redrawing takes cores from the training.
            if followed and (drawn := (len(followed.progress), followed.is_live)) != self._drawn:
                self._drawn = drawn
                self.charts.show_episodes(followed.episodes, status.telling_exploration)
                self.charts.show_progress(followed.progress, status.random_score)

    def _show_controls(self, status: Status) -> None:
        live = bool(self.followed and self.followed.is_live)
        for widget in self._actor_count, self._minutes, self._start:
            widget.setVisible(not live)
        self._more.setVisible(bool(self.followed) and not live)
        for control in self._pause, self._save, self._stop:
            control.setVisible(live)
            control.setEnabled(status.state != "saving")
        self._pause.setText("Resume" if status.state == "paused" else "Pause")
        if self._saves_when_asked is not None and status.saves > self._saves_when_asked:
            self._saves_when_asked = None
            self._save.setText("Saved")
            QTimer.singleShot(_SAVED_NOTICE_MS, self, lambda: self._save.setText("Save now"))
