"""What a check measured, in words."""

import statistics

from app.check.evidence import Effect, Evidence, Game, Response
from app.check.memory import Memory
from app.check.player import speed_of
from app.check.words import actions_with, duration, gigabytes, listed, reward_name
from app.wording import counted, figure
from core.profile.model import Profile
from core.readings.number import NumberReading
from core.steps import Ending

_ENDINGS = {
    Ending.GAME_OVER: "by game over",
    Ending.CUT_SHORT: "cut short",
    Ending.TIME_LIMIT: "at the time limit",
}
_EFFECTS = {Effect.SEEN: "Working", Effect.NONE: "No effect", Effect.UNKNOWN: "Could not tell"}


def facts_of(profile: Profile, evidence: Evidence, memory: Memory) -> dict[str, str]:
    facts = _of_play(profile, evidence) if evidence.steps else {}
    if evidence.leaving:
        facts["Leaving a game"] = _EFFECTS[evidence.leaving]
    if evidence.speed_tried:
        real = evidence.real_speed
        found = "Could not tell" if real is None else f"About {real:.1f} times real time"
        facts["Speed"] = f"{found}; set to {speed_of(profile):g}"
    if evidence.remark:
        facts["Note"] = evidence.remark
    if not memory.refusal:
        facts["Memory for training"] = (
            f"About {gigabytes(memory.total_mb)}, of {gigabytes(memory.free_mb)} free"
        )
    return facts


def _of_play(profile: Profile, evidence: Evidence) -> dict[str, str]:
    endings = {words: len(evidence.ended(ending)) for ending, words in _ENDINGS.items()}
    fired = [
        f"{reward_name(profile, rule)} {counted(count, 'time')}"
        for rule, count in zip(profile.rewards, evidence.fired, strict=True)
    ]
    read = [
        f"“{name}” {1 - log.unsure_share:.0%} of the time"
        for name, log in evidence.readings.items()
        if isinstance(profile.readings[name], NumberReading) and log.looks
    ]
    facts = {
        "Played": f"{duration(evidence.seconds)} of game time, {counted(evidence.steps, 'step')}",
        "Games ended": ", ".join(f"{n:,} {how}" for how, n in endings.items() if n) or "None",
        "Random play": _scores(evidence.random_games),
        "No input": _scores(evidence.idle_games),
        "Rewards": ", ".join(fired),
        "Numbers read": ", ".join(read),
        **(_of_response(profile, evidence.response) if evidence.response else {}),
        "Step rate": _step_rate(profile, evidence),
    }
    return {name: words for name, words in facts.items() if words}


def _scores(games: list[Game]) -> str:
    scores = [g.score for g in games if g.is_whole and g.ending and g.score is not None]
    if scores:
        return f"Average score {figure(statistics.fmean(scores))} in {counted(len(scores), 'game')}"
    if seconds := sum(game.seconds for game in games):
        points = figure(sum(game.points for game in games))
        return f"Scored {points} in {duration(seconds)}, less than a whole game"
    return ""


def _of_response(profile: Profile, response: Response) -> dict[str, str]:
    groups = {words: actions_with(effect, profile, response) for effect, words in _EFFECTS.items()}
    steps = response.latency_steps
    latency = "Could not tell" if steps is None else f"At most {steps * profile.step_ms:,} ms"
    if steps == 1 and profile.turn_based:
        latency = "Within the turn"
    return {
        "Actions": ". ".join(f"{how}: {listed(names)}" for how, names in groups.items() if names),
        "Input latency": latency,
    }


def _step_rate(profile: Profile, evidence: Evidence) -> str:
    rate = f"{figure(evidence.looks / max(evidence.looking_s, 1e-9))} a second"
    if not profile.source.real_time:
        return f"{rate} for one copy"
    planned = figure(1000 / profile.step_ms * speed_of(profile))
    return f"{rate}, of {planned} planned; {evidence.late_looks / evidence.looks:.0%} late"
