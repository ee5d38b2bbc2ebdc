"""Owns one game for the window, driven by nobody, a person or an agent."""

from collections import deque
from contextlib import suppress

from app.live.messages import (
    GameEnded,
    Halted,
    Hold,
    Overhear,
    PictureSlot,
    Play,
    Rest,
    Seen,
    Send,
    Watch,
)
from capture.clock import StepClock
from capture.errors import GameAway, Problem
from capture.source import Controls, Setup
from capture.still import StillSource
from core.engine import Engine
from core.policy import Policy
from core.profile.model import Profile
from core.stream import Stream
from core.worker import Parent

_RETRY_S = 1.0


class LiveGame:
    def __init__(self, parent: Parent, pictures: PictureSlot) -> None:
        self._parent, self._pictures = parent, pictures
        self._order: Watch | Play | None = None
        self._engine: Engine | None = None
        self._shown: Stream | None = None
        self._policy: Policy | None = None
        self._clock = StepClock(1)
        self._held = self._pressed = frozenset[str]()
        self._script: deque[Controls] = deque()
        self._overhearing = False

    def run(self) -> None:
        try:
            while True:
                try:
                    for message in self._parent.receive(0 if self._shown else _RETRY_S):
                        self._obey(message)
                    if self._order:
                        self._step(self._shown or self._open(self._order))
                except Problem as problem:
                    self._halt(problem)
        finally:
            self._close()

    def _obey(self, message: object) -> None:
        match message:
            case Watch() if isinstance(self._order, Watch) and self._shows(message.profile):
                self._order, self._shown = message, None
            case Watch() | Play() | Rest():
                self._close()
                self._order = None if isinstance(message, Rest) else message
            case Hold(keys):
                self._held, self._pressed = keys, self._pressed | keys
            case Send(controls) if self._engine:
                self._engine.come_forward()
                self._script = deque(controls)
            case Overhear(enabled):
                self._overhearing = enabled
                if enabled and self._engine:
                    self._engine.streams[0].source.overhear(True)
                    self._engine.come_forward()

    def _shows(self, profile: Profile) -> bool:
        """Can the open source serve this profile too?"""
        if not self._engine:
            return False
        old = self._engine.profile
        # A first box records the size. That is no reason to relaunch a game nobody can resize.
        same_size = old.size == profile.size or not (old.size or old.source.on_desktop)
        return same_size and (old.source, old.step_ms) == (profile.source, profile.step_ms)

    def _open(self, order: Watch | Play) -> Stream:
        profile = order.profile
        self._engine = self._engine or Engine(profile)
        self._clock = StepClock(profile.step_ms)
        self._shown = self._engine.streams[0]
        self._shown.follow(profile)
        if isinstance(order, Play):
            self._engine.come_forward()  # first, so that the stop key works while torch loads
            from agents.algorithms import load_policy

            self._policy = load_policy(order.agent, profile)
        elif order.still is not None:
            still = StillSource(order.still, Setup(profile.step_ms, profile.size))
            self._shown = Stream(profile, still)
        return self._shown

    def _step(self, stream: Stream) -> None:
        assert self._engine
        source = self._engine.profile.source
        sending = source.on_desktop and bool(self._policy or self._script)
        if self._policy:
            for step in self._engine.step(self._policy):
                if step.episode:
                    self._parent.send(GameEnded(step.episode.score))
        else:
            stream.watch(self._controls())
        with suppress(GameAway):
            self._pictures.put(stream.source.picture())
        sight, verdict, choice = stream.sight, stream.verdict, stream.choice
        self._parent.send(
            Seen(
                frames=sight.frames if sight else {},
                readings=sight.readings if sight else {},
                reward=verdict.reward if verdict else 0,
                game_over=bool(verdict and verdict.game_over),
                away=stream.health.away,
                sending=sending and not stream.health.away,
                heard=self._engine.streams[0].source.overhear(self._overhearing),
                score=stream.score,
                action=choice.action,
                values=choice.values,
            )
        )
        if isinstance(stream.source, StillSource) or not source.real_time:
            self._clock.wait()

    def _controls(self) -> Controls | None:
        if self._script:
            return self._script.popleft()
        # A press shorter than a step still has to reach the game.
        keys, self._pressed = self._held | self._pressed, frozenset()
        return Controls(held=keys) if keys else None

    def _halt(self, problem: Problem) -> None:
        order = self._order
        self._close()
        self._parent.send(Halted(str(problem)))
        # Watching a window is harmless, so it is worth trying again: the game may yet be opened.
        if not (isinstance(order, Watch) and order.profile.source.on_desktop):
            self._order = None

    def _close(self) -> None:
        if self._engine:
            self._engine.close()
        self._engine = self._shown = self._policy = None
        self._script.clear()


def work(parent: Parent, pictures: PictureSlot) -> None:
    LiveGame(parent, pictures).run()
