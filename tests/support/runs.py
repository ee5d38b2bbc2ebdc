"""Runs with made-up figures, for what a real training would take too long to show."""

from core.profile.storage import load_profile
from core.run.folder import Run, RunSettings
from core.run.metrics import EpisodeRow, Metrics, ProgressRow, Status


def made_up_run(games, *, name=None, profile=None, value=1.0, folder=None, **status):
    """Each game has a score, a reward and an exploration rate, and takes 100 steps and a second."""
    run = Run.create(profile or load_profile("bounce"), RunSettings(name=name), folder)
    rows = []
    for number, (score, reward, rate) in enumerate(games, start=1):
        rows.append(EpisodeRow(100 * number, score, reward, 100, "game_over", rate))
        rows.append(ProgressRow(100 * number, number, 100, 0.1, value, 0.05))
    steps, seconds = 100 * len(games), len(games)
    usual = {"state": "stopped", "steps": steps, "active_seconds": seconds, "updates": 1}
    usual |= {"rewarded_steps": steps, "rewarded_seconds": seconds, "actor_rates": [100]}
    with Metrics(run) as metrics:
        metrics.record(Status(**usual | {"actor_troubles": [""]} | status), rows)
    return run
