"""Owns the games of the Play tab: a performance, an evaluation or a report."""

import time
from collections.abc import Generator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

from app.live.messages import Halted, Hold, PictureSlot, Rest
from app.play.messages import (
    Begin,
    Done,
    Evaluate,
    HoldReel,
    Mode,
    Note,
    Obeyed,
    OneStep,
    Remote,
    SaveReel,
    TakeOver,
    Working,
    WriteReport,
)
from app.play.performance import Performance
from app.play.reel import Reel
from app.policies import policy_of
from app.wording import counted, figure
from capture.errors import BadInput, GameAway, Problem
from core.engine import Engine
from core.evaluation import Summary, evaluation_engine, margin_of, play_steps
from core.steps import Episode
from core.worker import Parent

Job = Generator[None, None, None]
Progress = Generator[tuple[float, Engine], None, None]

_IDLE_S = 0.1
_PROGRESS_INTERVAL_S = 0.2


class Theatre:
    def __init__(self, parent: Parent, pictures: PictureSlot) -> None:
        self._parent, self._pictures = parent, pictures
        self._job: Job | None = None
        self._performance: Performance | None = None  # kept after its end, for its reel
        self._remote, self._reel = Remote(), Reel(1)
        self._saver = ThreadPoolExecutor(1)
        self._savings: dict[Future[None], Path] = {}

    def run(self) -> None:
        try:
            while True:
                try:
                    for message in self._parent.receive(0 if self._job else _IDLE_S):
                        self._obey(message)
                    if self._job and next(self._job, "over"):
                        self._job = None
                except Problem as problem:
                    self._job = None
                    self._parent.send(Halted(str(problem)))
                self._tell_of_savings()
        finally:
            if self._job:
                self._job.close()
            self._saver.shutdown()

    def _obey(self, message: object) -> None:
        performance = self._performance
        match message:
            case Begin():
                self._start(self._perform(message))
            case Evaluate():
                self._start(self._evaluate(message))
            case WriteReport():
                self._start(self._report(message))
            case Rest():
                self._start(None)
            case Remote():
                self._remote = message
                if performance and self._job:
                    performance.steer(message)
            case Hold(controls) if performance and self._job:
                performance.presses.append(controls)
            case TakeOver(taken) if performance and self._job:
                performance.take_over(taken)
            case OneStep() if performance:
                performance.steps_allowed += 1
            case HoldReel():
                self._reel = performance.reel.copy() if performance else Reel(1)
            case SaveReel(path):
                self._savings[self._saver.submit(self._reel.save, path)] = path

    def _start(self, job: Job | None) -> None:
        old, self._job = self._job, job
        self._parent.send(Obeyed())
        if old:
            old.close()

    def _perform(self, order: Begin) -> Job:
        self._performance = None
        with Engine(order.profile, 2 if order.mode is Mode.VERSUS else 1) as engine:
            engine.come_forward()  # first, so that the stop key works while torch loads
            agent = policy_of(order.agent, order.profile) if order.agent else None
            performance = Performance(order, engine, agent, self._pictures, self._parent.send)
            self._performance = performance
            performance.remote = self._remote
            yield from performance.play()

    def _evaluate(self, order: Evaluate) -> Job:
        episodes: list[Episode] = []

        def progress() -> Progress:
            with evaluation_engine(order.profile, order.games, None) as engine:
                engine.come_forward()
                for steps in play_steps(engine, policy_of(order.agent, order.profile), order.games):
                    episodes.extend(step.episode for step in steps if step.episode)
                    yield len(episodes) / order.games, engine

        yield from self._showing(progress())
        scores = (summary := Summary.of(episodes)).scores
        self._parent.send(
            Done(
                f"Mean score {figure(summary.mean)} ± {figure(margin_of(scores))} over "
                f"{counted(len(scores), 'game')}, from {figure(min(scores))} to "
                f"{figure(max(scores))}."
            )
        )

    def _report(self, order: WriteReport) -> Job:
        from app.report.making import make_report

        yield from self._showing(
            make_report(order.agent, order.profile, order.games, None, order.path, order.own_games)
        )
        self._parent.send(Done(f"The report is in {order.path}"))

    def _showing(self, progress: Progress) -> Job:
        self._performance, due_s = None, 0.0
        with closing(progress):
            for share, engine in progress:
                if time.monotonic() >= due_s:
                    due_s = time.monotonic() + _PROGRESS_INTERVAL_S
                    shown = next((s for s in engine.streams if s.in_episode), engine.streams[0])
                    with suppress(GameAway):
                        self._pictures.put(shown.source.glimpse())
                    self._parent.send(Working(share, shown.health.away))
                yield

    def _tell_of_savings(self) -> None:
        for saving in [saving for saving in self._savings if saving.done()]:
            path, error = self._savings.pop(saving), saving.exception()
            reason = error if isinstance(error, BadInput) else f"{path} was not saved: {error}"
            self._parent.send(Note(str(reason) if error else f"The clip is in {path}"))


def work(parent: Parent, pictures: PictureSlot) -> None:
    Theatre(parent, pictures).run()
