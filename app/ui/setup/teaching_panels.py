"""Readings that learn from examples: numbers from typed values, and screens from recordings."""

import time
from functools import partial

from PySide6.QtWidgets import QLineEdit, QPushButton

from app.live.messages import Inspected, Seen
from app.setup import boxes, edits
from app.ui.setup.box_panel import ReadingPanel, small_picture
from app.ui.widgets import Banner, Item, button, card, column, hint, label, row, tick
from capture.crops import Pixels
from capture.errors import BadInput
from core.readings.number import NumberReading
from core.readings.screen import ScreenReading

_ASKING_INTERVAL_S = 3.0  # choosing among many crops takes a moment


class NumberPanel(ReadingPanel):
    @property
    def _reading(self) -> NumberReading:
        reading = self.bench.profile.readings[self.part]
        assert isinstance(reading, NumberReading)
        return reading

    def teaching(self) -> list[Item]:
        self._steps = self._unsure_steps = 0
        self._next_asking_s = 0.0
        self._asked: Pixels | None = None
        self._is_correcting = False
        self._share, self._shown, self._typed = hint(""), small_picture(48), QLineEdit()
        self._typed.setAccessibleName("The true value")
        self._typed.returnPressed.connect(self._teach)
        answers = row(self._typed, button("Teach", self._teach), button("No number", self._dismiss))
        self._slip = Banner()
        self._card = card(column(label("What number is this?"), self._shown, answers, self._slip))
        self._card.hide()
        count = len(self._reading.examples)
        forget = button(
            f"Forget {count} taught", partial(self.put, ["readings", self.part, "examples"], ())
        )
        items: list[Item] = [self._share, self._card]
        items.append(row(button("Correct it", self._correct), *[forget] * bool(count)))
        if self.part == (profile := self.bench.profile).score:
            words = "The game can take points away"
            items.append(tick(words, profile.score_can_fall, self.setter("score_can_fall")))
        return items

    def show_live(self, seen: Seen) -> None:
        super().show_live(seen)
        if self.part in seen.readings:
            self._steps += 1
            self._unsure_steps += seen.readings[self.part] is None
            self._share.setText(f"Unsure in {self._unsure_steps / self._steps:.0%} of frames")
        if self.question:  # its answer may be all that the unsure crops lack
            self._card.setVisible(self._is_correcting)
        elif self._asked is None and time.monotonic() >= self._next_asking_s:
            self._ask(self.bench.unsure[self.part].most_useful(self._reading))
            self._next_asking_s = time.monotonic() + _ASKING_INTERVAL_S

    def _ask(self, crop: Pixels | None, *, correcting: bool = False) -> None:
        self._asked, self._is_correcting = crop, correcting and crop is not None
        self._shown.show_pixels(crop)
        self._slip.say("")
        self._card.setVisible(crop is not None)

    def _correct(self) -> None:
        self._ask(self.crop, correcting=True)
        self._typed.setFocus()

    def _teach(self) -> None:
        if self._asked is None:
            return
        try:
            taught = self._reading.taught(self._asked, self._typed.text())
        except BadInput as problem:
            self._slip.say(str(problem))  # in place, as the crop may never show again
        else:
            self.put(["readings", self.part], taught)

    def _dismiss(self) -> None:
        if self._asked is not None:
            self.bench.unsure[self.part].dismiss(self._asked)
        self._ask(None)


class ScreenPanel(ReadingPanel):
    @property
    def _reading(self) -> ScreenReading:
        reading = self.bench.profile.readings[self.part]
        assert isinstance(reading, ScreenReading)
        return reading

    def teaching(self) -> list[Item]:
        self._recorded: list[Pixels] | None = None
        reading, is_ending = self._reading, boxes.ends_the_game(self.bench.profile, self.box)
        showing, other = ("Game over", "Playing") if is_ending else ("It shows", "It does not")
        suggestion = f" Suggested threshold: {reading.suggested_threshold():.0%}." * bool(
            reading.other
        )
        return [
            hint(f"Hold a button down to record what the box shows now.{suggestion}"),
            row(
                self._recorder(f"{showing} ({len(reading.showing)})", showing=True),
                self._recorder(f"{other} ({len(reading.other)})", showing=False),
            ),
            button("Forget them, and start from this picture", self.retake),
        ]

    def show_inspection(self, inspected: Inspected) -> None:
        super().show_inspection(inspected)
        if self._recorded is not None and self.crop is not None:
            self._recorded.append(self.crop)

    def _recorder(self, text: str, *, showing: bool) -> QPushButton:
        made = QPushButton(text)
        made.pressed.connect(self._begin)
        made.released.connect(partial(self._end, showing))
        return made

    def _begin(self) -> None:
        self._recorded = [] if self.crop is None else [self.crop]

    def _end(self, showing: bool) -> None:
        taught = self._reading.taught(self._recorded or [], showing=showing)
        self._recorded = None
        self.bench.edit(lambda profile: edits.with_screen(profile, self.part, taught))
