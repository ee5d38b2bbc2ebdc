"""Measures trained runs of the rebuilt agents by their games' true state.

python benchmarks/published.py frogger RUN...
python benchmarks/published.py mania RUN...
python benchmarks/published.py dungeon RUN...
"""

import statistics
import sys
from collections import Counter
from pathlib import Path

from agents.agent_file import Agent, open_agent
from app.policies import policy_of
from core.evaluation import Summary, evaluation_engine, margin_of, play_games, play_steps

GAMES, LEVELS = 50, 500
EVALUATION_SEED = 1000
# A hop is worth 1, and a step is at most two. Only a frog that gets home earns 5 or more at once.
HOME_POINTS = 5


def in_words(summary: Summary) -> str:
    scores, true_scores = summary
    right = sum(read == true for read, true in zip(scores, true_scores, strict=True))
    return (
        f"true mean {statistics.fmean(true_scores):.3f} ± {margin_of(true_scores):.3f}, "
        f"lowest {min(true_scores):g}; {right} of {len(scores)} scores read exactly"
    )


def frogger(agent: Agent) -> str:
    episodes, homes = [], []
    points, homes_so_far = dict[int, float](), Counter[int]()
    with evaluation_engine(agent.profile, GAMES, EVALUATION_SEED) as engine:
        for steps in play_steps(engine, policy_of(agent, agent.profile), GAMES):
            for step in steps:
                sight = engine.streams[step.copy].sight
                assert sight and sight.true_score is not None
                if not step.first:
                    homes_so_far[step.copy] += sight.true_score - points[step.copy] >= HOME_POINTS
                points[step.copy] = sight.true_score
                if step.episode:
                    episodes.append(step.episode)
                    homes.append(homes_so_far.pop(step.copy, 0))
    return (
        f"{in_words(Summary.of(episodes))}; a frog home in {sum(map(bool, homes))} games, "
        f"{statistics.fmean(homes):.1f} a game"
    )


def mania(agent: Agent) -> str:
    with evaluation_engine(agent.profile, GAMES, EVALUATION_SEED) as engine:
        return in_words(Summary.of(play_games(engine, policy_of(agent, agent.profile), GAMES)))


def dungeon(agent: Agent) -> str:
    with evaluation_engine(agent.profile, LEVELS, EVALUATION_SEED) as engine:
        games = list(play_games(engine, policy_of(agent, agent.profile), LEVELS))
    moves = statistics.fmean(game.steps for game in games if game.true_score)
    return f"{in_words(Summary.of(games))}; {moves:.0f} moves to the stairs on average"


def main(game: str, *runs: str) -> None:
    for run in runs:
        agent = open_agent(Path(run))
        result = {"frogger": frogger, "mania": mania, "dungeon": dungeon}[game](agent)
        print(f"{run}, at {agent.record.steps:,} steps: {result}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
