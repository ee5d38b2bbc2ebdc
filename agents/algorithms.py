"""The table of algorithms, and what the pool asks of each."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, Protocol

import torch

from agents.a3c.learner import A3cLearner
from agents.a3c.policy import A3cPolicy
from agents.agent_file import Agent, Weights
from agents.dqn.learner import DqnLearner
from agents.dqn.policy import DqnPolicy
from agents.plan import Plan
from agents.pool.messages import Learning
from agents.table.learner import TableLearner
from agents.table.policy import TablePolicy
from capture.crops import Pixels
from capture.errors import BadInput
from core.policy import Observation, Policy
from core.profile.model import Profile
from core.steps import Rows


class Learner(Protocol):
    steps: int

    def study(self, rows: Rows) -> None:
        """Take a person's games, to learn from first and to keep."""

    @property
    def studied_share(self) -> float: ...

    def add(self, rows: Rows) -> None: ...

    def wants_update(self) -> bool:
        """False when it needs more steps first."""

    @property
    def has_spare_update(self) -> bool:
        """Whether one more would be of use, while it waits for those steps."""

    def update(self) -> None: ...

    def weights(self) -> Weights:
        """Of the agent that is saved."""

    def acting_weights(self) -> Weights:
        """For the actors to play with."""

    def report(self) -> Learning: ...

    def save(self, folder: Path) -> None: ...

    def restore(self, folder: Path, rescored_steps: int = 0) -> None:
        """Go on from the last save in this folder, if there is one."""


class LearnedPolicy(Policy, Protocol):
    def load(self, weights: Weights) -> None: ...

    def attention(self, observation: Observation) -> dict[str, Pixels]:
        """For each view, how much each pixel sways the choice, from 0 to 255."""


class Algorithm(NamedTuple):
    learner: Callable[[Profile, Plan, int], Learner]
    policy: Callable[[Profile, int], LearnedPolicy]  # both take a seed


ALGORITHMS = {
    "dqn": Algorithm(DqnLearner, DqnPolicy),
    "a3c": Algorithm(A3cLearner, A3cPolicy),
    "table": Algorithm(TableLearner, TablePolicy),
}


def load_policy(agent: Agent, profile: Profile | None = None) -> LearnedPolicy:
    """The agent, ready to play its own profile or one with the same views and actions."""
    torch.set_num_threads(1)  # small batches gain nothing from more, and the game needs the cores
    profile = profile or agent.profile
    policy = ALGORITHMS[profile.training.kind].policy(profile, 0)
    try:
        policy.load(agent.weights())
    except (RuntimeError, KeyError, ValueError) as error:
        raise BadInput(f"{agent.path} was trained with other views, actions or network.") from error
    return policy
