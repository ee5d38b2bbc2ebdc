"""The profile's name, its source and its pace."""

from app.live.messages import KeepFiles, Rehearse
from app.ui.setup.panel import Desk, Panel
from app.ui.widgets import Item, button, hint, row
from capture.program import ProgramSettings
from core.profile.macros import Macro, Relaunch

_ABOUT = {
    "practice": "A game that comes with Pixel Pupil. Many copies train at once, far faster than "
    "real time. To teach it a game of your own, open that game and press Drag on screen.",
    "window": "A window on your desktop. It trains in real time, and only while the game is in "
    "full view and has the keyboard.",
    "program": "Pixel Pupil launches hidden copies of this command, so your desktop stays free.",
    "atari": "Many copies train at once, far faster than real time. The arrows are the joystick, "
    "Space is fire and F2 starts a new game. When a game ends, its picture stands still.",
}


class GamePanel(Panel):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        profile = self.bench.profile
        form = self.form(only=["name", "step_ms", "turn_based", "settle_ms"])
        items: list[Item] = [hint(_ABOUT[profile.source.kind]), self.form("source", into=form)]
        if not profile.source.on_desktop:
            items.append(button("Open the game afresh", self._relaunch))
        if isinstance(profile.source, ProgramSettings):
            items += self._preparation(profile.source)
        self.lay_out("Game", *items)

    def _preparation(self, source: ProgramSettings) -> list[Item]:
        keep = button("Keep its settings", lambda: self.bench.link.send(KeepFiles()))
        forget = button("Forget them", lambda: self.put(["source", "saved_files"], ""))
        forget.setEnabled(bool(source.saved_files))
        about = (
            "Every copy starts with the settings that you kept."
            if source.saved_files
            else "Each copy starts as if newly installed. To change that, press Test by playing, "
            "choose the game's own settings in the picture, and keep them."
        )
        return [hint(about), row(keep, forget)]

    def _relaunch(self) -> None:
        self.bench.freeze(None)
        self.bench.link.send(Rehearse(Macro(steps=(Relaunch(),))))


class NoViewPanel(Panel):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.lay_out(
            "What it sees",
            hint(
                "Drag a box on the picture, around the part of the game that a player looks at. "
                "The tighter the box, the faster it learns."
            ),
        )
