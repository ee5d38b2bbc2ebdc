"""Turns the workers' reports into a run's status and the rows of its metrics."""

import statistics
from collections import deque

from agents.agent_file import Record
from agents.pool.messages import Acting, Learning
from core.run.metrics import RECENT_GAMES, ActorRow, EpisodeRow, ProgressRow, Status

_RATE_WINDOW_S = 15
_CLOSE_TO_BEST = 0.08


class Tally:
    def __init__(self, status: Status, earlier_episodes: list[EpisodeRow]) -> None:
        self.status = status
        self._rows: list[EpisodeRow | ProgressRow | ActorRow] = []
        self._acting: dict[int, Acting] = {}
        self._recent_scores: deque[float] = deque(maxlen=RECENT_GAMES)
        self._random_scores: list[float] = []
        self._learning: list[tuple[float, float]] = []
        self._pace: deque[tuple[float, int]] = deque()
        status.episodes, status.best_score = 0, None
        for episode in earlier_episodes:
            self._count(episode)

    @property
    def record(self) -> Record:
        return Record(score=self.status.recent_score, games=len(self._recent_scores))

    @property
    def is_at_its_best(self) -> bool:
        """A record is partly luck, so a newer agent that comes close is likely the better one."""
        recent, best = self.status.recent_score, self.status.best_score
        return recent is None or best is None or recent >= best - _CLOSE_TO_BEST * abs(best)

    @property
    def waiting_for(self) -> str:
        """Why no actor can play, or nothing if one can."""
        reasons = [acting.away for acting in self._acting.values()]
        if not reasons:
            return "The game is starting."
        return reasons[0] if all(reasons) else ""

    def note_learning(self, learning: Learning) -> None:
        status = self.status
        status.device, status.steps = learning.device, learning.steps
        status.updates, status.replay_steps = learning.updates, learning.replay_steps
        if learning.loss is not None and learning.value is not None:
            self._learning.append((learning.loss, learning.value))

    def note_checkpoint(self) -> None:
        status = self.status
        status.saves += 1
        status.saved_steps, status.saved_seconds = status.steps, status.active_seconds

    def note_acting(self, actor: int, acting: Acting) -> None:
        before = self._acting.get(actor)
        self._acting[actor] = acting
        self.status.remark = acting.remark or self.status.remark
        self.status.late_steps += acting.late_steps - (before.late_steps if before else 0)
        self.status.unsure_steps += acting.unsure_steps - (before.unsure_steps if before else 0)
        self._rows.append(ActorRow(actor, acting.picture, acting.action, acting.score, acting.away))
        for episode, exploration in acting.episodes:
            row = EpisodeRow(
                *(self.status.steps, episode.score, episode.reward, episode.steps),
                *(episode.ending.name.lower(), exploration),
            )
            self._rows.append(row)
            self._count(row)

    def mark_progress(self) -> None:
        status = self.status
        self._pace.append((status.active_seconds, status.steps))
        while len(self._pace) > 2 and self._pace[0][0] < status.active_seconds - _RATE_WINDOW_S:
            self._pace.popleft()
        then, steps_then = self._pace[0]
        if status.active_seconds <= then:
            return
        status.steps_per_second = (status.steps - steps_then) / (status.active_seconds - then)
        loss = value = None
        if self._learning:
            loss, value = map(statistics.fmean, zip(*self._learning, strict=True))
            self._learning.clear()
        exploration = statistics.fmean(acting.exploration for acting in self._acting.values())
        self._rows.append(
            ProgressRow(
                *(status.steps, status.active_seconds, status.steps_per_second),
                *(loss, value, exploration),
            )
        )

    def take_rows(self) -> list[EpisodeRow | ProgressRow | ActorRow]:
        rows, self._rows = self._rows, []
        return rows

    def _count(self, episode: EpisodeRow) -> None:
        self.status.episodes += 1
        if episode.score is None:
            return
        if episode.exploration == 1:
            self._random_scores.append(episode.score)
            self.status.random_score = statistics.fmean(self._random_scores)
        elif episode.exploration <= self.status.telling_exploration:
            self._recent_scores.append(episode.score)
            recent = self.status.recent_score = statistics.fmean(self._recent_scores)
            if len(self._recent_scores) == RECENT_GAMES:
                best = self.status.best_score
                self.status.best_score = recent if best is None else max(best, recent)
