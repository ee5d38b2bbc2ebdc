"""A run in a few words and figures, and what is wrong with it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from app.monitor.outlook import outlook
from app.monitor.worries import Fix, worries
from app.runs import FollowedRun
from app.setup.checklist import Topic
from app.ui import look
from app.ui.widgets import button, column, label, row, tint, tooltip
from app.wording import clock_time, figure, state_in_words
from core.run.metrics import Status

_WELCOME = "The game in Set up is the one that will be trained."
_NAMED_TOPICS = Topic.RESTART, Topic.PROMPTS, Topic.GAME_OVER
_MOODS = {"good": look.GOOD, "open": look.MUTED, "poor": look.WARNING}
_FIGURES = {
    "Recent score": "The mean of its last ten games with few random moves.",
    "Best agent": "The mean score of the best saved agent, which evaluations choose.",
    "Random play": "The mean score of the random games that it began with.",
    "Steps a second": "How fast experience comes in.",
    "Time left": "Until it stops by itself.",
}


class Headline(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.state, self.outlook = label(style="heading"), label(wrap=True)
        layout = column(self.state, self.outlook)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        self.setLayout(layout)

    def show_run(self, run: FollowedRun | None) -> None:
        self.state.setText(state_in_words(run.status) if run else "No training yet")
        mood, words = outlook(run.status, run.history) if run else ("open", _WELCOME)
        self.outlook.setText(words)
        tint(self.outlook, _MOODS[mood])


class Figures(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self._figures = [label(style="figure") for _ in _FIGURES]
        layout = row()
        for (name, explanation), shown in zip(_FIGURES.items(), self._figures, strict=True):
            shown.setToolTip(tooltip(explanation))
            pair = column(label(name, "hint"), shown)
            pair.setSpacing(0)
            layout.addLayout(pair, 1)
        layout.setContentsMargins(12, 6, 12, 4)
        self.setLayout(layout)

    def show_run(self, run: FollowedRun | None) -> None:
        status = run.status if run else Status()
        limit = run.settings.until_seconds if run and run.is_live else None
        rate = status.steps_per_second if run and run.is_playing else None
        texts = (
            *map(figure, (status.recent_score, status.best_score, status.random_score, rate)),
            clock_time(limit - status.active_seconds) if limit else "–",
        )
        for shown, text in zip(self._figures, texts, strict=True):
            shown.setText(text)


class Problems(QFrame):
    """The most pressing one, with a way to where it is put right."""

    fix_wanted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.words = label(wrap=True)
        self.otherwise = ""
        """What to say while there is no run."""
        self._fix: Fix | None = None
        self._button = button("", lambda: self.fix_wanted.emit(self._fix))
        layout = row(self.words, self._button, grow=self.words)
        layout.setContentsMargins(10, 4, 4, 4)
        self.setLayout(layout)
        self.hide()

    def show_run(self, run: FollowedRun | None) -> None:
        words, self._fix = _most_pressing(run) if run else (self.otherwise, None)
        self.words.setText(words)
        self._button.setText(f"Open {self._fix}")
        self._button.setVisible(self._fix is not None)
        self.setVisible(bool(words))


def _most_pressing(run: FollowedRun) -> tuple[str, Fix | None]:
    status = run.status
    if status.state == "failed":
        # Its message was written for a terminal too, and names the place to look.
        named = (topic for topic in _NAMED_TOPICS if f" {topic} " in status.message)
        return status.message, next(named, Topic.GAME)
    if status.message:
        return status.message, None
    return next(worries(run.profile, status, run.history), (status.remark, None))
