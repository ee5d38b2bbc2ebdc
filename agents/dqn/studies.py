"""A person's games, kept beside replay for good, as in DQfD."""

import torch
from torch import Tensor

from agents.replay.ring import Replay
from core.profile.model import Profile
from core.steps import Rows

_SAMPLES_PER_STEP = 16  # before the agent plays
_FEWEST_UPDATES, _MOST_UPDATES = 300, 4000
_LEAST_SHARE, _MOST_SHARE = 0.1, 0.5  # of a batch, once it plays


class Studies:
    def __init__(self, profile: Profile, rows: Rows, batch_size: int, seed: int) -> None:
        self.replay = Replay.holding(profile, rows, seed)
        updates = len(rows) * _SAMPLES_PER_STEP // batch_size
        self.updates = min(max(updates, _FEWEST_UPDATES), _MOST_UPDATES)
        """How many to make from these games alone."""

    def samples_among(self, batch_size: int, own_steps: int) -> int:
        share = len(self.replay) / (len(self.replay) + own_steps)
        return round(batch_size * min(max(share, _LEAST_SHARE), _MOST_SHARE))


def margin_loss(values: Tensor, action: Tensor, margin: float) -> Tensor:
    """Zero for each step at which the person's move leads all the others by the margin."""
    handicap = torch.full_like(values, margin).scatter_(1, action[:, None], 0)
    return (values + handicap).amax(dim=1) - values.gather(1, action[:, None]).squeeze(1)
