"""The profile's name, its source and its pace."""

from app.ui.form import settings_form
from app.ui.setup.bench import Bench
from app.ui.setup.panel import Panel
from app.ui.widgets import hint

_ABOUT = {
    "practice": "A game that comes with Pixel Pupil. Many copies train at once, far faster than "
    "real time. To teach it a game of your own, open that game and press Drag on screen.",
    "window": "A window on your desktop. It trains in real time, and only while the game is in "
    "full view and has the keyboard.",
    "program": "Pixel Pupil launches hidden copies of this command, so your desktop stays free.",
}


class GamePanel(Panel):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        profile = bench.profile
        self.lay_out(
            "Game",
            hint(_ABOUT[profile.source.kind]),
            settings_form(profile, self._change, only=["name", "step_ms"]),
            settings_form(profile.source, self._change_source),
        )

    def _change(self, setting: str, value: object) -> None:
        self.edit_in_place(lambda profile: profile.changed(**{setting: value}))

    def _change_source(self, setting: str, value: object) -> None:
        self._change("source", dict(self.bench.profile.source) | {setting: value})


class NoViewPanel(Panel):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.lay_out(
            "What it sees",
            hint(
                "Drag a box on the picture, around the part of the game that a player looks at. "
                "The tighter the box, the faster it learns."
            ),
        )
