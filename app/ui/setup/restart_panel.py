"""The restart macro, recorded by doing it."""

import time
from functools import partial

from pydantic import ValidationError
from PySide6.QtWidgets import QWidget

from app.live.messages import Hold, Overhear, Seen, Send
from app.setup.recorder import MacroRecorder
from app.ui.form import NumberBox
from app.ui.keyboard import HeldKeys
from app.ui.setup.bench import Bench
from app.ui.setup.panel import Panel
from app.ui.widgets import button, card, hint, label, remove_button, row, toggle
from capture.keys import key_label
from core.profile.controls import Press, Wait, macro_controls
from core.profile.storage import explain


class RestartPanel(Panel):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self._recorder: MacroRecorder | None = None
        self._record = toggle("Record", self._set_recording)
        self._keys = HeldKeys(self._record)
        self._keys.changed.connect(self._hear_in_app)
        self._recorded = label(wrap=True)
        trial = button("Try", self._try)
        trial.setEnabled(bool(bench.profile.restart))
        self.lay_out(
            "Restart",
            hint(
                "The keys that start a new game. Lose a game, press Record, start the next game "
                "with the keyboard, then click Done. They are repeated while the game is over."
            ),
            *(self._row(index, part) for index, part in enumerate(bench.profile.restart)),
            row(self._record, trial),
            self._recorded,
        )

    def show_live(self, seen: Seen) -> None:
        if self.bench.profile.source.on_desktop:
            self._hear(seen.heard | self._keys.held)

    def leave(self) -> None:
        if self._recorder:
            self._recorder = None
            self._record.setChecked(False)

    def _row(self, index: int, part: Press | Wait) -> QWidget:
        words = label(
            f"Press {key_label(part.keys)}" if isinstance(part, Press) else "Wait", wrap=True
        )
        length = NumberBox(
            part.ms,
            lambda ms: self.change_item("restart", index, ms=int(ms)),
            lowest=1,
            highest=60_000,
            decimals=0,
            suffix=" ms",
        )
        remove = remove_button(partial(self.replace_item, "restart", index))
        return card(row(words, length, remove, grow=words))

    def _set_recording(self, recording: bool) -> None:
        self._record.setText("Done" if recording else "Record")
        self._recorded.setText("Recording. Press the keys now." * recording)
        self._keys.enable(recording)
        self._hear(frozenset())
        recorder, self._recorder = self._recorder, MacroRecorder() if recording else None
        if recording:
            self.bench.freeze(None)
        self.bench.link.send(Overhear(recording))
        if recorder and recorder.macro:
            self.bench.set("restart", recorder.macro)

    def _hear_in_app(self, held: frozenset[str]) -> None:
        if not self.bench.profile.source.on_desktop:
            self.bench.link.send(Hold(held))
        self._hear(held)

    def _hear(self, held: frozenset[str]) -> None:
        if not self._recorder:
            return
        try:
            self._recorder.hear(held, time.monotonic())
        except ValidationError as error:
            self._recorded.setText(explain(error))
            return
        if presses := [key_label(p.keys) for p in self._recorder.macro if isinstance(p, Press)]:
            self._recorded.setText(f"Recorded: {', '.join(presses)}")

    def _try(self) -> None:
        profile = self.bench.profile
        self.bench.freeze(None)
        self.bench.link.send(Send(list(macro_controls(profile.restart, profile.step_ms))))
