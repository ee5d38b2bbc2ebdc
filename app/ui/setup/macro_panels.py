"""Macros: recorded by doing, then edited."""

import time
from functools import partial

from pydantic import ValidationError
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QPushButton,
    QTabBar,
    QTabWidget,
    QWidget,
)

from app.live.messages import Rehearse
from app.setup import edits
from app.setup.edits import Path
from app.setup.recorder import MacroRecorder, click_or_drag
from app.ui.form import NumberBox
from app.ui.setup.panel import Desk, Panel
from app.ui.widgets import (
    STRETCH,
    Item,
    bare,
    button,
    card,
    column,
    hint,
    label,
    menu_button,
    row,
)
from capture.crops import Point
from capture.source import Controls
from core.profile.macros import LONGEST_MS, Macro, MacroStep, Press, Prompt, Relaunch, Until, Wait
from core.profile.storage import explain_edit

_FIRST_WAIT_MS = 500
_FIELDS = QAbstractButton, QAbstractSpinBox, QComboBox, QTabBar
_OCCASIONS = {
    "restart": ("Game over", "Lose a game, press Record, start the next game, then press Done."),
    "start": ("First start", "From the game just opened into play, if that takes other keys."),
    "leave": (
        "Mid-game",
        "From the middle of a game into a new one, for a game that is cut short.",
    ),
}


class _MacroPanel(Panel):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._recorder: MacroRecorder | None = None
        self._recording_for: Path = ()
        self.hands.changed.connect(self._hear)
        self.bench.moving_on.connect(self._finish_recording)

    def leave(self) -> None:
        super().leave()
        self._recorder = None
        self.hands.want(self, False)

    def places(self) -> list[Point]:
        steps = (step for macro in self.bench.profile.macros for step in macro.steps)
        return [place for step in steps for place in step.places()]

    def macro_rows(self, *path: str | int) -> list[Item]:
        profile, steps = self.bench.profile, (*path, "steps")
        macro: Macro = edits.at(profile, path)
        record = QPushButton("Record more" if macro.steps else "Record")
        record.clicked.connect(lambda: self._start_or_finish(record, steps))
        trial = button("Try", partial(self._try, path))
        trial.setEnabled(bool(macro.steps))
        offers: dict[str, MacroStep] = {"Wait": Wait(ms=_FIRST_WAIT_MS)}
        if profile.readings:
            offers["Wait until…"] = Until(condition=edits.newest_check(profile))
        if path in (("restart",), ("leave",)) and not profile.source.on_desktop:
            offers["Relaunch the game"] = Relaunch()
        adding = {words: partial(self.add, steps, step) for words, step in offers.items()}
        adding["Click or drag"] = partial(self._ask_for_click, steps)
        return [
            row(record, menu_button("Add", adding), trial),
            *(self._card(steps, index, step) for index, step in enumerate(macro.steps)),
            *([self.form(*path, only=["timeout_ms", "tries"])] if macro.steps else []),
        ]

    def _card(self, steps: Path, index: int, step: MacroStep) -> QWidget:
        path = *steps, index
        words = label(step.label, wrap=True)
        top: list[Item] = [words]
        if isinstance(step, Press | Wait):
            set_ms = self.setter(*path, "ms")
            top.append(
                NumberBox(
                    step.ms,
                    lambda ms: set_ms(int(ms)),
                    lowest=1,
                    highest=LONGEST_MS,
                    decimals=0,
                    suffix=" ms",
                )
            )
        earlier = self.raiser("Do this earlier", *path)
        lines: list[Item] = [row(*top, earlier, self.remover(*path), grow=words)]
        if isinstance(step, Until):
            lines.append(self.condition(*path, "condition"))
        if step.only_if or not isinstance(step, Wait | Until):
            lines += self.only_if(*path)
        return card(column(*lines))

    def _ask_for_click(self, steps: Path) -> None:
        self.ask_for_place(
            "Click or drag in the picture.",
            lambda start, end: self.add(steps, click_or_drag(start, end)),
        )

    def _start_or_finish(self, record: QPushButton, steps: Path) -> None:
        if self._recorder:
            self._finish_recording()
            return
        self.preview.placing = None
        self._recorder, self._recording_for = MacroRecorder(), steps
        record.setText("Done")
        for field in self.findChildren(QWidget):
            if isinstance(field, _FIELDS):
                field.setEnabled(field is record)
        where = "the game" if self.bench.profile.source.on_desktop else "the picture"
        self.request.say(f"Recording. Press keys and click in {where}.")
        self.hands.want(self, True)

    def _finish_recording(self) -> None:
        recorder, self._recorder = self._recorder, None
        if recorder and recorder.steps:
            self.add(self._recording_for, *recorder.steps)
        elif recorder:
            self.bench.selected.emit()  # for a panel whose fields are enabled again

    def _hear(self, controls: Controls) -> None:
        if not self._recorder:
            return
        try:
            self._recorder.hear(controls, time.monotonic())
        except ValidationError as error:
            self.request.say(explain_edit(error))
            return
        if done := [step.label for step in self._recorder.steps if not isinstance(step, Wait)]:
            self.request.say(f"Recorded: {', '.join(done)}")

    def _try(self, path: Path) -> None:
        self.bench.freeze(None)
        self.bench.link.send(Rehearse(edits.at(self.bench.profile, path)))


class RestartPanel(_MacroPanel):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        pages = QTabWidget()
        pages.setObjectName("situations")
        for setting, (title, about) in _OCCASIONS.items():
            page = bare(column(hint(about), *self.macro_rows(setting), STRETCH))
            page.setContentsMargins(0, 8, 0, 0)
            pages.addTab(page, title)
        pages.setCurrentIndex(self.bench.macro_page)
        pages.currentChanged.connect(partial(setattr, self.bench, "macro_page"))
        reloads = self.bench.profile.source.opens_each_game
        note = hint("The page is reloaded for each game, so only the first start is needed.")
        self.lay_out("Restart", *[note] * reloads, pages)


class PromptsPanel(_MacroPanel):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        profile = self.bench.profile
        add = button(
            "Add a prompt", lambda: self.add(["prompts"], Prompt(when=edits.newest_check(profile)))
        )
        add.setEnabled(bool(profile.readings))
        self.lay_out(
            "Prompts",
            hint(
                "Some games stop to ask, or wait for a key between levels. Draw a box on what "
                "shows then, add a prompt, and record the answer. The agent never sees it."
            ),
            add,
            *(self._prompt(index) for index in range(len(profile.prompts))),
        )

    def _prompt(self, index: int) -> QWidget:
        path = "prompts", index
        lead = row("When", STRETCH, self.remover(*path))
        return card(column(lead, self.condition(*path, "when"), "do this", *self.macro_rows(*path)))
