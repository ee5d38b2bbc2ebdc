"""One copy of a game, taken through its episodes one step at a time."""

from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from capture.errors import GameAway, GameReopened, Problem
from capture.source import HANDS_OFF, Controls, Source
from core.lanes import LaneInPlay, all_controls, one_verdict
from core.macros import Passing, Performer, RelaunchWanted
from core.policy import Choice, Observation
from core.profile.macros import Macro
from core.profile.model import Profile
from core.rules.referee import Verdict
from core.senses import LaneSight, Senses, Sight
from core.steps import Ending, Episode, Step, Who

_LONGEST_SETTLING_MS = 5000
_SCORE_STEADY_MS = 250
_SCORE_HIDDEN_MS = 1000

Course = Generator[Step | None, None, None]


class _Standing(Enum):
    OPENED = auto()
    OVER = auto()
    UNWANTED = auto()  # in the middle of a game that is to be left
    UNKNOWN = auto()  # perhaps in a game, which will do


@dataclass
class Health:
    steps: int = 0
    late_steps: int = 0
    unsure_steps: int = 0
    away: str = ""  # why the game cannot be played just now
    reading_s: float = 0
    idle_ms: float = 0  # of the game's time since the agent's last turn
    earned: defaultdict[int, float] = field(default_factory=lambda: defaultdict(float))
    """By the number of each reward rule, with penalties counted as positive."""


@dataclass
class _OpenStep:
    """Gathers all that happens until it is the agent's turn again."""

    duration_ms: float = 0
    ending: Ending = Ending.NONE

    def add(self, verdict: Verdict) -> None:
        self.duration_ms += verdict.moment.duration_ms
        if verdict.game_over or verdict.new_game:
            self.ending = Ending.GAME_OVER
        elif verdict.cut_short and not self.ending:
            self.ending = Ending.CUT_SHORT


class Stream:
    def __init__(self, profile: Profile, source: Source, copy: int = 0) -> None:
        self.source = source
        self.copy = copy
        self.health = Health()
        self.observations: list[Observation] = []
        """One for each lane, when the next step needs choices."""
        self.sight: Sight | None = None
        self.verdict: Verdict | None = None
        self.score: float | None = None
        self.in_episode = False
        self.rehearsing = False
        self._persons_controls: Controls | None = None
        self._has_looked = False
        self._course: Course
        self.follow(profile)

    @property
    def choice(self) -> Choice:
        return self.lanes[0].choice

    def follow(self, profile: Profile) -> None:
        """Take on a profile for the same source. The episode in progress is dropped."""
        self._profile = profile
        self._senses = Senses(profile)
        self.lanes = [LaneInPlay(lane, number) for number, lane in enumerate(profile.each_lane())]
        self._performer = Performer(profile, self._look)
        self.sight = self.verdict = None
        self._watching = False
        self._set_course(_Standing.OPENED)

    def advance(self, choices: Sequence[Choice] = ()) -> Step | None:
        """Let one step pass. Nothing is returned during macros, or while the gate is closed."""
        self._watching = False
        return self._go_on(choices)

    def watch(self, controls: Controls | None = None, actions: Sequence[int] = ()) -> Step | None:
        """Let one step pass, judged as in training. Only a person's controls are sent."""
        self._watching, self._persons_controls = True, controls
        return self._go_on(
            [Choice(action, Who.PERSON) for action in actions or [0] * len(self.lanes)]
        )

    def rehearse(self, macro: Macro) -> None:
        """While watching, perform a macro once."""
        self._set_course(_Standing.UNKNOWN)
        self.rehearsing = True
        self._course = self._rehearse(macro, self._course)

    def interrupt(self) -> None:
        """Let go of the game. Play goes on as a new episode, from wherever the game then is."""
        self.source.release()
        self._set_course(_Standing.UNKNOWN if self.health.steps else _Standing.OPENED)

    def restart(self, seed: int | None = None) -> None:
        """Drop the episode in progress and begin a new game."""
        self._set_course(_Standing.UNWANTED, seed)

    def _go_on(self, choices: Sequence[Choice]) -> Step | None:
        for lane, choice in zip(self.lanes, choices, strict=False):
            lane.choice = choice
        self.observations, self._has_looked = [], False
        return next(self._course)

    def _set_course(self, standing: _Standing, seed: int | None = None) -> None:
        self.observations = []
        self.in_episode = self.rehearsing = False
        self._open: _OpenStep | None = None
        self._standing, self._seed = standing, seed
        self._course = self._play_for_ever()

    def _play_for_ever(self) -> Course:
        while True:
            try:
                yield from self._wait_for_play() if self._watching else self._reach_play()
                self._standing = _Standing.UNKNOWN
                yield from self._play_episode()
            except GameAway as away:
                self._note_away(away)
            except RelaunchWanted:
                self._relaunch()
                self._standing = _Standing.OPENED

    def _rehearse(self, macro: Macro, afterwards: Course) -> Course:
        try:
            yield from self._performer.perform(macro)
        except GameAway as away:
            self._note_away(away)
        except RelaunchWanted:
            self._relaunch()
        self.rehearsing = False
        yield from afterwards

    def _relaunch(self) -> None:
        if not self.source.restart():
            raise Problem("A window cannot be relaunched. Launch the game as a program instead.")

    def _wait_for_play(self) -> Passing[None]:
        while not self._performer.in_play((yield from self._look(HANDS_OFF))):
            if not self._watching:
                yield from self._performer.go_on()
                return

    def _reach_play(self) -> Passing[None]:
        profile, performer = self._profile, self._performer
        seed, self._seed = self._seed, None
        if profile.source.opens_each_game:
            wants_fresh = self._standing is not _Standing.OPENED
        else:
            cannot_leave = seed is not None or not profile.leave.steps
            wants_fresh = self._standing is _Standing.UNWANTED and cannot_leave
        if wants_fresh and self.source.restart(seed):
            self._standing = _Standing.OPENED
        match self._standing:
            case _Standing.OPENED:
                yield from performer.start()
            case _Standing.OVER:
                yield from performer.restart()
            case _Standing.UNWANTED:
                yield from performer.leave(self.score)
            case _Standing.UNKNOWN:
                yield from performer.go_on()

    def _play_episode(self) -> Course:
        assert self.sight
        self.sight = self._senses.begin_level(self.sight)
        self.verdict = one_verdict([lane.begin(sight) for lane, sight in self._with_sights()])
        self.in_episode = True
        step = self._record(_OpenStep(), first=True)
        profile, steps, turns, total_reward, elapsed_ms = self._profile, 0, 0, 0.0, 0.0
        while True:
            self._keep_score(total_reward)
            if step.ending:
                break
            self.observations = [lane.observation(self.copy) for lane in self.lanes]
            yield step
            steps += 1
            # A person who stops to think is not using up moves.
            turns += any(
                lane.choice.action or lane.choice.who is not Who.PERSON for lane in self.lanes
            )
            time_left_ms, is_last = profile.time_limit_ms - elapsed_ms, turns == profile.step_limit
            step = yield from self._carry_out(time_left_ms, is_last=is_last)
            total_reward += step.total_reward
            elapsed_ms += step.duration_ms
            for lane, sight in self._with_sights():
                lane.push(sight)
        assert self.sight
        self.in_episode = False
        if step.ending is not Ending.GAME_OVER:
            self._standing = _Standing.UNWANTED
        elif not self.verdict.new_game:
            self._standing = _Standing.OVER
        episode = Episode(self.score, total_reward, steps, step.ending, self.sight.true_score)
        yield step._replace(episode=episode)

    def _carry_out(self, time_left_ms: float, *, is_last: bool) -> Passing[Step]:
        self._open = step = _OpenStep()
        verdict = yield from self._look(all_controls([lane.make_move() for lane in self.lanes]))
        while not step.ending:
            if step.duration_ms >= time_left_ms:
                step.ending = Ending.TIME_LIMIT
            elif verdict.prompt and not self._watching:
                yield from self._performer.dismiss(verdict.prompt)
                verdict = self.verdict or verdict
            elif verdict.playing and self._has_settled(step):
                break
            else:
                verdict = yield from self._look(self._latched() if verdict.playing else HANDS_OFF)
        if is_last and not step.ending:
            step.ending = Ending.TIME_LIMIT
        if step.ending is Ending.GAME_OVER and self._profile.score and not verdict.new_game:
            yield from self._await_final_score(self._profile.score, verdict)
        assert self.sight
        self._open = None
        self.health.idle_ms = 0
        self.health.steps += 1
        self.health.late_steps += self.sight.late
        self.health.unsure_steps += self.sight.unsure
        return self._record(step, first=False)

    def _latched(self) -> Controls:
        return all_controls([Controls(lane.latched) for lane in self.lanes])

    def _has_settled(self, step: _OpenStep) -> bool:
        if not self._profile.turn_based or step.duration_ms >= _LONGEST_SETTLING_MS:
            return True
        assert self.sight
        return min(self.sight.still_ms, step.duration_ms) >= self._profile.settle_ms

    def _await_final_score(self, score: str, verdict: Verdict) -> Passing[None]:
        """The last points often show after the game is over."""
        steady_ms = hidden_ms = 0.0
        for _ in range(_LONGEST_SETTLING_MS // self._profile.step_ms):
            if steady_ms >= _SCORE_STEADY_MS or hidden_ms >= _SCORE_HIDDEN_MS or verdict.new_game:
                return
            verdict = yield from self._look(HANDS_OFF)
            change, duration_ms = verdict.moment.change(score), verdict.moment.duration_ms
            steady_ms = steady_ms + duration_ms if change == 0 else 0
            hidden_ms = hidden_ms + duration_ms if change is None else 0

    def _look(self, controls: Controls) -> Passing[Verdict]:
        """The only place where the source steps: once for each call of `advance`."""
        if self._has_looked:
            yield
        self._has_looked = True
        for lane in self.lanes:
            lane.latched &= controls.held  # a macro or the closed gate lets go of them
        hands_off = self._watching and not self.rehearsing
        self.sight = self._senses.step(
            self.source, self._persons_controls if hands_off else controls
        )
        self.health.away = ""
        self.health.reading_s += self.sight.reading_s
        self.health.idle_ms += self.sight.duration_ms
        seen, duration_ms = self._with_sights(), self.sight.duration_ms
        self.verdict = one_verdict([lane.judge(s.readings, duration_ms) for lane, s in seen])
        if self.verdict.new_level:
            # The readings stay those that were judged, so that re-scoring agrees.
            wiped = zip(self._senses.begin_level(self.sight).lanes, self.sight.lanes, strict=True)
            lanes = [LaneSight(new.frames, old.readings) for new, old in wiped]
            self.sight = self.sight._replace(lanes=lanes)
        if self._open:
            self._open.add(self.verdict)
            for rule, reward in enumerate(self.verdict.rewards):
                self.health.earned[rule] += abs(reward)
        return self.verdict

    def _record(self, step: _OpenStep, *, first: bool) -> Step:
        assert self.verdict
        playing = self.verdict.playing
        whole, *further = (
            Step(
                self.copy,
                first,
                lane.choice.action,
                lane.choice.who,
                sight.frames,
                sight.readings,
                playing,
                **vars(step),
                reward=lane.reward,
                life_lost=lane.life_lost,
                situation=lane.situation,
                odds=1 if lane.choice.odds is None else lane.choice.odds.item(lane.choice.action),
            )
            for lane, sight in self._with_sights()
        )
        return whole._replace(further_lanes=tuple(further)) if further else whole

    def _with_sights(self) -> Iterator[tuple[LaneInPlay, LaneSight]]:
        assert self.sight
        return zip(self.lanes, self.sight.lanes, strict=True)

    def _keep_score(self, total_reward: float) -> None:
        reading = self._profile.score
        self.score = (
            total_reward if reading is None else self.lanes[0].referee.last_sure.get(reading)
        )

    def _note_away(self, away: GameAway) -> None:
        self.health.away = str(away)
        self.in_episode = False
        self.sight = self.verdict = self._open = None
        if isinstance(away, GameReopened):
            self._standing = _Standing.OPENED
