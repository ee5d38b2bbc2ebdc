"""What the agent sees."""

import itertools
from collections.abc import Iterator

import numpy as np

from app.check.evidence import Evidence
from app.check.report import Finding, Level
from app.setup.checklist import Topic
from capture.crops import Pixels
from core.profile.model import Profile

_FLAT = 2  # of 255
_DIFFERENT = 12
_FEWEST_STEPS = 30
_FEWEST_FRAMES = 5
_WHOLESALE = 0.5  # of the pixels


def findings(profile: Profile, evidence: Evidence) -> Iterator[Finding]:
    for name, view in profile.views.items():
        if not view.moving_only and _is_blank(evidence, name):
            yield Finding(
                "blank_view",
                Level.PROBLEM,
                f"The view “{name}” is blank: it only ever showed one colour.",
                "Move its box over the action. If the whole picture is black, "
                "run the game in a window instead of full screen.",
                Topic.VIEW,
                view.box,
            )
        elif _is_frozen(evidence, name):
            yield Finding(
                "frozen_view",
                Level.PROBLEM if nothing_moves(evidence) else Level.ADVICE,
                f"Nothing moved in the view “{name}”.",
                "Move its box over the action. If it is there already, see that the game is not "
                "paused or waiting on a menu, and that Game over is not the wrong way round.",
                Topic.VIEW,
                view.box,
            )
        elif not (view.moving_only or view.tiles) and _changes_background(evidence, name):
            yield Finding(
                "background_changes",
                Level.ADVICE,
                f"The background of “{name}” differs from game to game.",
                "If it is only decoration, turn on Hide background, "
                "so that the agent need not learn each one.",
                Topic.VIEW,
                view.box,
            )


def nothing_moves(evidence: Evidence) -> bool:
    views = evidence.views_in_play
    return bool(views) and all(_is_frozen(evidence, name) for name in views)


def _is_blank(evidence: Evidence, name: str) -> bool:
    played = evidence.steps >= _FEWEST_STEPS
    if not (seen := (evidence.views_in_play if played else evidence.views_ever).get(name)):
        return False
    return bool((seen.high.max(axis=(1, 2)) - seen.low.min(axis=(1, 2))).max() <= _FLAT)


def _is_frozen(evidence: Evidence, name: str) -> bool:
    # Games that end at once have had no time to move.
    long_enough = any(len(game.opening) >= _FEWEST_FRAMES for game in evidence.games)
    played = long_enough and evidence.steps >= _FEWEST_STEPS
    return played and not evidence.views_in_play[name].has_changed


def _changes_background(evidence: Evidence, name: str) -> bool:
    openings = [
        np.array([frames[name] for frames in game.opening])
        for game in evidence.games
        if game.is_whole and len(game.opening) >= _FEWEST_FRAMES
    ]
    return any(_share_replaced(*pair) > _WHOLESALE for pair in itertools.pairwise(openings))


def _share_replaced(opening: Pixels, other: Pixels) -> float:
    """Of the pixels that stand still in both games: scenery that scrolls is no background."""
    steady = (np.ptp(opening, axis=0) <= _DIFFERENT) & (np.ptp(other, axis=0) <= _DIFFERENT)
    replaced = np.abs(opening[0].astype(int) - other[0]) > _DIFFERENT
    return float((steady & replaced).any(axis=0).mean())
