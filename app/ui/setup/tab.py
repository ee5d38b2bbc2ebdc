"""The Set up tab."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QWidget

from app.live.messages import Inspect, Inspected, Seen
from app.setup import boxes
from app.setup.boxes import Role
from app.setup.checklist import Topic
from app.setup.draft import Draft
from app.setup.timeline import Mark
from app.ui import look
from app.ui.setup.bench import Bench
from app.ui.setup.box_panel import value_in_words
from app.ui.setup.check_panel import CheckPanel
from app.ui.setup.hands import FREEZE_KEY, Hands
from app.ui.setup.outline import Outline
from app.ui.setup.panel import Desk, Panel
from app.ui.setup.panels import panel_for
from app.ui.setup.preview import OPENING, Preview, ShownBox
from app.ui.setup.timeline import TimelineStrip
from app.ui.setup.toolbar import Toolbar
from app.ui.widgets import STRETCH, Banner, ask, button, column, hint, label, row, scrolling, toggle
from app.wording import figure
from capture.crops import Pixels, Rect, size_of

_COLOURS = {Role.VIEW: look.ACCENT, Role.TILES: look.ACCENT, Role.SCORE: look.GOOD}
_SAME_SHAPE = 0.02


class SetupTab(QWidget):
    train_wanted = Signal()
    sending_keys = Signal(bool)

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self.bench = bench = Bench(self, draft)
        self.toolbar, self.outline, self.preview = Toolbar(bench), Outline(bench), Preview()
        self._desk = Desk(bench, self.preview, Hands(bench, self.preview))
        self.panel = Panel(self._desk)
        self._panel_for = bench.topic, bench.box
        self.strip = TimelineStrip()
        self._seen: Seen | None = None
        self._source = draft.profile.source
        self._was_checking = False
        self._banner, self._advice, self._total = Banner(), hint(""), label()
        self._freeze = toggle("Freeze", self._set_frozen)
        self._freeze.setToolTip(
            f"Hold the picture still, to draw boxes at leisure ({FREEZE_KEY.upper()})."
        )
        QShortcut(QKeySequence(FREEZE_KEY), self, self._freeze.click)
        self._play = toggle("Test by playing", self._set_playing)
        self._check = button("Check", bench.check)
        self._train = button("Start training", self.train_wanted.emit, primary=True)
        self._panel_area = scrolling()
        self._panel_area.setFixedWidth(340)
        self._saved = label(style="hint")

        testing = row(self._play, self.strip, self._total, grow=self.strip)
        centre = column(self.preview, self._banner, testing, grow=self.preview)
        middle = row(self.outline, centre, self._panel_area, grow=centre)
        top = row(self.toolbar, self._saved, STRETCH, self._freeze)
        bottom = row(self._advice, self._check, self._train, grow=self._advice)
        self.setLayout(column(top, middle, bottom, grow=middle))

        self._desk.hands.freeze_wanted.connect(lambda: self._freeze.setChecked(True))
        bench.changed.connect(self._show_profile)
        bench.selected.connect(self._show_selection)
        bench.refused.connect(self._refuse, Qt.ConnectionType.QueuedConnection)
        bench.frozen.connect(self._show_frozen)
        bench.check_wanted.connect(lambda: self._play.setChecked(False))
        bench.check_changed.connect(self._show_check)
        bench.picture_changed.connect(self.preview.show_pixels)
        bench.link.seen.connect(self._show_live)
        bench.link.news.connect(self._show_news)
        bench.link.halted.connect(self._show_halt)
        self.strip.mark_picked.connect(self._show_mark)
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

    def _set_playing(self, playing: bool) -> None:
        self._play.setText("Stop playing" if playing else "Test by playing")
        if playing:
            self._clear_marks()
        self._desk.hands.want(self, playing)

    def _clear_marks(self) -> None:
        self.strip.clear()
        self._total.clear()

    def _show_mark(self, mark: Mark) -> None:
        self.bench.freeze(mark.picture())
        self._advice.setText(mark.words)

    def _show_news(self, news: object) -> None:
        match news:
            case Inspected():
                self.panel.show_inspection(news)
            case Mark():
                self.strip.add(news)
                self._total.setText(f"Earned {figure(self.strip.timeline.total)}")

    def _show_check(self) -> None:
        is_checking = self.bench.checking is not None
        if is_checking != self._was_checking:
            self._was_checking = is_checking
            self._check.setEnabled(not is_checking)
            self._play.setEnabled(not is_checking)
            self.outline.show_profile()
            if isinstance(self.panel, CheckPanel):
                self._show_selection()
        elif isinstance(self.panel, CheckPanel):
            self.panel.show_progress()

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
        dx, dy = self._offset(box)
        if (picture := self.bench.picture) is not None:
            self.bench.edit(lambda p: boxes.move_box(p, box, rect.moved(-dx, -dy), picture))

    def _offset(self, box: str) -> tuple[int, int]:
        return self._seen.offsets.get(box, (0, 0)) if self._seen else (0, 0)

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
        if profile.source != self._source:
            self._source = profile.source
            self._play.setChecked(False)
            self.preview.placeholder = OPENING
            self._clear_marks()
        self._saved.setText("Not saved yet" * self.bench.draft.unsaved)
        self._train.setEnabled(not missing)
        self._advice.setText(
            f"Before training it needs {missing}."
            if missing
            else f"“{self.bench.draft.variant or profile.name}” is ready to train."
        )
        if self.panel.editing_in_place:
            self.outline.show_selection()
            self.preview.places = self.panel.places()
        else:
            self._show_selection()

    def _show_selection(self) -> None:
        bench = self.bench
        self.preview.selected = bench.box
        self.preview.update()
        self.outline.show_selection()
        self.panel.leave()
        scrolled = self._panel_area.verticalScrollBar().value()
        # Not deleted at once: one of its own signals may have brought us here.
        if old := self._panel_area.takeWidget():
            old.setParent(self)
            old.deleteLater()
        same_place = (bench.topic, bench.box) == self._panel_for
        self.panel, self._panel_for = panel_for(self._desk), (bench.topic, bench.box)
        self._panel_area.setWidget(self.panel)
        self._panel_area.verticalScrollBar().setValue(scrolled * same_place)
        self.preview.places = self.panel.places()
        if bench.link.started:
            part = boxes.part_in(bench.profile, bench.box or "")
            bench.link.send(Inspect(part[0] if part else None))

    def _show_boxes(self, *, captions_only: bool) -> None:
        profile, shown = self.bench.profile, {}
        for name, box in profile.boxes.items():
            part, _ = boxes.part_in(profile, name) or (name, None)
            caption = f"{name}  {value_in_words(profile, part, self._seen)}".strip()
            other = look.BAD if boxes.ends_the_game(profile, name) else look.VIOLET
            colour = _COLOURS.get(boxes.role_of(profile, name) or Role.NUMBER, other)
            shown[name] = ShownBox(box.rect.moved(*self._offset(name)), colour, caption)
        self.preview.boxes, self.preview.boxes_size = (
            shown,
            profile.size if profile.is_placed else None,
        )
        self.preview.echoes = [
            shown[name]._replace(rect=box.rect.moved(lane.right, lane.down))
            for name, box in profile.boxes.items()
            if box.in_lanes
            for lane in profile.lanes
        ]
        self.outline.show_boxes(shown, captions_only=captions_only)
        self.preview.update()

    def _show_live(self, seen: Seen) -> None:
        self._seen = seen
        self._show_boxes(captions_only=True)
        self._banner.say(seen.away or self._warning(self.bench.picture) or seen.remark)
        self.panel.show_live(seen)
        self.sending_keys.emit(seen.sending)

    def _warning(self, picture: Pixels | None) -> str:
        if picture is None:
            return ""
        if not picture[::8, ::8].any():
            return "The picture is black. If the game fills the screen, switch it to a window."
        drawn, now = self.preview.boxes_size, size_of(picture)
        if drawn and abs(drawn[0] * now[1] / (drawn[1] * now[0]) - 1) > _SAME_SHAPE:
            return (
                f"The boxes were drawn at {drawn[0]} × {drawn[1]}, and the game is now another "
                f"shape, {now[0]} × {now[1]}. They stretch with it: check that they still fit."
            )
        return ""

    def _show_halt(self, reason: str) -> None:
        self._seen = None
        self._show_boxes(captions_only=True)
        self.preview.placeholder = "The game is not open."
        self._banner.say(reason)
        self.sending_keys.emit(False)

    def _refuse(self, reason: str) -> None:
        self._show_selection()
        ask(self, reason)
