"""`eval` and `play`."""

import json
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from rich.progress import Progress, track

from agents.agent_file import Agent, open_agent
from app.cli.terminal import console, prepared
from app.policies import policy_of
from app.wording import figure
from capture.clock import StepClock
from capture.desktop import has_display
from capture.errors import GameAway, StopKeyPressed
from core.engine import Engine
from core.evaluation import Summary, baseline_policies, evaluation_engine, play_games
from core.files import file_stem
from core.policy import Policy, RandomPlay
from core.profile.model import Profile
from core.recordings import recordings_folder


def open_to_play(
    path: Path, game: str | None, settings: list[str], trusted: bool
) -> tuple[Agent, Profile]:
    agent = open_agent(path)
    return agent, prepared(agent.profile, game, settings, trusted)


def evaluate(
    agent: Agent,
    profile: Profile,
    games: int,
    seed: int | None,
    *,
    at_random: bool,
    with_baseline: bool,
    as_json: bool,
) -> None:
    policy = (
        RandomPlay(len(profile.action_labels), seed) if at_random else policy_of(agent, profile)
    )
    summary = _summarise("Random play" if at_random else "Agent", profile, policy, games, seed)
    result: dict[str, object] = {"episodes": games, "scores": summary.scores, "mean": summary.mean}
    lines = [
        f"Mean score {figure(summary.mean)} over {games} games "
        f"(standard error {figure(summary.standard_error)}; "
        f"lowest {figure(min(summary.scores))}, highest {figure(max(summary.scores))})"
    ]
    if summary.true_scores:
        result["true_scores"] = summary.true_scores
    if with_baseline:
        means = {
            name: _summarise(name, profile, simple, games, seed).mean
            for name, simple in baseline_policies(profile, seed).items()
        }
        best = max(means, key=means.__getitem__)
        result["baseline"] = means[best]
        lines.append(f"Baseline {figure(means[best])} ({best})")
    print(json.dumps(result) if as_json else "\n".join(lines))


def play(agent: Agent, profile: Profile, games: int, seed: int | None, video: Path | None) -> None:
    policy = policy_of(agent, profile)
    with Engine(profile, seed=seed) as engine, ExitStack() as opened:
        watchers = [_away_notice(engine)]
        if video:
            watchers.append(_recorder(engine, video, opened))
        elif has_display() and not profile.source.on_desktop:
            watchers.append(_viewer(engine))

        def after_step() -> None:
            with suppress(GameAway):
                for watcher in watchers:
                    watcher()

        with suppress(StopKeyPressed):
            for number, game in enumerate(play_games(engine, policy, games, after_step), start=1):
                print(f"Game {number}: score {figure(game.score)}", flush=True)


def report(agent: Agent, profile: Profile, games: int, seed: int | None, out: Path) -> None:
    from app.report.making import make_report

    own_games = recordings_folder(Path(file_stem(profile.name)))
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Playing", total=1)
        for share, _ in make_report(agent, profile, games, seed, out, own_games):
            bar.update(task, completed=share)
    console.print(f"The report is in {out}")


def _summarise(
    name: str, profile: Profile, policy: Policy, games: int, seed: int | None
) -> Summary:
    with evaluation_engine(profile, games, seed) as engine:
        episodes = play_games(engine, policy, games, _away_notice(engine))
        quiet = not console.is_terminal
        return Summary.of(track(episodes, name, games, console=console, disable=quiet))


def _away_notice(engine: Engine) -> Callable[[], None]:
    said = ""

    def notice() -> None:
        nonlocal said
        if (away := engine.streams[0].health.away) != said and (said := away):
            console.print(away)

    return notice


def _recorder(engine: Engine, path: Path, opened: ExitStack) -> Callable[[], None]:
    from core.video import Video

    video = opened.enter_context(Video(path, engine.profile.step_ms))
    return lambda: video.add(engine.streams[0].source.picture())


def _viewer(engine: Engine) -> Callable[[], None]:
    from app.ui.game_window import open_viewer

    show = open_viewer(f"{engine.profile.name}, played by its agent")
    clock = StepClock(engine.profile.step_ms)

    def watch() -> None:
        show(engine.streams[0].source.picture())
        if not engine.profile.source.real_time:
            clock.wait()

    return watch
