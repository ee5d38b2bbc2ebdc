"""Whatever stopped the check from playing on."""

from collections.abc import Iterator

from app.check.evidence import Evidence
from app.check.player import Cause, Stage
from app.check.report import Finding, Level
from app.setup.checklist import Topic
from core.profile.model import Profile

_MANY_INTERRUPTIONS = 5
_ALWAYS = 0.9


def findings(profile: Profile, evidence: Evidence) -> Iterator[Finding]:
    if not (halt := evidence.halt):
        if evidence.interruptions >= _MANY_INTERRUPTIONS:
            yield _away("The game was out of reach again and again.", evidence.away, Level.ADVICE)
    elif halt.cause is Cause.AWAY:
        yield _away("The game stayed out of reach, so the check stopped.", halt.words)
    elif halt.cause is Cause.PROMPT:
        yield Finding(
            "prompt_stays",
            Level.PROBLEM,
            "A prompt was still showing after its steps were tried.",
            "Record the keys that clear it again, and see that its condition is false in play.",
            Topic.PROMPTS,
        )
    elif halt.cause is Cause.MACRO:
        yield _macro_failure(profile, evidence, halt.stage)
    elif _was_relaunching(profile, halt.stage):
        yield relaunch_failure(halt.words)
    else:
        yield Finding(
            "game_fails",
            Level.PROBLEM,
            f"The game could not be played. {halt.words}",
            "See that the game opens and stays open, and that no action or macro quits it.",
            Topic.GAME,
        )


def relaunch_failure(reason: str) -> Finding:
    return Finding(
        "relaunch_fails",
        Level.PROBLEM,
        f"The game could not be opened afresh. {reason}",
        "Record keys that begin a new game instead, or launch the game as a program "
        "that can be opened again and again.",
        Topic.RESTART,
    )


def _away(headline: str, reason: str, level: Level = Level.PROBLEM) -> Finding:
    fix = "Keep the game in full view, and leave the keyboard and mouse alone while it is played."
    return Finding("game_away", level, f"{headline} {reason}", fix, Topic.GAME)


def _was_relaunching(profile: Profile, stage: Stage) -> bool:
    if stage is Stage.RESTARTING:
        return profile.restart.relaunches
    leaves_so = profile.leave.relaunches or not (profile.leave.steps or profile.source.on_desktop)
    return stage is Stage.LEAVING and leaves_so


def _macro_failure(profile: Profile, evidence: Evidence, stage: Stage) -> Finding:
    if _was_relaunching(profile, stage):
        return relaunch_failure("It opened, but no new game began.")
    if stage is Stage.LEAVING and profile.leave.steps:
        return Finding(
            "leave_fails",
            Level.PROBLEM,
            "Leaving in the middle of a game did not begin a new one.",
            "Record the steps for leaving again, with any question that the game asks.",
            Topic.RESTART,
        )
    if stage is not Stage.STARTING:
        return Finding(
            "restart_fails",
            Level.PROBLEM,
            "No new game began after a game had ended.",
            "Record how a new game starts, from the game-over screen until you are playing. "
            "If the game ignores keys at first, put a wait before them.",
            Topic.RESTART,
        )
    always_over = evidence.sights_over > _ALWAYS * evidence.sights
    if always_over and any(seen.has_changed for seen in evidence.views_ever.values()):
        return Finding(
            "game_over_at_once",
            Level.PROBLEM,
            "Game over was true the whole time, so no game could begin.",
            "Play, and watch its meter: it must be off while you play. If it is, "
            "the game never left its first screen, so record its first start again.",
            Topic.GAME_OVER,
        )
    return Finding(
        "start_fails",
        Level.PROBLEM,
        "The first game never began.",
        "Record how a game starts from its first screen. If the game does start, "
        "see that Game over is false while you play, and that Playing is true.",
        Topic.RESTART,
    )
