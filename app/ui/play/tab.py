"""The Play tab."""

import statistics
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFileDialog, QWidget

from agents.agent_file import Agent, open_agent
from app.live.messages import GameEnded, Play, Rest, Seen
from app.ui.live_link import LiveLink
from app.ui.picture import Picture
from app.ui.play.values import ValueBars
from app.ui.whereabouts import ready_to_start
from app.ui.widgets import STRETCH, Banner, ask, button, card, column, hint, item_list, label, row
from app.wording import figure
from capture.errors import Problem
from core.profile.model import Profile
from core.run.folder import all_runs
from core.senses import displayable


class PlayTab(QWidget):
    sending_keys = Signal(bool)

    def __init__(self, in_set_up: Callable[[], Profile]) -> None:
        super().__init__()
        self._in_set_up = in_set_up
        self.scores: list[float] = []
        self.game = Picture()
        self.link = LiveLink(self)
        self._agents: list[Agent] = []
        self._opened: list[Path] = []
        self.is_playing = False
        self._list = item_list(270)
        self._list.currentRowChanged.connect(self._choose)
        self._banner, self._bars, self._view = Banner(), ValueBars(), Picture()
        self._view.setFixedSize(230, 130)
        self._score, self._history = label("–", "figure"), hint("")
        self._history.setFixedWidth(230)
        self._play = button("Play", self._toggle, primary=True)

        left = column(label("Agents", "hint"), self._list, button("Open a file…", self._open_file))
        centre = column(self.game, self._banner, row(STRETCH, self._play, STRETCH), grow=self.game)
        right = column(
            card(column(label("Score", "hint"), self._score, self._history)),
            card(column(label("What it sees", "hint"), self._view)),
            card(column(label("What it expects to earn", "hint"), self._bars)),
            STRETCH,
        )
        self.setLayout(row(left, centre, right, grow=centre))
        self.link.picture.connect(self.game.show_pixels)
        self.link.seen.connect(self._show_live)
        self.link.news.connect(self._note_game)
        self.link.halted.connect(self._show_stopped)

    @property
    def agent(self) -> Agent | None:
        index = self._list.currentRow()
        return self._agents[index] if index >= 0 else None

    def showEvent(self, event: QShowEvent) -> None:
        if not self.is_playing:
            self._list_agents()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # minimising the window to see the game is no reason to stop
            self._stop()

    def open(self, path: Path) -> None:
        try:
            self._opened.insert(0, open_agent(path).path.absolute())
        except Problem as problem:
            ask(self, str(problem))
        else:
            self._list_agents()

    def _open_file(self) -> None:
        path, _ = QFileDialog.getOpenFileName(self, "Open an agent", "", "Agents (*.safetensors)")
        if path:
            self.open(Path(path))

    def _list_agents(self) -> None:
        saved = [path for run in all_runs() for path in (run.best_agent, run.latest_agent)]
        self._list.clear()
        self._agents = []
        for path in dict.fromkeys([*self._opened, *saved]):
            with suppress(Problem):  # not saved yet, or damaged
                self._agents.append(open_agent(path))
        self._list.addItems([_description(agent) for agent in self._agents])
        self._list.setCurrentRow(0)
        self._choose()

    def _choose(self) -> None:
        self._stop()
        agent = self.agent
        self._play.setEnabled(agent is not None)
        self._bars.show_actions(agent.profile.action_labels if agent else [])
        self._show_placeholder("Press Play." if agent else "Train an agent, and it appears here.")
        self._view.show_pixels(None)

    def _toggle(self) -> None:
        if self.is_playing:
            self._stop()
        elif (agent := self.agent) and (
            profile := ready_to_start(self, agent.profile, self._in_set_up())
        ):
            self.is_playing, self.scores = True, []
            self._play.setText("Stop")
            self._banner.say("")
            self._history.setText("")
            self._show_placeholder("Waking the agent…")
            self.link.send(Play(agent, profile))

    def _stop(self) -> None:
        if self.is_playing:
            self.link.send(Rest())
        self._show_stopped("")

    def _show_stopped(self, reason: str) -> None:
        self.is_playing = False
        self._play.setText("Play")
        self._banner.say(reason)
        self.game.placeholder = "Press Play."
        self.game.update()
        self.sending_keys.emit(False)

    def _show_placeholder(self, text: str) -> None:
        self.game.placeholder = text
        self.game.show_pixels(None)

    def _show_live(self, seen: Seen) -> None:
        if not self.is_playing:
            return
        self._banner.say(seen.away)
        self._score.setText(figure(seen.score))
        if seen.frames:
            self._view.show_pixels(displayable(next(iter(seen.frames.values()))))
        if seen.values is not None:
            self._bars.show_values(seen.values.tolist(), seen.action)
        self.sending_keys.emit(seen.sending)

    def _note_game(self, ended: GameEnded) -> None:
        if (score := ended.score) is not None:
            self.scores.append(score)
            self._history.setText(
                f"Last game {figure(score)} · best {figure(max(self.scores))}\n"
                f"Mean of {len(self.scores)}: {figure(statistics.fmean(self.scores))}"
            )


def _description(agent: Agent) -> str:
    record, saved = agent.record, datetime.fromtimestamp(agent.path.stat().st_mtime)
    return (
        f"{agent.profile.name} · {agent.path.stem.capitalize()} · {saved:%d %b %H:%M}\n"
        f"Score {figure(record.score)} · {record.steps:,} steps"
    )
