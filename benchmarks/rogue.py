"""How often an agent, or random play, takes the first stairs of the real Rogue.

python benchmarks/rogue.py RUN [LEVELS] [--random]

A game that opens with the same picture as an earlier one is not counted.
"""

import statistics
import sys
from pathlib import Path

from agents.agent_file import open_agent
from app.policies import policy_of
from core.engine import Engine
from core.evaluation import margin_of, play_steps
from core.policy import Policy, RandomPlay
from core.profile.model import Profile
from core.steps import Ending, Episode

COPIES = 2


def distinct_games(profile: Profile, policy: Policy, levels: int) -> list[Episode]:
    games, openings, is_new = list[Episode](), set[bytes](), dict[int, bool]()
    with Engine(profile, COPIES) as engine:
        while len(games) < levels:
            for steps in play_steps(engine, policy, levels - len(games)):
                for step in steps:
                    if step.first:
                        opening = engine.streams[step.copy].source.picture().tobytes()
                        is_new[step.copy] = opening not in openings
                        openings.add(opening)
                    if step.episode and is_new[step.copy]:
                        games.append(step.episode)
    return games


def main(run: str, levels: str = "300", *options: str) -> None:
    agent = open_agent(Path(run))
    profile, at_random = agent.profile, "--random" in options
    policy = RandomPlay(len(profile.moves)) if at_random else policy_of(agent, profile)
    games = distinct_games(profile, policy, int(levels))
    scores = [game.score or 0 for game in games]
    moves = [game.steps for game in games if game.score]
    deaths = sum(game.ending is Ending.GAME_OVER and not game.score for game in games)
    print(
        f"{'Random play' if at_random else f'At {agent.record.steps:,} steps'}: the stairs in "
        f"{len(moves)} of {len(games)} levels ({statistics.fmean(scores):.1%} "
        f"± {margin_of(scores):.1%}), after {statistics.fmean(moves or [0]):.0f} moves on "
        f"average; died in {deaths}"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
