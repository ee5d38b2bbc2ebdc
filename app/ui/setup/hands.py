"""A person at the controls: in our preview, or in the game's own window."""

from PySide6.QtCore import QObject, Signal

from app.live.messages import Hold, Overhear, Seen
from app.ui.keyboard import HeldKeys
from app.ui.setup.bench import Bench
from app.ui.setup.preview import Preview
from capture.crops import Point
from capture.source import Controls

FREEZE_KEY = "f8"


class Hands(QObject):
    changed = Signal(object)
    freeze_wanted = Signal()

    def __init__(self, bench: Bench, preview: Preview) -> None:
        super().__init__(preview)
        self._bench, self._preview = bench, preview
        self._wanted_by: set[object] = set()
        self._buttons = frozenset[str]()
        self._listening = self._in_preview = False
        self._keys = HeldKeys(preview)
        self._keys.changed.connect(lambda: self._hold(None))
        bench.frozen.connect(self._take_or_let_go)
        bench.link.seen.connect(self._overhear)

    def want(self, who: object, wanted: bool) -> None:
        self._wanted_by = self._wanted_by | {who} if wanted else self._wanted_by - {who}
        if wanted and (self._bench.is_frozen or self._bench.checking):
            self._bench.freeze(None)  # which ends a check too
        self._take_or_let_go()

    def point(self, at: Point, buttons: frozenset[str]) -> None:
        self._buttons = buttons
        self._hold(at)

    def _take_or_let_go(self) -> None:
        """A frozen picture is for drawing on, so it takes no input for the game."""
        listening = bool(self._wanted_by) and not self._bench.is_frozen
        if listening == self._listening:
            return
        self._listening, self._buttons = listening, frozenset()
        self._in_preview = listening and not self._bench.profile.source.on_desktop
        self._keys.enable(self._in_preview)
        self._preview.player = self.point if self._in_preview else None
        self._bench.link.send(Hold(Controls()))
        self._bench.link.send(Overhear(listening))

    def _hold(self, at: Point | None) -> None:
        controls = Controls(self._keys.held | self._buttons, point=at)
        if self._in_preview and self._hear(controls):
            self._bench.link.send(Hold(controls))

    def _overhear(self, seen: Seen) -> None:
        for controls in seen.heard:
            self._hear(controls)

    def _hear(self, controls: Controls) -> bool:
        if FREEZE_KEY in controls.held:
            self.freeze_wanted.emit()
            return False
        self.changed.emit(controls)
        return True
