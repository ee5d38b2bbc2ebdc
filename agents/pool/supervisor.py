"""Owns a training's processes, writes its run folder, and takes pause, save and stop."""

import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from multiprocessing.connection import wait

from agents.exploration import telling_exploration
from agents.plan import give_way, kept_to, make_plan
from agents.pool.exams import Exams
from agents.pool.messages import Examination, LearnerReady, Learning, Pause, Save, Saved
from agents.pool.tally import Tally
from agents.pool.transport import StepChannel
from capture.errors import Problem, StopKeyPressed
from capture.guard import Guard
from core.run.folder import Run
from core.run.metrics import ACTIVE, Metrics, ProgressRow, Request, State, Status
from core.shared import SharedBlock
from core.steps import row_type
from core.worker import Worker

_TICK_S = 0.1
_PROGRESS_INTERVAL_S = 1
_LAST_EXAM_PATIENCE_S = 90
_CHECKPOINT_INTERVAL_S = 30
# A longer gap between ticks means that the machine slept.
_LONGEST_TICK_S = 5


class Supervisor:
    def __init__(self, run: Run, on_status: Callable[[Status], None] = lambda _: None) -> None:
        self._run, self._on_status = run, on_status
        self._profile, self._settings = run.profile(), run.settings()
        self._actors: list[Worker] = []
        self._learner_ready = self._paused = self.stop_wanted = self._is_examined = False
        self._guard: Guard | None = None
        self._saves_due = 0
        self._due_at: dict[str, float] = {}

    def stop(self) -> None:
        """Safe to call from a signal handler."""
        self.stop_wanted = True

    def train(self) -> Status:
        """Runs until the budget is spent or a stop is asked for. Raises any Problem on the way."""
        with self._run.owned(), Metrics(self._run) as self._metrics:
            self._status = self._metrics.stored_status()
            if rescored_steps := self._settings.rescored_steps:
                self._status.rewards_from_steps = rescored_steps + 1
                self._status.scores_from_steps = 0 if self._profile.score else rescored_steps + 1
            self._run.remember()
            self._tally = Tally(self._profile, self._status, self._metrics)
            self._metrics.take_requests()  # meant for an earlier supervisor
            self._publish("starting")
            try:
                with ExitStack() as self._cleanup:
                    self._start()
                    self._cleanup.callback(self._wind_down)
                    ending = self._supervise()
            except StopKeyPressed as stop:
                self._publish("stopped", str(stop))
            except Problem as problem:
                self._publish("failed", str(problem))
                raise
            else:
                self._publish(ending)
        return self._status

    def _start(self) -> None:
        profile, status = self._profile, self._status
        plan = self._plan = make_plan(profile, self._settings.actors, self._settings.machine_share)
        self._cleanup.enter_context(kept_to(plan.cores))
        if not profile.source.real_time:  # the game can wait, and the user's windows should not
            give_way(10)
        if profile.source.on_desktop:  # the actor's own guard is deaf while it loads or rests
            self._guard = Guard()
            self._cleanup.callback(self._guard.close)
        status.warm_up_steps = plan.warm_up_steps
        status.telling_exploration = telling_exploration(profile.training, plan.copies)
        status.replay_mb = plan.replay_mb
        self._metrics.keep_actors(plan.actors)
        self._take_stock()
        channels = [StepChannel(row_type(profile), plan.channel_steps) for _ in range(plan.actors)]
        self._shared: list[SharedBlock] = [channel.block for channel in channels]
        self._cleanup.callback(self._free_shared_memory)  # last, when no worker can still open it
        # A resumed run must not replay the games that it began with.
        seed = hash((self._settings.seed, status.steps)) % 2**32
        self._learner = self._hire(
            "learner", "agents.pool.learner:work", self._run, profile, plan, seed, channels
        )
        for index, channel in enumerate(channels):
            arguments = self._run, profile, plan, index, seed + 1 + index, channel
            self._actors.append(self._hire("actor", "agents.pool.actor:work", *arguments))

    def _take_stock(self) -> None:
        self._tally = Tally(self._profile, self._status, self._metrics)
        self._exams = Exams(self._run, self._metrics, self._status, self._plan)

    def _free_shared_memory(self) -> None:
        for block in self._shared:
            block.destroy()

    def _hire(self, name: str, function: str, *arguments: object) -> Worker:
        worker = Worker(name, function, *arguments)
        self._cleanup.callback(worker.join)
        return worker

    def _supervise(self) -> State:
        last_tick = time.monotonic()
        while not self.stop_wanted:
            (self._guard.wait if self._guard else time.sleep)(_TICK_S)
            now = time.monotonic()
            if self._status.state in ACTIVE:
                self._status.active_seconds += min(now - last_tick, _LONGEST_TICK_S)
                self._do_chores()
            last_tick = now
            self._hear_learner()
            self._hear_actors()
            for request in self._metrics.take_requests():
                self._obey(request)
            if self._learner_ready and self._budget_is_spent():
                self._examine_at_last()
                return "finished"
            self._publish(*self._state())
        return "stopped"

    def _examine_at_last(self) -> None:
        """Not in real time, where it would go on playing for minutes after the time is up."""
        if self._profile.source.real_time or not self._status.updates or self._paused:
            return
        self._learner.send(Pause(True))
        self._await_saves()
        self._save(checkpoint=True, examine="last")
        give_up_s = time.monotonic() + _LAST_EXAM_PATIENCE_S
        while self._exams.is_open and not self.stop_wanted and time.monotonic() < give_up_s:
            self._publish("evaluating")
            time.sleep(_TICK_S)
            self._hear_learner()
            self._hear_actors()
            self.stop_wanted |= "stop" in self._metrics.take_requests()
        self._is_examined = not self._exams.is_open

    def _do_chores(self) -> None:
        if self._is_due("progress", _PROGRESS_INTERVAL_S):
            self._tally.mark_progress()
        if self._is_due("checkpoint", _CHECKPOINT_INTERVAL_S):
            self._save(checkpoint=True)
        if self._exams.is_due:
            self._save(checkpoint=False, examine="meanwhile")

    def _is_due(self, chore: str, interval_s: float) -> bool:
        now = self._status.active_seconds
        if now < self._due_at.setdefault(chore, now + interval_s):
            return False
        self._due_at[chore] = now + interval_s
        return True

    def _budget_is_spent(self) -> bool:
        seconds, steps = self._settings.until_seconds, self._settings.until_steps
        out_of_time = seconds is not None and self._status.active_seconds >= seconds
        return out_of_time or (steps is not None and self._status.steps >= steps)

    def _state(self) -> tuple[State, str]:
        if not self._learner_ready:
            return "starting", ""
        if self._paused:
            return "paused", ""
        if reason := self._tally.waiting_for:
            return "waiting", reason
        if self._status.studied_share < 1:
            return "studying", ""
        return "learning" if self._status.updates else "collecting", ""

    def _obey(self, request: Request) -> None:
        if request == "stop":
            self.stop()
        elif request == "save":
            self._save(checkpoint=True)
        else:
            self._paused = request == "pause"
            self._tell_pause()
            if self._paused:
                self._save(checkpoint=True)

    def _tell_pause(self) -> None:
        if self._learner_ready:
            for worker in *self._actors, self._learner:
                worker.send(Pause(self._paused))

    def _save(self, *, checkpoint: bool, examine: Examination = "", is_final: bool = False) -> None:
        if not self._learner_ready:
            return
        run, record = self._run, self._tally.record
        agents = [run.latest_agent] if checkpoint else []
        # A run's last agent may have no evaluation. Its last training games then speak for it.
        if self._exams.accepts(record) if is_final else not self._exams.has_best:
            agents.append(run.best_agent)
        if examine:
            self._exams.open()
            agents.append(run.examined_agent)
        self._saves_due += 1
        self._learner.send(Save(agents, record, checkpoint, examine))

    def _hear_learner(self) -> None:
        try:
            messages = list(self._learner.receive())
        except Problem:
            self._learner_ready = False  # so nothing more is asked of it
            raise
        for message in messages:
            match message:
                case LearnerReady():
                    self._begin(message)
                case Learning():
                    self._tally.note_learning(message)
                case Saved():
                    self._tally.note_learning(message.learning)
                    self._saves_due -= 1
                    if message.order.checkpoint:
                        self._tally.note_checkpoint()
                    if kind := message.order.examine:
                        order = self._exams.order(message.learning.steps, is_last=kind == "last")
                        for actor in self._actors:
                            actor.send(order)

    def _hear_actors(self) -> None:
        for index, actor in enumerate(self._actors):
            for acting in actor.receive():
                self._tally.note_acting(index, acting)
                for order, score in acting.examined:
                    if evaluation := self._exams.note(order, score, self._tally.record.picture):
                        self._tally.rows.append(evaluation)

    def _begin(self, ready: LearnerReady) -> None:
        self._shared.append(ready.board)
        if ready.learning.steps < self._status.steps:  # the last supervisor was killed
            self._metrics.rewind(ready.learning.steps)
            for stages in self._run.clips, self._run.earlier_agents:
                stages.rewind(ready.learning.steps)
            last = self._metrics.rows(ProgressRow, skip=self._metrics.count(ProgressRow) - 1)
            self._status.active_seconds = sum(row.active_seconds for row in last)
            self._status.steps = ready.learning.steps
            self._take_stock()
        self._tally.note_learning(ready.learning)
        for actor in self._actors:
            actor.send(ready.board)
        self._learner_ready = True
        self._tell_pause()

    def _wind_down(self) -> None:
        """Hands off the game first; then whatever was learned is saved, if the learner lives."""
        with suppress(Problem):
            self._hear_actors()
        for actor in self._actors:
            actor.dismiss()
        self._publish("saving")
        if self._learner_ready:
            self._learner.send(Pause(True))
            if not self._is_examined:
                self._save(checkpoint=True, is_final=True)
            self._await_saves()

    def _await_saves(self) -> None:
        while self._saves_due:
            wait([self._learner.pipe])
            self._hear_learner()

    def _publish(self, state: State, message: str = "") -> None:
        self._status.state, self._status.message = state, message
        self._metrics.record(self._status, self._tally.take_rows())
        self._on_status(self._status)
