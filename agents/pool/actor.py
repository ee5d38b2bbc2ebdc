"""An actor plays some copies of the game with the newest weights, and sends on the steps."""

import time

import torch

from agents.algorithms import ALGORITHMS
from agents.exploration import Exploring, exploration_rate
from agents.plan import Plan
from agents.pool.messages import Acting, Pause
from agents.pool.transport import StepChannel, WeightBoard
from capture.crops import scale
from core.engine import Engine
from core.pictures import encode
from core.profile.model import Profile
from core.senses import displayable
from core.steps import Episode, Rows, as_rows, row_type
from core.worker import Parent

_REPORT_INTERVAL_S = 0.2
_IDLE_S = 0.004
_TILE_WIDTH_PX = 240


class Actor:
    def __init__(
        self, engine: Engine, plan: Plan, index: int, seed: int, channel: StepChannel
    ) -> None:
        profile = engine.profile
        self.board: WeightBoard | None = None
        self._engine, self._plan, self._index, self._channel = engine, plan, index, channel
        self._row_type = row_type(profile)
        self._policy = ALGORITHMS[profile.training.kind].policy(profile)
        self._exploring = Exploring(
            self._policy, len(profile.action_labels), len(engine.streams), seed
        )
        self._steps_learned: int | None = None
        # A game begun before learning is played at random to its end: that measures random play.
        self._random_games = set(range(len(engine.streams)))
        self._unsent: Rows | None = None
        self._episodes: list[tuple[Episode, float]] = []

    def step(self) -> bool:
        """False if it has to wait for the learner, which only lock-step games do."""
        if self._unsent is None:
            self._catch_up()
            self._unsent = self._play()
        if self._channel.send(self._unsent):
            self._unsent = None
        elif self._engine.profile.source.real_time:
            self._unsent = None
            self._engine.interrupt()  # so that replay does not join what lies around the gap
        return self._unsent is None

    def report(self) -> Acting:
        streams = self._engine.streams
        shown = streams[0]
        report = Acting(
            episodes=self._episodes,
            late_steps=sum(stream.health.late_steps for stream in streams),
            unsure_steps=sum(stream.health.unsure_steps for stream in streams),
            exploration=sum(self._exploring.rates) / len(streams),
            picture=self._tile(),
            action=self._engine.profile.action_labels[shown.choice.action],
            score=shown.score,
            away=shown.health.away,
            remark=shown.source.remark,
        )
        self._episodes = []
        return report

    def _tile(self) -> bytes:
        shown = self._engine.streams[0]
        if not shown.sight:
            return b""
        if not self._engine.profile.source.in_process:  # a second grab would hold up the steps
            return encode(displayable(next(iter(shown.sight.frames.values()))))
        picture = shown.source.picture()
        height = _TILE_WIDTH_PX * picture.shape[0] // picture.shape[1]
        return encode(scale(picture, (_TILE_WIDTH_PX, height)), "JPEG")

    def _catch_up(self) -> None:
        if self.board and (news := self.board.newer()):
            self._policy.load(news[0])
            self._steps_learned = max(news[1] - self._plan.warm_up_steps, 0)
            for copy in range(len(self._engine.streams)):
                self._set_rate(copy)

    def _play(self) -> Rows:
        steps = self._engine.step(self._exploring)
        for step in steps:
            if step.first and self._steps_learned is not None:
                self._random_games.discard(step.copy)
                self._set_rate(step.copy)
            if step.episode:
                self._episodes.append((step.episode, self._exploring.rates[step.copy]))
        return as_rows(steps, self._row_type, self._index * self._plan.copies_per_actor)

    def _set_rate(self, copy: int) -> None:
        if copy not in self._random_games and self._steps_learned is not None:
            rung = copy * self._plan.actors + self._index  # each actor has rungs high and low
            rate = exploration_rate(rung, self._plan.copies, self._steps_learned)
            self._exploring.rates[copy] = rate


def work(
    parent: Parent, profile: Profile, plan: Plan, index: int, seed: int, channel: StepChannel
) -> None:
    torch.set_num_threads(1)
    with Engine(profile, plan.copies_per_actor, seed) as engine:
        actor = Actor(engine, plan, index, seed, channel)
        paused, wait_s, report_at = True, 0.0, 0.0
        while True:
            for message in parent.receive(1 if paused else wait_s):
                match message:
                    case WeightBoard():
                        actor.board = message
                    case Pause(True):
                        paused = True
                        engine.pause()
                        parent.send(actor.report())
                    case Pause(False):
                        paused = False
                        engine.come_forward()
            if not paused:
                wait_s = 0 if actor.step() else _IDLE_S
                if time.monotonic() >= report_at:
                    report_at = time.monotonic() + _REPORT_INTERVAL_S
                    parent.send(actor.report())
