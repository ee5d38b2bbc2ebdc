"""The Play tab."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QProgressBar, QSpinBox, QWidget

from agents.agent_file import Agent
from app.live.messages import Hold, Rest
from app.play import messages
from app.play.commentary import Commentary
from app.play.library import mismatch
from app.play.messages import SWAP_KEY, Begin, Evaluate, Mode, Scene, TakeOver, WriteReport
from app.ui import look
from app.ui.live_link import LiveLink
from app.ui.play.insight import Insight
from app.ui.play.library import WIDTH_PX, Library, OwnGames
from app.ui.play.stage import Stage
from app.ui.play.timeline import Timeline
from app.ui.play.transport import Transport
from app.ui.setup.bench import Bench
from app.ui.whereabouts import ready_to_start
from app.ui.widgets import Banner, ask, ask_where, bare, button, column, row
from capture.crops import Pixels
from capture.keys import STOP_KEY
from capture.source import Controls
from core.files import file_stem
from core.profile.model import Profile
from core.steps import Who

_SIDE_COLOURS = {Who.AGENT: look.ACCENT, Who.PERSON: look.GOOD, Who.NOBODY: look.WARNING}


class PlayTab(QWidget):
    sending_keys = Signal(bool)
    told = Signal(str)

    def __init__(self, bench: Bench, save_profile: Callable[[], bool]) -> None:
        super().__init__()
        self._bench, self._save_profile = bench, save_profile
        self.link = LiveLink(self, "app.play.worker:work")
        self.order: Begin | Evaluate | WriteReport | None = None
        self.commentary: Commentary | None = None
        self.game, self.library, self.timeline = Stage(), Library(), Timeline()
        self.own_games = OwnGames(bench, self._record)
        self.transport = transport = Transport(self._save_clip)
        self.insight = Insight(lambda on: transport.steer(heat=on), self._show_boxes)
        self.banner, self._progress = Banner(), QProgressBar(maximum=1000, textVisible=False)
        self._progress.setFixedHeight(8)
        self.games_to_judge = QSpinBox(minimum=1, maximum=10_000, value=30, suffix=" games")
        self.games_to_judge.setAccessibleName("Games to evaluate or report on")
        evaluate, report = button("Evaluate", self._evaluate), button("Report…", self._report)
        report.setToolTip("A page for the game's maker, about how this agent fares.")
        self._need_an_agent = evaluate, report, self.games_to_judge
        self._held = frozenset[str]()
        self._unobeyed = 0  # until none are, the worker's news is of an earlier order

        left = bare(
            column(self.library, row(*self._need_an_agent), self.own_games, grow=self.library)
        )
        left.setFixedWidth(WIDTH_PX)
        parts = self.game, self._progress, self.banner, self.timeline, transport
        centre = column(*parts, grow=self.game)
        self.setLayout(row(left, centre, self.insight, grow=centre))

        self.library.chosen.connect(self._show_agent)
        self.game.hands_changed.connect(self._pass_on)
        transport.play_toggled.connect(lambda: self.stop() if self.order else self._play())
        transport.mode_changed.connect(lambda: self._play() if self._mode else None)
        transport.swap_wanted.connect(self._swap)
        transport.step_wanted.connect(lambda: self._tell(messages.OneStep()))
        transport.remote_changed.connect(lambda: self._tell(transport.remote))
        self.link.picture.connect(self._show_picture)
        self.link.news.connect(self._take_news)
        self.link.halted.connect(self._take_halt)
        self._show_agent()

    @property
    def agent(self) -> Agent | None:
        return self.library.agent

    @property
    def is_playing(self) -> bool:
        return self.order is not None

    def showEvent(self, event: QShowEvent) -> None:
        if not self.order:
            self.library.refresh()
            self.own_games.refresh()
            self._warn_of_mismatch()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # minimising the window to see the game is no reason to stop
            self.stop()

    def open(self, path: Path) -> None:
        self.library.open(path)

    def stop(self) -> None:
        if self.order:
            self._give(Rest())
        self._show_stopped("")

    @property
    def _mode(self) -> Mode | None:
        return self.order.mode if isinstance(self.order, Begin) else None

    def _show_agent(self) -> None:
        self.stop()
        self.insight.show_agent(self.agent)
        self._clear("Press Play." if self.agent else "Train an agent, and it appears here.")
        self._warn_of_mismatch()

    def _warn_of_mismatch(self) -> None:
        self.banner.say(self._mismatch(self.agent.profile) if self.agent else "")

    def _mismatch(self, stored: Profile) -> str:
        whole = self._bench.draft.whole
        if all(mismatch(stored, whole.variant(name)) for name in (None, *whole.variants)):
            return mismatch(stored, self._bench.profile)
        return ""

    def _ready(self) -> tuple[Profile, Agent] | None:
        agent = self.agent
        profile = agent and ready_to_start(self, agent.profile, self._bench.profile)
        return (profile, agent) if profile and agent else None

    def _play(self) -> None:
        if ready := self._ready():
            self._begin(Begin(ready[0], self.transport.mode, ready[1]), "Waking the agent…")

    def _record(self) -> None:
        draft = self._bench.draft
        if missing := draft.profile.missing():
            ask(self, f"Finish Set up first: “{draft.profile.name}” needs {missing}.")
        elif (draft.path and not draft.unsaved) or self._save_profile():
            self._begin(
                Begin(draft.profile, Mode.RECORD, None, draft.own_games), "Opening the game…"
            )

    def _evaluate(self) -> None:
        if ready := self._ready():
            self._begin(Evaluate(*ready, self.games_to_judge.value()), "Evaluating…")

    def _report(self) -> None:
        name = f"{file_stem(self.agent.profile.name)}-report" if self.agent else ""
        if (path := ask_where(self, "Report", name, "Pages (*.html)")) and (ready := self._ready()):
            order = WriteReport(
                *ready, self.games_to_judge.value(), path, self._bench.draft.own_games
            )
            self._begin(order, "Playing for the report…")

    def _begin(self, order: Begin | Evaluate | WriteReport, words: str) -> None:
        self.order, self.game.profile = order, order.profile
        self._clear(words)
        self.banner.say("")
        self.insight.show_agent(order.agent)
        self._show_controls()
        if isinstance(order, Begin):
            self.commentary = Commentary(order.mode, order.profile)
            self.game.badges = self._badges(None)
            self.transport.save.setEnabled(True)
            self.game.listen(not order.profile.source.on_desktop)
        self._give(order)
        self.link.send(self.transport.remote)

    def _give(self, order: object) -> None:
        self._unobeyed += 1
        self.link.send(order)

    def _take_halt(self, reason: str) -> None:
        if not (self._unobeyed and self.link.started):
            self._unobeyed = 0
            self._show_stopped(reason)

    def _show_picture(self, pixels: Pixels) -> None:
        if self.order and not self._unobeyed:
            self.game.show_pixels(pixels)

    def _clear(self, words: str) -> None:
        game = self.game
        game.placeholder, game.scene, game.badges, game.announcement = words, None, [], ""
        game.listen(False)
        game.show_pixels(None)
        self.commentary = None
        self.transport.save.setEnabled(False)
        self.timeline.moments.clear()
        self.timeline.update()

    def _show_controls(self) -> None:
        shown = self.order or self.agent
        self.transport.show_state(shown and shown.profile, self._mode, is_busy=self.is_playing)
        self._progress.setVisible(self.is_playing and not self._mode)
        self._progress.setValue(0)
        for control in self._need_an_agent:
            control.setEnabled(self.agent is not None)

    def _show_stopped(self, reason: str) -> None:
        self.order, self.game.announcement = None, ""
        self.game.listen(False)
        self.game.badges = [(look.MUTED, "Stopped")] * len(self.game.badges)
        self.game.placeholder = "Press Play." if self.agent else self.game.placeholder
        self.game.update()
        self._show_controls()
        self.banner.say(reason)
        self.sending_keys.emit(False)

    def _tell(self, message: object) -> None:
        if self._mode:
            self.link.send(message)
            self.game.setFocus()

    def _show_boxes(self, shown: bool) -> None:
        self.game.shows_boxes = shown
        self.game.update()
        self.game.setFocus()

    def _swap(self) -> None:
        self._tell(TakeOver(not (self.game.scene and self.game.scene.taken_over)))

    def _pass_on(self, controls: Controls) -> None:
        pressed, self._held = controls.held - self._held, controls.held
        if not self._mode:
            return
        used = self.commentary.keys if self.commentary else set()
        if STOP_KEY in pressed or "escape" in pressed - used:
            self.stop()
            return
        if SWAP_KEY in pressed:
            self._swap()
        elif pressed & used:
            self.link.send(TakeOver(True))
        self.link.send(Hold(controls))

    def _save_clip(self) -> None:
        name = file_stem(self.game.profile.name if self.game.profile else "")
        self.link.send(messages.HoldReel())
        if path := ask_where(self, "Save clip", name, "Videos (*.mp4)", "Animations (*.gif)"):
            self.told.emit("Saving the clip…")
            self.link.send(messages.SaveReel(path))
        self.game.setFocus()

    def _badges(self, scene: Scene | None) -> list[tuple[str, str]]:
        sides = self.commentary.sides(scene) if self.commentary else []
        return [(_SIDE_COLOURS[who], words) for who, words in sides]

    def _take_news(self, news: object) -> None:
        match news:
            case messages.Recorded():
                self.own_games.refresh()
            case messages.Note(words):
                self.told.emit(words)
            case messages.Obeyed():
                self._unobeyed -= 1
            case _ if self._unobeyed:
                pass
            case Scene() if self._mode:
                self._show_scene(news)
            case messages.Announce(words) if self._mode:
                self.game.announcement = words
                self.game.update()
            case messages.GameEnded() if self.commentary:
                self.insight.say(self.commentary.after(news))
            case messages.Working(share, away) if self.order:
                self._progress.setValue(round(share * self._progress.maximum()))
                self.banner.say(away)
                self.sending_keys.emit(self.order.profile.source.on_desktop and not away)
            case messages.Done(words) if self.order:
                self._show_stopped("")
                self._clear(words)

    def _show_scene(self, scene: Scene) -> None:
        self.game.scene, self.game.badges = scene, self._badges(scene)
        self.game.update()
        if self.order:
            self.insight.show_scene(scene, self.order.profile)
        if scene.reward is not None:
            self.timeline.add(scene.expected, scene.reward)
        self.transport.swap.setText("Hand back" if scene.taken_over else "Take over")
        self.banner.say(scene.away)
        self.sending_keys.emit(scene.sending)
