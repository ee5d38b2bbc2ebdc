"""The agent's actions, added by pressing their keys."""

from functools import partial

from PySide6.QtWidgets import QWidget

from app.live.messages import Send
from app.setup.recorder import ChordListener
from app.ui.keyboard import HeldKeys
from app.ui.setup.bench import Bench
from app.ui.setup.panel import Panel
from app.ui.widgets import button, card, choice, hint, label, remove_button, row, toggle
from capture.keys import key_label
from capture.source import HANDS_OFF
from core.profile.controls import Action

_TRIAL_MS = 400


class ControlsPanel(Panel):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self._chords = ChordListener()
        self._add = toggle("Add a key", self._listen)
        self._keys = HeldKeys(self._add)
        self._keys.changed.connect(self._hear)
        self.lay_out(
            "Controls",
            hint(
                "At each step the agent picks one of these, or does nothing. Keys pressed together "
                "make one action. Hold suits moving; tap suits jumping and firing."
            ),
            *(self._row(index, action) for index, action in enumerate(bench.profile.actions)),
            self._add,
        )

    def _row(self, index: int, action: Action) -> QWidget:
        manner = choice(
            {"hold": "Hold", "tap": "Tap"},
            "tap" if action.tap else "hold",
            lambda picked: self.change_item("actions", index, tap=picked == "tap"),
        )
        keys = label(key_label(action.keys), wrap=True)
        remove = remove_button(partial(self.replace_item, "actions", index))
        return card(row(manner, keys, button("Try", partial(self._try, index)), remove, grow=keys))

    def _listen(self, listening: bool) -> None:
        self._add.setText("Press the key now…" if listening else "Add a key")
        self._keys.enable(listening)

    def _hear(self, held: frozenset[str]) -> None:
        if chord := self._chords.hear(held):
            self._add.setChecked(False)
            self.bench.set("actions", (*self.bench.profile.actions, {"keys": chord}))

    def _try(self, index: int) -> None:
        profile = self.bench.profile
        action = profile.actions[index]
        steps = 1 if action.tap else _TRIAL_MS // profile.step_ms + 1
        self.bench.freeze(None)
        self.bench.link.send(Send([action.controls] * steps + [HANDS_OFF]))
