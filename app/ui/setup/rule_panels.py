"""Rewards and the end of a game, as sentences to fill in."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from app.live.messages import Seen
from app.setup.boxes import GOOD_MATCH
from app.setup.checklist import COMPARISONS, condition_in_words
from app.ui.form import NumberBox
from app.ui.setup.bench import Bench
from app.ui.setup.panel import Panel
from app.ui.widgets import (
    STRETCH,
    Item,
    button,
    card,
    choice,
    column,
    hint,
    label,
    remove_button,
    row,
)
from app.wording import figure
from core.profile.model import Profile
from core.profile.rules import ChangeReward, Check, Condition, ConditionReward
from core.readings.number import NumberReading


def _scale_of(profile: Profile, reading: str) -> tuple[float, str]:
    """Shares and matches are stored from 0 to 1, and shown in percent."""
    return (1, "") if isinstance(profile.readings[reading], NumberReading) else (100, " %")


def _first_check(profile: Profile, reading: str) -> Check:
    is_number = isinstance(profile.readings[reading], NumberReading)
    if is_number:
        return Check(kind="below", reading=reading, value=1)
    return Check(kind="above", reading=reading, value=GOOD_MATCH)


def _newest_check(profile: Profile) -> Check:
    return _first_check(profile, next(reversed(profile.readings)))


def _condition_rows(
    profile: Profile, lead: Item, condition: Condition, on_change: Callable[[Check, bool], object]
) -> list[Item]:
    """`on_change` gets the new condition, and whether these fields can stay as they are."""
    if not isinstance(condition, Check):
        words = label(condition_in_words(profile, condition), wrap=True)
        return [row(lead, words, grow=words)]
    check = condition

    def change(in_place: bool, **values: object) -> None:
        nonlocal check
        check = check.model_copy(update=values)
        on_change(check, in_place)

    readings = choice(
        {name: name for name in profile.readings},
        check.reading,
        lambda name: name != check.reading and on_change(_first_check(profile, name), False),
    )
    test: list[Item] = [choice(COMPARISONS, check.kind, lambda kind: change(False, kind=kind))]
    if check.kind in ("above", "below"):
        scale, unit = _scale_of(profile, check.reading)
        test.append(
            NumberBox(check.value * scale, lambda v: change(True, value=v / scale), suffix=unit)
        )
    return [row(lead, readings, grow=readings), row(*test, grow=test[0])]


class RewardsPanel(Panel):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        profile = bench.profile
        self._earned = 0.0
        self._total = label(style="figure")
        if not profile.readings:
            self.lay_out("Rewards", hint("Drag a box on the picture, around the score's digits."))
            return
        self.lay_out(
            "Rewards",
            hint("The agent learns to do whatever earns the most. A negative amount is a penalty."),
            *(self._rule(index, rule) for index, rule in enumerate(profile.rewards)),
            button("Add a reward for a change", self._add_change),
            button("Add a reward for a condition", self._add_condition),
            hint("Earned while you watch"),
            self._total,
        )

    def show_live(self, seen: Seen) -> None:
        self._earned += seen.reward
        self._total.setText(figure(self._earned))

    def _rule(self, index: int, rule: ChangeReward | ConditionReward) -> QWidget:
        profile = self.bench.profile
        change = partial(self.change_item, "rewards", index)
        give: list[Item] = ["give", NumberBox(rule.amount, lambda amount: change(amount=amount))]
        if isinstance(rule, ChangeReward):
            names = {name: name for name in profile.readings}
            reading = choice(names, rule.reading, lambda name: change(in_place=False, reading=name))
            ways = choice({"rises": "rises", "falls": "falls"}, rule.kind, lambda k: change(kind=k))
            lines: list[Item] = [row("When", reading, ways, grow=reading)]
            scale, unit = _scale_of(profile, rule.reading)
            per = NumberBox(
                rule.per * scale, lambda v: change(per=v / scale), lowest=1e-4, suffix=unit
            )
            give += ["per", per]
        else:
            lead = choice({"when": "When", "while": "While"}, rule.kind, lambda k: change(kind=k))
            lines = _condition_rows(
                profile, lead, rule.condition, lambda c, stay: change(in_place=stay, condition=c)
            )
        remove = remove_button(partial(self.replace_item, "rewards", index))
        return card(column(*lines, row(*give, STRETCH, remove)))

    def _add_change(self) -> None:
        profile = self.bench.profile
        reading = profile.score or next(iter(profile.readings))
        self.bench.set("rewards", (*profile.rewards, ChangeReward(kind="rises", reading=reading)))

    def _add_condition(self) -> None:
        profile = self.bench.profile
        condition = profile.game_over or _newest_check(profile)
        rule = ConditionReward(kind="when", condition=condition, amount=-1)
        self.bench.set("rewards", (*profile.rewards, rule))


class GameOverPanel(Panel):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        profile = bench.profile
        self._state = label(style="figure")
        limit = NumberBox(
            profile.time_limit_ms / 1000, self._limit, lowest=0.1, decimals=1, suffix=" s"
        )
        self.lay_out(
            "Game over",
            hint("Lose a game, then drag a box around something that only shows at the end."),
            self._state,
            self._rule("game_over", "the game is over", "Use a box I have drawn"),
            self._rule("life_lost", "a life is lost", "Say when a life is lost"),
            row("Cut a game short after", limit),
        )

    def show_live(self, seen: Seen) -> None:
        self._state.setText("" if seen.away else "Game over" if seen.game_over else "Playing")

    def _rule(self, setting: str, outcome: str, invitation: str) -> QWidget:
        bench, profile = self.bench, self.bench.profile
        if condition := getattr(profile, setting):
            lines = _condition_rows(profile, "When", condition, partial(self._change, setting))
            return card(
                column(
                    *lines, row(outcome, STRETCH, remove_button(partial(bench.set, setting, None)))
                )
            )
        add = button(invitation, lambda: bench.set(setting, _newest_check(bench.profile)))
        add.setEnabled(bool(profile.readings))
        return add

    def _change(self, setting: str, check: Check, in_place: bool) -> None:
        edit = self.edit_in_place if in_place else self.bench.edit
        edit(lambda profile: profile.changed(**{setting: check}))

    def _limit(self, seconds: float) -> None:
        self.edit_in_place(lambda profile: profile.changed(time_limit_ms=round(seconds * 1000)))
