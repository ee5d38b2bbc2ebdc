"""Writes down what happens while a check plays."""

import time
from collections.abc import Mapping

from app.check.evidence import Evidence, Game, Range
from app.check.player import Player, Stage
from capture.crops import Pixels
from core.rules.conditions import shows
from core.rules.referee import Verdict
from core.senses import Sight
from core.steps import Step

_OPENING_STEPS = 15
_MOST_OPENINGS = 20


class Witness:
    def __init__(self, player: Player, evidence: Evidence) -> None:
        self._player, self._evidence = player, evidence
        self.game: Game | None = None
        self._games = evidence.random_games
        self._fired: set[int] = set()

    def turn_to(self, games: list[Game]) -> None:
        """From now on, games go into this list, beginning with the rest of the one in progress."""
        if self.game:
            is_untouched = not self.game.seconds
            if is_untouched:
                self._games.pop()
            self.game = Game(is_whole=is_untouched and self.game.is_whole, score=self.game.score)
            games.append(self.game)
        self._games = games

    def leave(self) -> None:
        self.game = None
        self._player.leave()

    def look(self, move: int) -> Step | None:
        evidence, stream, stage = self._evidence, self._player.stream, self._player.stage
        began = time.perf_counter()
        step = self._player.look(move)
        sight, verdict = stream.sight, stream.verdict
        if not sight or not verdict:
            evidence.interruptions += self.game is not None
            evidence.away, self.game = stream.health.away, None
            return None
        _widen(evidence.views_ever, sight.frames)
        evidence.sights += 1
        if ending := self._player.profile.game_over:
            evidence.sights_over += bool(verdict.game_over or shows(ending, verdict.moment))
        if step and step.first:
            evidence.restarts += stage is Stage.RESTARTING
            self._fired.clear()
            self.game = Game(is_whole=stage is not Stage.PLAYING, score=stream.score)
            self._games.append(self.game)
        elif self.game:
            evidence.looking_s += time.perf_counter() - began
            self._note_look(self.game, sight, verdict)
        if step and self.game:
            self._note_step(self.game, step)
        return step

    def _note_look(self, game: Game, sight: Sight, verdict: Verdict) -> None:
        evidence, seconds = self._evidence, sight.duration_ms / 1000
        evidence.looks += 1
        evidence.late_looks += sight.late
        game.seconds += seconds
        self._fired.update(rule for rule, reward in enumerate(verdict.rewards) if reward)
        if verdict.game_over and game.over_at_s is None:
            game.over_at_s = game.seconds
        if verdict.playing and not verdict.prompt and game.over_at_s is None:
            for name, log in evidence.readings.items():
                log.add(sight.readings[name], sight.crops.get(name), seconds)

    def _note_step(self, game: Game, step: Step) -> None:
        evidence, score = self._evidence, self._player.stream.score
        evidence.steps += not step.first
        for rule in self._fired:
            evidence.fired[rule] += 1
        self._fired.clear()
        if score is not None and game.score is not None and score > game.score:
            game.points += score - game.score
            game.scored_at_s.append(game.seconds)
        game.score, game.ending = score, step.ending
        game.reward += step.total_reward
        if step.ending:
            self.game = None
            for log in evidence.readings.values():
                log.unsure_for_s = 0
            return
        _widen(evidence.views_in_play, step.frames)
        for number, lane in enumerate(step.lanes if step.further_lanes else ()):
            evidence.lanes[number].prizes += lane.reward > 0
            _widen(evidence.lanes[number].views, lane.frames)
        if len(game.opening) < _OPENING_STEPS and len(self._games) <= _MOST_OPENINGS:
            game.opening.append(dict(step.frames))


def _widen(ranges: dict[str, Range], frames: Mapping[str, Pixels]) -> None:
    for name, frame in frames.items():
        if name in ranges:
            ranges[name].add(frame)
        else:
            ranges[name] = Range(frame)
