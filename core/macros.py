"""Performing macros one step at a time, with proof that they worked."""

import math
from collections.abc import Callable, Generator
from typing import TypeVar

from capture.errors import Problem
from capture.source import HANDS_OFF, Controls
from core.profile.macros import Click, Drag, Macro, MacroStep, Press, Prompt, Relaunch, Until, Wait
from core.profile.model import Profile
from core.profile.rules import Condition
from core.rules.conditions import Watch, shows, time_to_tell_ms
from core.rules.referee import Verdict

Result = TypeVar("Result")
# Each yield lets one step of the source pass.
Passing = Generator[None, None, Result]

# While the screen shows no sign of having heard, the wait before another try doubles from these.
_FIRST_RESTART_WAIT_MS = 1000
_FIRST_PROMPT_WAIT_MS = 250
_LAST_GAME_PATIENCE_MS = 30_000


class MacroFailed(Problem):
    """A macro used up its tries."""


class RelaunchWanted(Exception):
    """The macro ends here, and the game is to be opened afresh."""


class Performer:
    def __init__(self, profile: Profile, look: Callable[[Controls], Passing[Verdict]]) -> None:
        self._profile, self._look = profile, look
        self._step_ms = profile.step_ms
        self._score_left: float | None = None

    def start(self) -> Passing[None]:
        profile = self._profile
        steps = [step for step in profile.restart.steps if not isinstance(step, Relaunch)]
        restart = profile.restart.changed(steps=steps)
        # A window may have been left on its game-over screen.
        is_over = profile.source.on_desktop and (yield from self._look(HANDS_OFF)).game_over
        yield from self._reach_play(
            restart if is_over or not profile.start.steps else profile.start
        )

    def restart(self) -> Passing[None]:
        yield from self._reach_play(self._profile.restart)

    def leave(self, score: float | None) -> Passing[None]:
        if self._profile.leave.steps:
            yield from self._reach_play(self._profile.leave, score)
            return
        if self._profile.game_over:  # most games end by themselves once nobody plays
            yield from self._wait(lambda verdict: verdict.game_over, _LAST_GAME_PATIENCE_MS)
        yield from self.restart()

    def go_on(self) -> Passing[None]:
        """From wherever the game has got to without us."""
        for _ in range(_LAST_GAME_PATIENCE_MS // self._step_ms):
            verdict = yield from self._look(HANDS_OFF)
            if self.in_play(verdict):
                return
            if verdict.game_over:
                break
            if verdict.prompt:
                yield from self.perform(verdict.prompt)
        yield from self.restart()

    def _reach_play(self, macro: Macro, score_left: float | None = None) -> Passing[None]:
        """`score_left` is the score of a game in progress, which must be seen to end."""
        self._score_left = score_left if score_left and self._profile.score else None
        for attempt in range(macro.tries):
            if not (yield from self.perform(macro)):
                continue
            waited_ms = 0
            while waited_ms <= macro.timeout_ms:
                verdict = yield from self._observe(HANDS_OFF)
                if self.in_play(verdict) and self._score_left is None:
                    return
                waited_ms += self._step_ms
                if verdict.prompt:
                    yield from self.perform(verdict.prompt)
                if waited_ms > _FIRST_RESTART_WAIT_MS << attempt and self._looks_over(verdict):
                    if macro is self._profile.leave:
                        macro = self._profile.restart
                    break
        raise MacroFailed(
            f"No new game began in {macro.tries} tries. Check Game over and Restart in Set up."
        )

    def dismiss(self, prompt: Prompt) -> Passing[None]:
        def is_gone(verdict: Verdict) -> bool:
            return verdict.prompt is not prompt or verdict.game_over or verdict.new_game

        for attempt in range(prompt.tries):
            yield from self.perform(prompt)
            patience_ms = min(_FIRST_PROMPT_WAIT_MS << attempt, prompt.timeout_ms)
            if (yield from self._wait(is_gone, patience_ms)):
                return
        raise MacroFailed(
            f"A prompt was still showing after {prompt.tries} tries. Check Prompts in Set up."
        )

    def perform(self, macro: Macro) -> Passing[bool]:
        """Once through. False if what it waited for never came."""
        for step in macro.steps:
            if step.only_if and not (yield from self._is_so(step.only_if)):
                continue
            if isinstance(step, Until):
                if not (yield from self._wait(_once(Watch(step.condition)), macro.timeout_ms)):
                    return False
            else:
                for controls in self._controls(step):
                    yield from self._observe(controls)
        return True

    def in_play(self, verdict: Verdict) -> bool:
        return verdict.playing and not self._looks_over(verdict)

    def _looks_over(self, verdict: Verdict) -> bool:
        """An ending that takes a while to be sure of must not pass for play meanwhile."""
        ending = self._profile.game_over
        return bool(ending and shows(ending, verdict.moment))

    def _is_so(self, condition: Condition) -> Passing[bool]:
        """One that must last is watched for that long, or until it is seen to be false."""
        watch, left_ms = Watch(condition), float(time_to_tell_ms(condition))
        verdict = yield from self._observe(HANDS_OFF)
        while not watch.test(verdict.moment):
            if left_ms < 0 or shows(condition, verdict.moment) is False:
                return False
            verdict = yield from self._observe(HANDS_OFF)
            left_ms -= verdict.moment.duration_ms
        return True

    def _controls(self, step: MacroStep) -> list[Controls]:
        match step:
            case Press():  # ends with all up, or two presses of one key would be one
                held = Controls(held=frozenset(step.keys))
                return [held] * math.ceil(step.ms / self._step_ms) + [HANDS_OFF]
            case Click() | Drag():
                return [step.controls]
            case Wait():
                return [HANDS_OFF] * math.ceil(step.ms / self._step_ms)
        assert isinstance(step, Relaunch)
        raise RelaunchWanted

    def _wait(self, until: Callable[[Verdict], bool], patience_ms: int) -> Passing[bool]:
        for _ in range(math.ceil(patience_ms / self._step_ms)):
            if until((yield from self._observe(HANDS_OFF))):
                return True
        return False

    def _observe(self, controls: Controls) -> Passing[Verdict]:
        verdict = yield from self._look(controls)
        if self._score_left is not None and self._profile.score:
            score = verdict.moment.seen[self._profile.score]
            if not self.in_play(verdict) or score is None or score < self._score_left:
                self._score_left = None
        return verdict


def _once(watch: Watch) -> Callable[[Verdict], bool]:
    return lambda verdict: bool(watch.test(verdict.moment))
