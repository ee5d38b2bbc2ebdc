"""An agent, made ready to play. Torch takes seconds to load, so that waits until it is needed."""

from typing import TYPE_CHECKING

from agents.agent_file import Agent
from core.profile.model import Profile

if TYPE_CHECKING:
    from agents.algorithms import LearnedPolicy


def policy_of(agent: Agent, profile: Profile) -> "LearnedPolicy":
    from agents.algorithms import load_policy

    return load_policy(agent, profile)
