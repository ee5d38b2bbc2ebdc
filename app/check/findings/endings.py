"""How games end, and how they begin."""

from collections.abc import Iterator

from app.check.evidence import Evidence, Game
from app.check.findings.views import nothing_moves
from app.check.report import Finding, Level, box_of
from app.check.words import duration
from app.setup.checklist import Topic
from app.wording import counted
from core.profile.model import Profile
from core.steps import Ending

_AT_ONCE_S = 0.5
_MOST = 0.8
_CHOSEN_TIME_LIMIT_S = 120  # a longer one is only a safety net
_ALIKE_GAMES, _ALIKE_STEPS = 10, 100


def findings(profile: Profile, evidence: Evidence) -> Iterator[Finding]:
    box = box_of(profile, profile.game_over)
    if _ends_at_once(profile, evidence):
        yield Finding(
            "game_over_at_once",
            Level.PROBLEM,
            "Games were over as soon as they began.",
            "Play, and watch the meter of Game over: it must stay off until you lose. Move its "
            "box or threshold, or make it wait for longer before it counts.",
            Topic.GAME_OVER,
            box,
        )
        return
    if not evidence.ended(Ending.GAME_OVER) and not evidence.halt:
        yield _never_over(profile, evidence, box)
    likeness = evidence.likeness
    is_proven = likeness.same_games >= _ALIKE_GAMES or likeness.same_steps >= _ALIKE_STEPS
    if is_proven and not likeness.differed and not nothing_moves(evidence):
        yield Finding(
            "games_alike",
            Level.ADVICE,
            "Every game starts alike: the same moves gave the very same pictures.",
            "The agent may learn one game by heart. If the game has a setting for random levels "
            "or starts, turn it on, and see that a restart does not load a saved game.",
            Topic.RESTART,
        )


def _ends_at_once(profile: Profile, evidence: Evidence) -> bool:
    soon_s = _AT_ONCE_S + (profile.game_over.for_ms / 1000 if profile.game_over else 0)
    games = [game for game in evidence.random_games if game.is_whole and game.ending]
    brief = [game for game in games if game.over_at_s is not None and game.over_at_s <= soon_s]
    return len(brief) >= max(_MOST * len(games), 2)


def _never_over(profile: Profile, evidence: Evidence, box: str | None) -> Finding:
    headline = f"No game over came in {duration(evidence.seconds)} of play."
    fix = (
        "Lose a game yourself, and see that Game over lights up. If not, set it up again."
        if profile.game_over
        else "Lose a game, and draw a box on what shows that it is over."
    )
    level = Level.ADVICE
    if others := [game for game in evidence.ended() if _ends_in_good_time(game)]:
        headline += f" {counted(len(others), 'game')} ended in another way."
        fix += " If this game cannot be lost, all is well."
    elif profile.game_over and _scores_to_the_last(max(evidence.games, key=lambda g: g.seconds)):
        headline += " The score was still rising, so the game may just be long."
    else:
        level = Level.PROBLEM
        if evidence.stood_still:
            headline += " The picture stopped moving, so the game may be over, paused or stuck."
    return Finding("game_over_never", level, headline, fix, Topic.GAME_OVER, box)


def _ends_in_good_time(game: Game) -> bool:
    is_chosen = game.ending is Ending.CUT_SHORT or game.seconds <= _CHOSEN_TIME_LIMIT_S + 1
    return is_chosen or _scores_to_the_last(game)


def _scores_to_the_last(game: Game) -> bool:
    """A game that is over unnoticed scores no more."""
    return bool(game.scored_at_s) and game.scored_at_s[-1] > game.seconds * _MOST
