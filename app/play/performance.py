"""Games played for someone to watch or to join in, one step for each call."""

import random
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from app.live.hands import Interpreter
from app.live.messages import PictureSlot
from app.play.drivers import Drivers
from app.play.messages import SWAP_KEY, Announce, Begin, GameEnded, Mode, Recorded, Remote, Scene
from app.play.recorder import Recorder
from app.play.reel import Reel
from capture.crops import Pixels, scale, size_of
from capture.errors import GameAway
from capture.source import Controls
from core.engine import Engine
from core.policy import Choice
from core.steps import Step, Who
from core.stream import Stream

if TYPE_CHECKING:  # recording needs no torch
    from agents.algorithms import LearnedPolicy

_BEAT_S = 0.6
_IDLE_S = 0.01
_SCENE_INTERVAL_S = 1 / 40


class Performance:
    def __init__(
        self,
        order: Begin,
        engine: Engine,
        agent: "LearnedPolicy | None",
        pictures: PictureSlot,
        tell: Callable[[object], None],
    ) -> None:
        profile = order.profile
        self.remote, self.steps_allowed = Remote(), 0
        self.reel = Reel(profile.step_ms)
        self.presses: list[Controls] = []
        self._profile, self._mode, self._engine, self._agent = profile, order.mode, engine, agent
        self._pictures, self._tell = pictures, tell
        self._own = engine.streams[0]
        self._drivers = Drivers(order.mode, agent, profile.lane_count)
        self._interpreter = Interpreter(profile)
        self._recorder = Recorder(order.own_games, profile) if order.own_games else None
        self._reward = self._next_scene_s = self._step_due_s = 0.0
        self._swap_is_down = False

    def take_over(self, taken: bool) -> None:
        self._drivers.taken_over = taken and self._mode is Mode.WATCH
        for lane in self._own.lanes:
            lane.latched = frozenset()  # nobody else would release them
        self._engine.come_forward()
        self._tell_scene(stepped=False)

    def steer(self, remote: Remote) -> None:
        self.remote = remote
        self._tell_scene(stepped=False)

    def play(self) -> Generator[None, None, None]:
        try:
            if self._drivers.person_plays or self._profile.source.on_desktop:
                yield from self._announce("3", "2", "1")
            while True:
                yield from self._play_round()
                if self._drivers.person_plays and not self._profile.source.real_time:
                    yield from self._announce("", "Next game", "Next game")
        finally:
            if self._recorder and self._recorder.finish():
                self._tell(Recorded())

    def _play_round(self) -> Iterator[None]:
        streams = self._engine.streams
        if self._mode is Mode.VERSUS:
            seed = random.getrandbits(32)
            for stream in streams:
                stream.restart(seed)
        self._drivers.helped = 0
        scores: dict[int, float | None] = {}
        while playing := [stream for stream in streams if stream.copy not in scores]:
            # Once the person is out, the agent's game is hurried to its end.
            yield from self._await_turn(hurried=0 in scores)
            for step in self._step(playing):
                self._reward += step.total_reward * (step.copy == 0)
                if self._recorder and self._recorder.add(step):
                    self._tell(Recorded())
                if step.episode:
                    scores[step.copy] = step.episode.score
                    streams[step.copy].source.release()
            self._show(always=len(scores) == len(streams) or self.remote.paused)
        self._tell(GameEnded([scores[stream.copy] for stream in streams], self._drivers.helped))

    def _await_turn(self, *, hurried: bool) -> Iterator[None]:
        yield
        if self._profile.source.real_time:
            return
        while self.remote.paused and not self.steps_allowed:
            time.sleep(_IDLE_S)
            yield
        self.steps_allowed = max(self.steps_allowed - 1, 0)
        while not hurried and (early_s := self._step_due_s - time.perf_counter()) > 0:
            time.sleep(min(early_s, _IDLE_S))
            yield
        step_s = 0 if hurried else self._profile.step_ms / 1000 / self.remote.speed
        self._step_due_s = max(self._step_due_s, time.perf_counter() - step_s / 2) + step_s
        self._drivers.persons_moves = self._persons_moves()
        while self._person_is_thinking():
            time.sleep(_IDLE_S)
            yield
            self._drivers.persons_moves = self._persons_moves()

    def _person_is_thinking(self) -> bool:
        has_turn = (
            self._profile.turn_based and self._own.observations and self._drivers.person_plays
        )
        return bool(has_turn) and not any(self._drivers.persons_moves)

    def _step(self, streams: list[Stream]) -> list[Step]:
        if self._profile.source.on_desktop:
            return self._step_on_desktop()
        if self._profile.source.real_time:
            self._drivers.persons_moves = self._persons_moves()
        return self._engine.step(self._drivers, streams)

    def _step_on_desktop(self) -> list[Step]:
        """There the person's keys reach the game by themselves, and we only overhear them."""
        stream, drivers = self._own, self._drivers
        heard = stream.source.overhear(True)
        if not (drivers.person_plays and stream.in_episode):
            steps = self._engine.step(drivers)
        else:
            if stream.observations:
                drivers.choose(stream.observations)  # for its advice
            steps = list(filter(None, [stream.watch(None, drivers.persons_moves)]))
        heard += stream.source.overhear(True)
        self.presses += heard
        for controls in heard:
            if SWAP_KEY in controls.held and not self._swap_is_down:
                self.take_over(not drivers.taken_over)
            self._swap_is_down = SWAP_KEY in controls.held
        moves = drivers.persons_moves = self._persons_moves()
        return [step.with_actions(moves) if step.who is Who.PERSON else step for step in steps]

    def _persons_moves(self) -> list[int]:
        if self._profile.turn_based and self._own.in_episode and not self._own.observations:
            # A press made while the board settles is for the next turn.
            return [0] * self._profile.lane_count
        presses, self.presses = self.presses, []
        return self._interpreter.moves(presses)

    def _announce(self, *beats: str) -> Iterator[None]:
        with suppress(GameAway):
            self._pictures.put(self._picture())
        for words in beats:
            self._tell(Announce(words))
            end_s = time.perf_counter() + _BEAT_S
            while time.perf_counter() < end_s:
                time.sleep(_IDLE_S)
                yield
        self._tell(Announce(""))
        self._engine.come_forward()

    def _picture(self) -> Pixels:
        first, *others = (stream.source.picture() for stream in self._engine.streams)
        return np.hstack([first, *(scale(other, size_of(first)) for other in others)])

    def _show(self, *, always: bool) -> None:
        picture = None
        with suppress(GameAway):
            self.reel.add(picture := self._picture())
        if not always and time.perf_counter() < self._next_scene_s:
            return
        self._next_scene_s = time.perf_counter() + _SCENE_INTERVAL_S
        if picture is not None:
            self._pictures.put(picture)
        self._tell_scene(stepped=True)

    def _tell_scene(self, *, stepped: bool) -> None:
        stream, drivers = self._own, self._drivers
        advice = drivers.advice or Choice(0, Who.NOBODY)
        values = advice.values if advice.odds is None else advice.odds
        only_watches = drivers.person_plays and stream.in_episode
        self._tell(
            Scene(
                scores=[side.score for side in self._engine.streams],
                frames=stream.sight.frames if stream.sight else {},
                offsets=stream.sight.offsets if stream.sight else {},
                heat=self._heat(),
                values=[] if values is None else values.tolist(),
                are_odds=advice.odds is not None,
                expected=advice.expected if advice.values is None else float(advice.values.max()),
                players=stream.sight.players if stream.sight else {},
                action=stream.choice.action,
                who=stream.choice.who,
                taken_over=drivers.taken_over,
                reward=self._reward if stepped else None,
                away=stream.health.away,
                sending=self._profile.source.on_desktop
                and not (only_watches or stream.health.away),
            )
        )
        self._reward *= not stepped

    def _heat(self) -> dict[str, Pixels]:
        agent, seen = self._agent, self._own.observations
        return agent.attention(seen[0]) if self.remote.heat and agent and seen else {}
