"""What a stream keeps for each of its lanes. Most games are one lane."""

from collections.abc import Sequence

import numpy as np

from capture.crops import Pixels
from capture.source import Controls
from core.policy import Choice, Observation
from core.profile.actions import Move
from core.profile.model import Profile
from core.rules.conditions import Readings
from core.rules.referee import Referee, Verdict
from core.senses import LaneSight
from core.steps import Who

_NO_CHOICE = Choice(0, Who.NOBODY)


class LaneInPlay:
    def __init__(self, profile: Profile, number: int) -> None:
        self.choice = _NO_CHOICE
        self.stacks: dict[str, Pixels] = {}
        self.referee = Referee(profile)
        self.latched = frozenset[str]()
        """Keys that were pressed, and are yet to be released."""
        self.reward, self.life_lost = 0.0, False
        """Since its last move."""
        self.situation = 0
        self._profile, self._number, self._moves = profile, number, profile.moves
        self._unjudged: Move | None = None

    def begin(self, sight: LaneSight) -> Verdict:
        # A new referee, so that the last game's score is not held against this one.
        self.referee = Referee(self._profile)
        views = self._profile.views
        self.stacks = {n: np.tile(f, (views[n].stack, 1, 1)) for n, f in sight.frames.items()}
        self.choice, self.latched, self._unjudged = _NO_CHOICE, frozenset(), None
        self.reward, self.life_lost = 0, False
        verdict = self.referee.begin(sight.readings)
        self.situation = verdict.situation
        return verdict

    def observation(self, copy: int) -> Observation:
        action, memory = self.choice.action, self.choice.memory
        return Observation(
            copy, self.stacks, action, memory, self._number, self.reward, self.situation
        )

    def make_move(self) -> Controls:
        move = self._unjudged = self._moves[self.choice.action]
        self.reward, self.life_lost = 0, False
        if not (self.latched or move.presses):
            return move.controls
        self.latched = move.latched_after(self.latched)
        return move.controls._replace(held=move.controls.held | self.latched)

    def judge(self, readings: Readings, duration_ms: float) -> Verdict:
        verdict = self.referee.judge(readings, duration_ms, self._unjudged)
        self._unjudged = None
        self.reward += verdict.reward
        self.life_lost |= verdict.life_lost
        self.situation = verdict.situation
        return verdict

    def push(self, sight: LaneSight) -> None:
        self.stacks = {
            name: np.concatenate((self.stacks[name][len(frame) :], frame))
            for name, frame in sight.frames.items()
        }


def all_controls(each: Sequence[Controls]) -> Controls:
    first, *further = each
    if not further:
        return first
    return Controls(
        first.held.union(*(controls.held for controls in further)),
        first.tapped.union(*(controls.tapped for controls in further)),
    )


def one_verdict(each: Sequence[Verdict]) -> Verdict:
    """The first lane says how the game stands. The rewards are those of all."""
    if len(each) == 1:
        return each[0]
    by_rule = zip(*(verdict.rewards for verdict in each), strict=True)
    return each[0]._replace(rewards=[sum(rewards) for rewards in by_rule])
