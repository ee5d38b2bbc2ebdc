"""What the parts of the Set up tab share: the draft, the live game and the selection."""

from collections.abc import Callable

from pydantic import ValidationError
from PySide6.QtCore import QObject, Signal

from app.live.messages import Rest, Watch
from app.setup.checklist import Topic
from app.setup.draft import Draft
from app.ui.live_link import LiveLink
from capture.crops import Pixels
from capture.errors import Problem
from core.profile.model import Profile
from core.profile.storage import explain


class Bench(QObject):
    changed = Signal()
    selected = Signal()
    refused = Signal(str)
    frozen = Signal(bool)
    picture_changed = Signal(object)

    def __init__(self, parent: QObject, draft: Draft) -> None:
        super().__init__(parent)
        self.draft = draft
        self.topic = Topic.GAME
        self.box: str | None = None
        self.picture: Pixels | None = None
        self.link = LiveLink(self)
        self.link.picture.connect(self._take_picture)
        self._still: Pixels | None = None
        self._watching = False

    @property
    def profile(self) -> Profile:
        return self.draft.profile

    def open(self, draft: Draft, still: Pixels | None = None) -> None:
        self.draft = draft
        self._set_picture(still)
        self.topic, self.box = Topic.GAME, None
        self.freeze(still)
        self._announce()
        self.selected.emit()

    def edit(self, change: Callable[[Profile], Profile]) -> None:
        """A change that is refused leaves the profile as it was, and says why."""
        try:
            self.draft.edit(change(self.profile))
        except ValidationError as error:
            self.refused.emit(explain(error))
        except Problem as problem:
            self.refused.emit(str(problem))
        else:
            self._announce()

    def set(self, setting: str, value: object) -> None:
        self.edit(lambda profile: profile.changed(**{setting: value}))

    def edit_box(self, change: Callable[[Profile], tuple[Profile, str]]) -> None:
        """For a change that makes or renames a box, which is then selected."""

        def apply(profile: Profile) -> Profile:
            profile, self.box = change(profile)
            return profile

        self.edit(apply)
        self.selected.emit()

    def undo(self) -> None:
        self.draft.undo()
        self._announce()

    def redo(self) -> None:
        self.draft.redo()
        self._announce()

    def select(self, topic: Topic | None = None, box: str | None = None) -> None:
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
        self._watching = watching
        self._follow()

    def _announce(self) -> None:
        if self.box is not None and self.box not in self.profile.boxes:
            self.box = None
            self.selected.emit()
        self._follow()
        self.changed.emit()

    def _follow(self) -> None:
        if self._watching:
            self.link.send(Watch(self.profile, self._still))
        elif self.link.started:
            self.link.send(Rest())

    def _take_picture(self, picture: Pixels) -> None:
        if self._still is None:
            self._set_picture(picture)

    def _set_picture(self, picture: Pixels | None) -> None:
        self.picture = picture
        self.picture_changed.emit(picture)
