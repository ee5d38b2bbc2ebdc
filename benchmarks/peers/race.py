"""The rules of a race to a score, the same for both sides. Standard library only."""

import statistics
import sys
from collections.abc import Callable, Iterator

_FIRST_LOOK_S, _LOOK_GROWTH = 10, 1.2
_GLANCE_GAMES, _GAMES = 5, 20
_PROMISING = 0.6  # of the goal


def looks(limit: float, first: float = _FIRST_LOOK_S) -> Iterator[float]:
    """When the clock is stopped, and the agent is judged."""
    while first < limit:
        yield first
        first *= _LOOK_GROWTH
    yield limit


def judged(play: Callable[[int], list[float]], goal: float, when: str) -> float:
    """The mean of 20 games, or of the first 5 if those are hopeless."""
    scores = play(_GLANCE_GAMES)
    if statistics.fmean(scores) >= min(_PROMISING * goal, goal):
        scores += play(_GAMES - _GLANCE_GAMES)
    mean = statistics.fmean(scores)
    print(f"    {when}: {mean:.1f} in {len(scores)} games", file=sys.stderr, flush=True)
    return mean
