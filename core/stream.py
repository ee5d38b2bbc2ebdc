"""One copy of a game, taken through its episodes one step at a time."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from capture.crops import Pixels
from capture.errors import GameAway, Problem
from capture.source import HANDS_OFF, Controls, Source
from core.policy import Choice, Observation
from core.profile.controls import macro_controls
from core.profile.model import Profile
from core.referee import Referee, Verdict
from core.senses import Senses, Sight
from core.steps import Ending, Episode, Step, Who

_RESTART_WAIT_MS = 1000
_RESTART_PATIENCE_MS = 60_000
_LAST_GAME_PATIENCE_MS = 30_000
_NO_CHOICE = Choice(0, Who.NOBODY)

# Each yield lets exactly one step of the source pass.
Course = Generator[Step | None, None, None]


@dataclass
class Health:
    steps: int = 0
    late_steps: int = 0
    unsure_steps: int = 0
    away: str = ""  # why the game cannot be played just now


class Stream:
    def __init__(self, profile: Profile, source: Source, copy: int = 0) -> None:
        self.source = source
        self.copy = copy
        self.health = Health()
        self.observation: Observation | None = None
        """Set when the next step needs a choice."""
        self.choice = _NO_CHOICE
        self.sight: Sight | None = None
        self.verdict: Verdict | None = None
        self.score: float | None = None
        self.stacks: dict[str, Pixels] = {}
        self.follow(profile)

    def follow(self, profile: Profile) -> None:
        """Take on a profile for the same source. The episode in progress is dropped."""
        self._profile = profile
        self._senses = Senses(profile)
        self._actions = [HANDS_OFF, *(action.controls for action in profile.actions)]
        self._referee = Referee(profile)
        self.sight = self.verdict = self.observation = None
        self._course = self._play_for_ever(begin=True)

    def advance(self, choice: Choice | None = None) -> Step | None:
        """Let one step pass. Nothing is returned during macros, or while the gate is closed."""
        self.choice = choice or self.choice
        self.observation = None
        return next(self._course)

    def watch(self, controls: Controls | None = None) -> None:
        """Let one step pass outside any episode. Only a person's controls are sent."""
        try:
            self._look(controls)
        except GameAway as away:
            self._note_away(away)

    def interrupt(self) -> None:
        """Let go of the game. Play goes on as a new episode, from wherever the game then is."""
        self.source.release()
        self.observation = None
        self._course = self._play_for_ever(begin=not self.health.steps)

    def restart(self, seed: int | None = None) -> None:
        """Drop the episode in progress and begin a new game."""
        self.observation = None
        self._course = self._play_for_ever(begin=True, leave=True, seed=seed)

    def _play_for_ever(
        self, *, begin: bool, leave: bool = False, seed: int | None = None
    ) -> Course:
        while True:
            try:
                if leave:
                    yield from self._leave_game(seed)
                    leave, seed = False, None
                yield from self._reach_play(begin)
                begin = False
                leave = (yield from self._play_episode()) is Ending.TIME_LIMIT
                begin = True
            except GameAway as away:
                self._note_away(away)
                yield None

    def _leave_game(self, seed: int | None) -> Course:
        if self.source.restart(seed) or not self._profile.game_over:
            return
        # A window cannot be reset, but most games end by themselves once nobody plays.
        for _ in range(_LAST_GAME_PATIENCE_MS // self._profile.step_ms):
            if self._look(HANDS_OFF).game_over:
                return
            yield None

    def _reach_play(self, begin: bool) -> Course:
        """Runs the restart macro until a game is on; the last look is left for the first step."""
        step_ms = self._profile.step_ms
        waited_ms = 0
        while waited_ms < _RESTART_PATIENCE_MS:
            for controls in macro_controls(self._profile.restart if begin else (), step_ms):
                self._look(controls)
                waited_ms += step_ms
                yield None
            for _ in range(_RESTART_WAIT_MS // step_ms + 1 if begin else 1):
                verdict = self._look(HANDS_OFF)
                if verdict.playing and not verdict.game_over:
                    return
                waited_ms += step_ms
                yield None
            begin = verdict.game_over
        raise Problem(
            f"No new game began within {_RESTART_PATIENCE_MS // 1000} seconds. "
            "Check Game over and Restart in Set up."
        )

    def _play_episode(self) -> Generator[Step | None, None, Ending]:
        assert self.sight
        # A new referee, so that the last game's score is not held against this one.
        self._referee = Referee(self._profile)
        self._referee.judge(self.sight.readings, 0)
        views = self._profile.views
        self.stacks = {n: np.tile(f, (views[n].stack, 1, 1)) for n, f in self.sight.frames.items()}
        self.choice = _NO_CHOICE
        step = self._record(first=True)
        steps, total_reward, elapsed_ms = 0, 0.0, 0.0
        while True:
            self._keep_score(total_reward)
            if step.ending:
                episode = Episode(
                    self.score, total_reward, steps, step.ending, self.sight.true_score
                )
                yield step._replace(episode=episode)
                return step.ending
            self.observation = Observation(self.copy, self.stacks, step.action, self.choice.memory)
            yield step
            step = yield from self._carry_out(self._profile.time_limit_ms - elapsed_ms)
            steps += 1
            total_reward += step.reward
            elapsed_ms += step.duration_ms
            self.stacks = {
                name: np.concatenate((self.stacks[name][len(frame) :], frame))
                for name, frame in step.frames.items()
            }

    def _carry_out(self, time_left_ms: float) -> Generator[None, None, Step]:
        controls = self._actions[self.choice.action]
        duration_ms, reward, life_lost = 0.0, 0.0, False
        while True:
            verdict = self._look(controls)
            assert self.sight
            duration_ms += self.sight.duration_ms
            reward += verdict.reward
            life_lost |= verdict.life_lost
            ending = Ending.GAME_OVER if verdict.game_over else Ending.NONE
            if not ending and duration_ms >= time_left_ms:
                ending = Ending.TIME_LIMIT
            if verdict.playing or ending:
                self.health.steps += 1
                self.health.late_steps += self.sight.late
                self.health.unsure_steps += None in self.sight.readings.values()
                return self._record(first=False)._replace(
                    ending=ending, duration_ms=duration_ms, reward=reward, life_lost=life_lost
                )
            controls = HANDS_OFF
            yield None

    def _look(self, controls: Controls | None) -> Verdict:
        self.sight = self._senses.step(self.source, controls)
        self.health.away = ""
        self.verdict = self._referee.judge(self.sight.readings, self.sight.duration_ms)
        return self.verdict

    def _record(self, *, first: bool) -> Step:
        assert self.sight and self.verdict
        action, who, sight = self.choice.action, self.choice.who, self.sight
        return Step(
            self.copy, first, action, who, sight.frames, sight.readings, self.verdict.playing
        )

    def _keep_score(self, total_reward: float) -> None:
        reading = self._profile.score
        self.score = total_reward if reading is None else self._referee.last_sure.get(reading)

    def _note_away(self, away: GameAway) -> None:
        self.health.away = str(away)
        self.sight = self.verdict = None
