"""Plays the games for a report, and writes it."""

import tempfile
from collections.abc import Generator
from contextlib import closing
from pathlib import Path

from agents.agent_file import Agent
from app.policies import policy_of
from app.report.observer import Observed, Observer
from app.report.page import page
from capture.errors import BadInput
from core.engine import Engine
from core.evaluation import evaluation_engine, play_steps
from core.files import check_writable, save_bytes
from core.policy import Policy, RandomPlay
from core.profile.model import Profile
from core.recordings import own_scores, recordings_in


def make_report(
    agent: Agent, profile: Profile, games: int, seed: int | None, path: Path, own_games: Path
) -> Generator[tuple[float, Engine], None, None]:
    """After each step it gives the share done, and the games."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise BadInput(f"{path}: a report's name must end in .html.")
    check_writable(path)
    run = agent.run
    likely = recordings_in(own_games, skip_damaged=True)
    recorded = recordings_in(*run.recordings_folders() if run else (), skip_damaged=True)
    recorded += [game for game in likely if game.profile.name == profile.name]
    own = own_scores({game.path.name: game for game in recorded}.values())
    policies: list[Policy] = [policy_of(agent, profile), RandomPlay(len(profile.moves), seed)]
    with tempfile.TemporaryDirectory() as scratch:
        seen: list[Observed] = []
        for policy, films in zip(policies, (Path(scratch), None), strict=True):
            with (
                evaluation_engine(profile, games, seed) as engine,
                closing(Observer(engine, films)) as observer,
            ):
                for steps in play_steps(engine, policy, games):
                    observer.note(steps)
                    yield (len(seen) + len(observer.observed.episodes) / games) / 2, engine
            seen.append(observer.observed)
        name = run.name() if run else agent.path.stem
        save_bytes(path, page(profile, name, agent.record, seen[0], seen[1], own).encode())
