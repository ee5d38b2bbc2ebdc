"""A condition as a sentence to fill in, with any others that it is joined to."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from app.setup import edits
from app.setup.edits import Path
from app.setup.sentences import comparisons, has_threshold
from app.ui.form import NumberBox
from app.ui.widgets import STRETCH, Item, bare, button, card, choice, column, remove_button, row
from core.profile.model import Profile
from core.profile.rules import MOST_PARTS, Check, Condition, Group

_JOINS = {"all": "all of these", "any": "any of these", "not": "none of these"}


def shown_scale(profile: Profile, reading: str) -> tuple[float, str]:
    """Shares and matches are stored from 0 to 1, and shown in percent."""
    return (100, " %") if profile.readings[reading].is_share else (1, "")


class ConditionEditor(QWidget):
    def __init__(
        self, profile: Profile, condition: Condition, on_change: Callable[[Condition], object]
    ) -> None:
        super().__init__()
        self._profile, self._condition, self._on_change = profile, condition, on_change
        self._fields = self._build()
        self._layout = column(self._fields)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(self._layout)

    def _build(self) -> QWidget:
        return bare(column(*self._rows([], [])))

    def _rows(self, path: Path, extras: list[Item]) -> list[Item]:
        condition = edits.at(self._condition, path)
        lasting = NumberBox(
            condition.for_ms / 1000,
            lambda seconds: self._set([*path, "for_ms"], round(seconds * 1000)),
            lowest=0,
            decimals=2,
            suffix=" s",
        )
        lasting.setToolTip("How long it must have been so.")
        join = button("and / or…", partial(self._join, path))
        join.setFlat(True)
        join.setEnabled(isinstance(condition, Check) or len(condition.of) < MOST_PARTS)
        last = row("for", lasting, STRETCH, join, *extras)
        if isinstance(condition, Check):
            return [*self._check_rows(path, condition), last]
        parts = [
            card(
                column(
                    *self._rows(
                        [*path, "of", index], [remove_button(partial(self._drop, path, index))]
                    )
                )
            )
            for index in range(len(condition.of))
        ]
        return [choice(_JOINS, condition.kind, partial(self._set, [*path, "kind"])), *parts, last]

    def _check_rows(self, path: Path, check: Check) -> list[Item]:
        readings = self._profile.readings

        def take_reading(name: str) -> None:
            if name != check.reading:
                self._reshape(path, edits.likely_check(name, readings[name]))

        kinds = comparisons(self._profile, check.reading)
        test: list[Item] = [choice(kinds, check.kind, partial(self._reshape, [*path, "kind"]))]
        if has_threshold(self._profile, check):
            scale, unit = shown_scale(self._profile, check.reading)
            test.append(
                NumberBox(
                    check.value * scale,
                    lambda v: self._set([*path, "value"], v / scale),
                    suffix=unit,
                )
            )
        subject = choice({name: name for name in readings}, check.reading, take_reading)
        return [subject, row(*test, grow=test[0])] if test[1:] else [row(subject, *test)]

    def _join(self, path: Path) -> None:
        condition, another = edits.at(self._condition, path), edits.newest_check(self._profile)
        if isinstance(condition, Check):
            self._reshape(path, Group(kind="all", of=(condition, another)))
        else:
            self._reshape(path, edits.appended(condition, ["of"], another))

    def _drop(self, path: Path, index: int) -> None:
        group = edits.at(self._condition, path)
        if len(group.of) > 1:
            group = edits.removed(group, ["of", index])
            if len(group.of) > 1 or group.kind == "not" or group.for_ms:
                return self._reshape(path, group)
        return self._reshape(path, group.of[0])

    def _set(self, path: Path, value: object) -> None:
        self._condition = edits.replaced(self._condition, path, value)
        self._on_change(self._condition)

    def _reshape(self, path: Path, value: object) -> None:
        self._set(path, value)
        self._fields.hide()
        self._fields.deleteLater()
        self._fields = self._build()
        self._layout.addWidget(self._fields)
