"""The Set up tab."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from app.live.messages import Hold, Seen
from app.setup import boxes
from app.setup.boxes import Role
from app.setup.checklist import Topic
from app.setup.draft import Draft
from app.ui import look
from app.ui.keyboard import HeldKeys
from app.ui.setup.bench import Bench
from app.ui.setup.box_panel import BoxPanel, value_in_words
from app.ui.setup.controls_panel import ControlsPanel
from app.ui.setup.game_panel import GamePanel, NoViewPanel
from app.ui.setup.outline import Outline
from app.ui.setup.panel import Panel
from app.ui.setup.preview import Preview, ShownBox
from app.ui.setup.restart_panel import RestartPanel
from app.ui.setup.rule_panels import GameOverPanel, RewardsPanel
from app.ui.setup.toolbar import Toolbar
from app.ui.widgets import STRETCH, Banner, ask, button, column, hint, label, row, scrolling, toggle
from capture.crops import Pixels, Rect, size_of

_PANELS: dict[Topic, type[Panel]] = {
    Topic.GAME: GamePanel,
    Topic.VIEW: NoViewPanel,
    Topic.CONTROLS: ControlsPanel,
    Topic.REWARDS: RewardsPanel,
    Topic.GAME_OVER: GameOverPanel,
    Topic.RESTART: RestartPanel,
}
_COLOURS = {Role.VIEW: look.ACCENT, Role.SCORE: look.GOOD, Role.GAME_OVER: look.BAD}


class SetupTab(QWidget):
    train_wanted = Signal()
    sending_keys = Signal(bool)

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self.bench = bench = Bench(self, draft)
        self.toolbar, self.outline, self.preview = Toolbar(bench), Outline(bench), Preview()
        self.panel = Panel(bench)
        self._seen: Seen | None = None
        self._banner, self._advice = Banner(), hint("")
        self._freeze = toggle("Freeze", self._set_frozen)
        self._freeze.setToolTip("Hold the picture still, to draw boxes at leisure.")
        keys = HeldKeys(self.preview)
        self._play = toggle("Play it myself", keys.enable)
        self._train = button("Start training", self.train_wanted.emit, primary=True)
        self._panel_area = scrolling()
        self._panel_area.setFixedWidth(310)
        self._saved = label(style="hint")

        centre = column(self.preview, self._banner, grow=self.preview)
        middle = row(self.outline, centre, self._panel_area, grow=centre)
        top = row(self.toolbar, self._saved, STRETCH, self._play, self._freeze)
        bottom = row(self._advice, self._train, grow=self._advice)
        self.setLayout(column(top, middle, bottom, grow=middle))

        keys.changed.connect(lambda held: bench.link.send(Hold(held)))
        bench.changed.connect(self._show_profile)
        bench.selected.connect(self._show_selection)
        bench.refused.connect(self._refuse, Qt.ConnectionType.QueuedConnection)
        bench.frozen.connect(self._show_frozen)
        bench.picture_changed.connect(self.preview.show_pixels)
        bench.link.seen.connect(self._show_live)
        bench.link.halted.connect(self._show_halt)
        self.preview.box_drawn.connect(self._add_box)
        self.preview.box_moved.connect(self._move_box)
        self.preview.box_picked.connect(lambda box: bench.select(box=box))
        self.preview.box_deleted.connect(lambda box: bench.edit(lambda p: boxes.remove_box(p, box)))
        self._show_profile()

    def showEvent(self, event: QShowEvent) -> None:
        self.bench.watch(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._play.setChecked(False)
        self.bench.watch(False)

    def _add_box(self, rect: Rect) -> None:
        profile, picture = self.bench.profile, self.bench.picture
        assert picture is not None
        role = boxes.next_role(profile)
        if self.bench.topic is Topic.REWARDS and profile.score is None:
            role = Role.SCORE
        elif self.bench.topic is Topic.GAME_OVER and not profile.game_over:
            role = Role.GAME_OVER
        self.bench.edit_box(lambda profile: boxes.add_box(profile, rect, role, picture))

    def _move_box(self, box: str, rect: Rect) -> None:
        if (picture := self.bench.picture) is not None:
            self.bench.edit(lambda profile: boxes.move_box(profile, box, rect, picture))

    def _set_frozen(self, frozen: bool) -> None:
        self.bench.freeze(self.bench.picture if frozen else None)

    def _show_frozen(self, frozen: bool) -> None:
        self._freeze.blockSignals(True)
        self._freeze.setChecked(frozen)
        self._freeze.setText("Frozen: go live" if frozen else "Freeze")
        self._freeze.blockSignals(False)

    def _show_profile(self) -> None:
        profile, missing = self.bench.profile, self.bench.profile.missing()
        self.outline.show_profile()
        self._show_boxes(captions_only=False)
        self._play.setVisible(not profile.source.on_desktop)
        self._play.setChecked(self._play.isChecked() and not profile.source.on_desktop)
        self._saved.setText("Not saved yet" * self.bench.draft.unsaved)
        self._train.setEnabled(not missing)
        self._advice.setText(
            f"Before training it needs {missing}."
            if missing
            else f"“{profile.name}” is ready to train."
        )
        if self.panel.editing_in_place:
            self.outline.show_selection()
        else:
            self._show_selection()

    def _show_selection(self) -> None:
        bench = self.bench
        self.preview.selected = bench.box
        self.preview.update()
        self.outline.show_selection()
        self.panel.leave()
        # Not deleted at once: one of its own signals may have brought us here.
        if old := self._panel_area.takeWidget():
            old.setParent(self)
            old.deleteLater()
        if bench.box is None:
            self.panel = _PANELS[bench.topic](bench)
        else:
            self.panel = BoxPanel(bench, bench.box, self.preview)
        self._panel_area.setWidget(self.panel)

    def _show_boxes(self, *, captions_only: bool) -> None:
        profile, shown = self.bench.profile, {}
        for name, box in profile.boxes.items():
            part, _ = boxes.part_in(profile, name) or (name, None)
            caption = f"{name}  {value_in_words(profile, part, self._seen)}".strip()
            role = boxes.role_of(profile, name) or Role.NUMBER
            shown[name] = ShownBox(box.rect, _COLOURS.get(role, look.VIOLET), caption)
        self.preview.boxes, self.preview.boxes_size = shown, profile.size if shown else None
        self.outline.show_boxes(shown, captions_only=captions_only)
        self.preview.update()

    def _show_live(self, seen: Seen) -> None:
        self._seen = seen
        self._show_boxes(captions_only=True)
        self._banner.say(seen.away or self._warning(self.bench.picture))
        self.panel.show_live(seen)
        self.sending_keys.emit(seen.sending)

    def _warning(self, picture: Pixels | None) -> str:
        if picture is None:
            return ""
        if not picture[::8, ::8].any():
            return "The picture is black. If the game fills the screen, switch it to a window."
        drawn, now = self.preview.boxes_size, size_of(picture)
        if drawn and drawn != now:
            return (
                f"The boxes were drawn at {drawn[0]} × {drawn[1]}, and the game is now "
                f"{now[0]} × {now[1]}. They stretch with it: check that they still fit."
            )
        return ""

    def _show_halt(self, reason: str) -> None:
        self._seen = None
        self._show_boxes(captions_only=True)
        self._banner.say(reason)
        self.sending_keys.emit(False)

    def _refuse(self, reason: str) -> None:
        self._show_selection()
        ask(self, reason)
