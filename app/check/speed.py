"""How fast a sped-up program really runs, from how its picture moves when nobody plays."""

import itertools
import statistics

import numpy as np

from app.check.player import Player, speed_of
from capture.crops import Pixels
from core.engine import Engine

_FILM_S = 10
_FILM_STEPS = 60
_MOST_LENGTHENING = 4
_FAINT = 12  # of 255
_SPANS = 4, 8, 16  # in steps
_LONGEST_SPAN = 24
_FEWEST_WINDOWS = 10
_STILL_GROWING = 1.7
_FEWEST_TICKS = 8
_SLOW_TICK_STEPS = 2

Film = list[list[Pixels]]  # the views at each step of each game


def real_speed(player: Player, seed: int) -> float | None:
    """None if the picture shows too little of the game's pace."""
    profile = player.profile
    views = {name: view.changed(moving_only=False) for name, view in profile.views.items()}
    plain = profile.changed(views=views)
    player.open_afresh(seed, plain)
    steps = max(_FILM_S * 1000 // profile.step_ms, _FILM_STEPS)
    # A game that lags behind its speed shows less of itself in a step, so it is filmed for longer.
    fast = _film(player, round(steps * min(speed_of(profile), _MOST_LENGTHENING)), 0)
    with Engine(plain.changed(source=profile.source.changed(speed=1)), seed=seed) as engine:
        usual = _film(Player(engine, player.meter), steps, 0.5)
    pace = _relative_pace(fast, usual)
    # No game outruns its clock, so whatever is measured beyond that is chance.
    return None if pace is None else min(pace, 1) * speed_of(profile)


def _relative_pace(film: Film, usual: Film) -> float | None:
    """How many steps the usual game needs to move as far as this one does in a step."""
    tick, usual_tick = _tick_steps(film), _tick_steps(usual)
    # Ticks can be counted, whereas how much moves depends on what each game happens to show.
    if tick and usual_tick and usual_tick >= _SLOW_TICK_STEPS:
        return usual_tick / tick
    swept, usually = _swept(film), _swept(usual)
    spans = [span for span in _SPANS if span < min(len(swept), len(usually))]
    # Something that mostly blinks or turns on the spot soon stops touching new pixels.
    if len(spans) < 2 or usually[spans[-1]] <= _STILL_GROWING * usually[spans[0]]:
        return None
    steps = range(len(usually))
    return statistics.median(float(np.interp(swept[s], usually, steps)) / s for s in spans) or None


def _film(player: Player, wanted: int, share_done: float) -> Film:
    stream, step_ms = player.stream, player.profile.step_ms
    filmed, film = 0, Film()
    while filmed < wanted:
        player.meter.reach(share_done + filmed / wanted / 2)
        step = player.look(0)
        if step and step.first:
            film.append([])
        if stream.sight and stream.in_episode:
            pixels = np.concatenate([frame.ravel() for frame in stream.sight.frames.values()])
            steps = max(round(stream.sight.duration_ms / step_ms), 1)  # more than one when late
            film[-1] += [pixels] * steps
            filmed += steps
    return film


def _tick_steps(film: Film) -> float | None:
    """The usual number of steps from one change of the picture to the next, without pauses."""
    gaps: list[int] = []
    for game in film:
        changes = [not np.array_equal(*pair) for pair in itertools.pairwise(game)]
        gaps += np.diff(np.flatnonzero(changes)).tolist()
    if len(gaps) < _FEWEST_TICKS:
        return None
    longest = statistics.median(gaps) + 1
    return statistics.fmean(gap for gap in gaps if gap <= longest)


def _swept(film: Film) -> list[float]:
    """How many pixels change at some time within 0, 1, 2... steps."""
    lows = highs = [np.array(game) for game in film if game]
    swept = [0.0]
    for _ in range(_LONGEST_SPAN):
        lows = [np.minimum(low[:-1], low[1:]) for low in lows]
        highs = [np.maximum(high[:-1], high[1:]) for high in highs]
        if sum(map(len, lows)) < _FEWEST_WINDOWS:
            break
        ranges = np.concatenate(highs) - np.concatenate(lows)
        counts = np.count_nonzero(ranges > _FAINT, axis=1)
        # Capped, so that one change of scene does not pass for speed.
        usual = np.minimum(counts, 3 * np.median(counts[counts > 0])) if counts.any() else counts
        swept.append(max(float(usual.mean()), swept[-1]))
    return swept
