"""All of a profile's rules over one episode."""

from typing import NamedTuple

from core.profile.actions import Move
from core.profile.macros import Prompt
from core.profile.model import Profile
from core.readings.number import NumberReading
from core.rules.conditions import Event, Moment, Readings, Watch
from core.rules.numbers import Believer, RisingScore
from core.rules.rewards import counter


class Verdict(NamedTuple):
    moment: Moment
    rewards: list[float]  # from each rule
    playing: bool
    game_over: bool
    cut_short: bool
    life_lost: bool
    new_game: bool  # one has begun by itself
    prompt: Prompt | None
    new_level: bool
    situation: int  # the first that holds, counted from 1, or 0

    @property
    def reward(self) -> float:
        return sum(self.rewards)


class Referee:
    def __init__(self, profile: Profile) -> None:
        self.last_sure: dict[str, float] = {}
        readings, self._score = profile.readings.items(), profile.score
        self._numbers = {name: Believer() for name, r in readings if isinstance(r, NumberReading)}
        only_rises = self._score in self._numbers and not profile.score_can_fall
        self._rising = RisingScore() if only_rises else None
        self._rewards = [(rule.amount, counter(rule, self._score)) for rule in profile.rewards]
        self._gate, self._game_over, self._cut_short = (
            Watch(condition) if condition else None
            for condition in (profile.playing, profile.game_over, profile.cut_short)
        )
        self._life_lost = Event(profile.life_lost) if profile.life_lost else None
        self._new_level = Event(profile.new_level) if profile.new_level else None
        self._situations = [Watch(situation.when) for situation in profile.situations]
        self._prompts = [(prompt, Watch(prompt.when)) for prompt in profile.prompts]
        self._playing = self._gate is None

    def begin(self, readings: Readings) -> Verdict:
        """An episode's first moment, at which the gate is known to be open."""
        verdict = self.judge(readings, 0)
        self._playing = True
        return verdict._replace(playing=True)

    def judge(self, readings: Readings, duration_ms: float, move: Move | None = None) -> Verdict:
        """`move` is what was chosen for this moment, if it was the agent's turn."""
        now = self._believed(readings, duration_ms)
        moment = Moment(readings, now, self.last_sure, duration_ms)
        self.last_sure = self.last_sure | {
            n: value for n, value in now.items() if value is not None
        }
        if self._gate and (gate := self._gate.test(moment)) is not None:
            self._playing = gate
        prompts = [prompt for prompt, watch in self._prompts if watch.test(moment)]
        holding = [n for n, watch in enumerate(self._situations, start=1) if watch.test(moment)]
        return Verdict(
            moment,
            rewards=[amount * count(moment, move) for amount, count in self._rewards],
            playing=self._playing,
            game_over=bool(self._game_over and self._game_over.test(moment)),
            cut_short=bool(self._cut_short and self._cut_short.test(moment)),
            life_lost=bool(self._life_lost and self._life_lost.happens(moment)),
            new_game=bool(self._rising and self._rising.new_game),
            prompt=prompts[0] if prompts else None,
            new_level=bool(self._new_level and self._new_level.happens(moment)),
            situation=holding[0] if holding else 0,
        )

    def glimpse(self, readings: Readings) -> None:
        """Numbers that are seen so again at the next moment are believed at once."""
        for name, believer in self._numbers.items():
            believer.believe(readings[name])

    def _believed(self, readings: Readings, duration_ms: float) -> Readings:
        now = dict(readings)
        for name, believer in self._numbers.items():
            now[name] = believer.believe(now[name])
        if self._rising and self._score:
            now[self._score] = self._rising.believe(now[self._score], duration_ms)
            if self._rising.true_start is not None:
                self.last_sure = self.last_sure | {self._score: self._rising.true_start}
        return now
