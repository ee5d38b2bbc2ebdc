"""What the parts of the Set up tab share: the draft, the live game and the selection."""

from collections import defaultdict
from collections.abc import Callable

from pydantic import ValidationError
from PySide6.QtCore import QObject, Signal

from app.check.report import Level, Report
from app.live.messages import Checking, Rest, RunCheck, Seen, Watch
from app.setup.checklist import Topic
from app.setup.draft import Draft
from app.ui.live_link import LiveLink
from capture.crops import Pixels
from capture.errors import Problem
from capture.source import SourceSettings
from core.profile.model import Profile
from core.profile.storage import explain_edit
from core.readings.number import UnsureCrops


class Bench(QObject):
    changed = Signal()
    selected = Signal()
    refused = Signal(str)
    frozen = Signal(bool)
    picture_changed = Signal(object)
    moving_on = Signal()
    """Something else is about to happen, so a recording must be handed in."""
    check_wanted = Signal()
    check_changed = Signal()

    def __init__(self, parent: QObject, draft: Draft) -> None:
        super().__init__(parent)
        self.draft = draft
        self.topic = Topic.GAME
        self.box: str | None = None
        self.macro_page = self.tiles_page = 0
        self.picture: Pixels | None = None
        self.link = LiveLink(self)
        self.link.picture.connect(self._take_picture)
        self.link.seen.connect(self._collect_unsure)
        self.link.news.connect(self._take_news)
        self.link.halted.connect(lambda: self._set_checking(None))
        self.unsure: defaultdict[str, UnsureCrops] = defaultdict(UnsureCrops)
        self.checking: Checking | None = None
        self.report: Report | None = None
        self._checked: Profile | None = None
        self._still: Pixels | None = None
        self._watching = False

    @property
    def profile(self) -> Profile:
        return self.draft.profile

    @property
    def is_frozen(self) -> bool:
        return self._still is not None

    @property
    def problems(self) -> int | None:
        """How many the check found, unless the profile has changed since."""
        if self.report is None or self._checked != self.profile:
            return None
        return sum(finding.level is Level.PROBLEM for finding in self.report.findings)

    def open(self, draft: Draft, still: Pixels | None = None) -> None:
        self.draft, self.report = draft, None
        self.unsure.clear()
        self._set_picture(still)
        self.topic, self.box, self.macro_page = Topic.GAME, None, 0
        self.freeze(still)
        self._announce()
        self.selected.emit()

    def edit(self, change: Callable[[Profile], Profile]) -> None:
        """A change that is refused leaves the profile as it was, and says why."""
        self.work_on(lambda draft: draft.edit(change(draft.profile)))

    def show_variant(self, variant: str | None) -> None:
        self.work_on(lambda draft: draft.show_variant(variant))

    def work_on(self, act: Callable[[Draft], None]) -> None:
        self.moving_on.emit()
        boxes = self.profile.boxes
        try:
            act(self.draft)
        except ValidationError as error:
            self.refused.emit(explain_edit(error))
        except Problem as problem:
            self.refused.emit(str(problem))
        else:
            if boxes != self.profile.boxes:
                self._forget_unsure()
            self._announce()

    def set(self, setting: str, value: object) -> None:
        self.edit(lambda profile: profile.changed(**{setting: value}))

    def check(self) -> None:
        self.check_wanted.emit()
        self.freeze(None)
        self.select(Topic.CHECK)
        self.report, self._checked = None, self.profile
        self.link.send(RunCheck())
        self._set_checking(Checking(0, "Starting"))

    def edit_box(self, change: Callable[[Profile], tuple[Profile, str]]) -> None:
        """For a change that makes or renames a box, which is then selected."""

        def apply(profile: Profile) -> Profile:
            profile, self.box = change(profile)
            return profile

        self.edit(apply)
        self.selected.emit()

    def undo(self) -> None:
        self.moving_on.emit()
        self.draft.undo()
        self._announce()

    def redo(self) -> None:
        self.moving_on.emit()
        self.draft.redo()
        self._announce()

    def select(self, topic: Topic | None = None, box: str | None = None) -> None:
        self.moving_on.emit()
        self.topic, self.box = topic or self.topic, box
        self.selected.emit()

    def freeze(self, still: Pixels | None) -> None:
        self._still = still
        if still is not None:
            self._set_picture(still)
        self.frozen.emit(still is not None)
        self._follow()

    def watch(self, watching: bool) -> None:
        """The game is closed while nobody looks, leaving the machine to the training."""
        self.moving_on.emit()
        self._watching = watching
        self._follow()

    def _announce(self) -> None:
        if self.box is not None and self.box not in self.profile.boxes:
            self.box = None
            self.selected.emit()
        self._follow()
        self.changed.emit()

    def _follow(self) -> None:
        self._set_checking(None)  # any order ends it
        if self._watching:
            self.link.send(Watch(self.profile, self._still))
        elif self.link.started:
            self.link.send(Rest())

    def _forget_unsure(self) -> None:
        for crops in self.unsure.values():
            crops.forget()

    def _collect_unsure(self, seen: Seen) -> None:
        for name, crop in seen.unsure.items():
            self.unsure[name].add(crop)

    def _take_news(self, news: object) -> None:
        match news:
            case Checking() if self.checking:
                self._set_checking(news)
            case Report() if self.checking:
                self.report = news
                self._set_checking(None)
            case SourceSettings():
                self.set("source", news)

    def _set_checking(self, checking: Checking | None) -> None:
        if checking != self.checking:
            self.checking = checking
            self.check_changed.emit()

    def _take_picture(self, picture: Pixels) -> None:
        if self._still is None:
            self._set_picture(picture)

    def _set_picture(self, picture: Pixels | None) -> None:
        self.picture = picture
        self.picture_changed.emit(picture)
