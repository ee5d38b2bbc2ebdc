"""Rewards and the end of a game, as sentences to fill in."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from app.live.messages import Seen
from app.setup.edits import likely_gate, likely_loss_of_life, newest_check
from app.setup.sentences import CHANGES, action_names
from app.setup.tiles import can_reward_novelty, with_novelty_reward
from app.ui.form import NumberBox
from app.ui.setup.conditions import shown_scale
from app.ui.setup.panel import Desk, Panel
from app.ui.widgets import (
    STRETCH,
    Item,
    button,
    card,
    choice,
    column,
    hint,
    label,
    menu_button,
    remove_button,
    row,
)
from capture.errors import BadInput
from core.profile.model import Profile
from core.profile.rules import (
    ActionReward,
    ChangeReward,
    Check,
    Condition,
    ConditionReward,
    Reward,
    StepReward,
    ValueReward,
)

_SMALL_COST = -0.01
_NO_PROGRESS_MS = 30_000


class RewardsPanel(Panel):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        profile = self.bench.profile
        offers: dict[str, Reward] = {}
        if profile.readings:
            reading = profile.score or next(iter(profile.readings))
            condition = profile.game_over or newest_check(profile)
            offers["For a rise, a fall or a new best"] = ChangeReward(kind="rises", reading=reading)
            offers["For a condition"] = ConditionReward(kind="when", condition=condition, amount=-1)
            palettes = (n for n, r in profile.readings.items() if r.kind == "palette")
            offers["For the value that a box shows"] = ValueReward(reading=next(palettes, reading))
        offers["For each step"] = StepReward()
        offers["For an action"] = ActionReward(action=len(profile.actions), amount=_SMALL_COST)
        adding = {words: partial(self.add, ["rewards"], rule) for words, rule in offers.items()}
        if can_reward_novelty(profile):
            adding["For each new place"] = partial(self.bench.edit, with_novelty_reward)
        self.lay_out(
            "Rewards",
            hint(
                "The agent learns to do whatever earns the most. A negative amount is a penalty."
                if profile.score
                else "Drag a box on the picture, around the score's digits."
            ),
            menu_button("Add a reward", adding),
            *(self._card(index, rule) for index, rule in enumerate(profile.rewards)),
        )

    def _card(self, index: int, rule: Reward) -> QWidget:
        profile, path = self.bench.profile, ("rewards", index)
        give: list[Item] = ["give", NumberBox(rule.amount, self.setter(*path, "amount"))]
        lines: list[Item]
        match rule:
            case ValueReward():
                reading = self._reading_choice(index, rule.reading)
                lines = [row("When", reading, "changes", grow=reading)]
                give.append("times its value")
            case ChangeReward():
                reading = self._reading_choice(index, rule.reading)
                way = choice(CHANGES, rule.kind, self.setter(*path, "kind"))
                lines = [row("When", reading, way, grow=reading)]
                scale, unit = shown_scale(profile, rule.reading)
                set_per = self.setter(*path, "per")
                per = NumberBox(
                    rule.per * scale, lambda v: set_per(v / scale), lowest=1e-4, suffix=unit
                )
                give += ["per", per]
            case ConditionReward():
                leads = {"when": "Once, when", "while": "At each step while"}
                lines = [choice(leads, rule.kind, self.setter(*path, "kind"))]
                lines.append(self.condition(*path, "condition"))
            case StepReward():
                lines = ["At each step"]
            case ActionReward():
                names = {str(number): name for number, name in enumerate(action_names(profile))}
                set_action = self.setter(*path, "action")
                action = choice(names, str(rule.action), lambda number: set_action(int(number)))
                lines = [row("For", action, grow=action), *self.only_if(*path)]
        return card(column(*lines, row(*give, STRETCH, self.remover(*path))))

    def _reading_choice(self, index: int, reading: str) -> QWidget:
        names = {name: name for name in self.bench.profile.readings}
        return choice(names, reading, partial(self.put, ["rewards", index, "reading"]))


class GameOverPanel(Panel):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        profile = self.bench.profile
        self._state = label(style="figure")
        limit = NumberBox(
            profile.time_limit_ms / 1000,
            lambda seconds: self.setter("time_limit_ms")(round(seconds * 1000)),
            lowest=0.1,
            decimals=1,
            suffix=" s",
        )
        steps = NumberBox(
            profile.step_limit or 0,
            lambda count: self.setter("step_limit")(round(count) or None),
            lowest=0,
            decimals=0,
            suffix=" steps",
        )
        steps.setSpecialValueText("no limit")
        has_trail = can_reward_novelty(profile) or any(v.trail for v in profile.views.values())
        self.lay_out(
            "Game over",
            hint(
                "Lose a game, then drag a box around something that only shows at the end. If "
                "nothing does, box something that goes missing or stops moving."
            ),
            self._state,
            self._rule("game_over", "The game is over when", newest_check),
            self._rule("playing", "The agent plays only while", likely_gate),
            self._rule("life_lost", "A life is lost when", likely_loss_of_life),
            self._rule("cut_short", "A game is going nowhere when", _no_progress),
            *(
                [self._rule("new_level", "The trail is wiped when", _new_level)]
                if has_trail
                else []
            ),
            row("Leave any game after", limit),
            row("or after", steps),
        )

    def show_live(self, seen: Seen) -> None:
        self._state.setText(seen.state)

    def _rule(self, setting: str, lead: str, likely: Callable[[Profile], Condition]) -> QWidget:
        bench = self.bench
        if getattr(bench.profile, setting):
            remove = remove_button(partial(bench.set, setting, None))
            return card(column(row(lead, STRETCH, remove), self.condition(setting)))
        add = button(f"{lead}…", lambda: bench.edit(lambda p: p.changed(**{setting: likely(p)})))
        add.setEnabled(bool(bench.profile.readings))
        return add


def _new_level(profile: Profile) -> Check:
    """Never the trail itself, which would then be wiped at every move."""
    names = [name for name, reading in profile.readings.items() if reading.kind != "trail"]
    if not names:
        raise BadInput("First add a box that tells of a new level, such as its number.")
    return Check(kind="changed", reading=names[-1])


def _no_progress(profile: Profile) -> Check:
    if profile.score is None:
        return newest_check(profile)
    return Check(kind="still", reading=profile.score, for_ms=_NO_PROGRESS_MS)
