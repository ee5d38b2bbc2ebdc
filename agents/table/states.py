"""Numbers every observation that a profile's views can give."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from capture.crops import Pixels
from capture.errors import BadInput
from core.profile.model import Profile
from core.profile.training import TableSettings
from core.profile.views import View

MOST_VALUES = 2**22

Numbers = NDArray[np.int64]


def table_settings(profile: Profile) -> TableSettings:
    assert isinstance(profile.training, TableSettings)
    return profile.training


def points_in(view: View) -> int:
    """A palette's channels make one point together."""
    return math.prod(view.stack_shape) // max(len(view.palette), 1)


class States:
    """A state is a number whose digits are the last action and each point of each view."""

    def __init__(self, profile: Profile) -> None:
        if any(view.trail or view.tiles for view in profile.views.values()):
            raise BadInput("A table cannot learn from cell views or trails. Choose DQN or A3C.")
        self._views, self._shades = profile.views, table_settings(profile).shades
        self.action_count = len(profile.moves)
        self.bases = [self.action_count]
        for view in self._views.values():
            self.bases += [len(view.palette) + 1 if view.palette else self._shades] * points_in(
                view
            )
        # Each base is at least 2, so this many digits decide it, without a huge product.
        if math.prod(self.bases[: MOST_VALUES.bit_length()]) * self.action_count > MOST_VALUES:
            raise BadInput(
                f"The views have {len(self.bases) - 1:,} points, which can show too many pictures "
                f"for a table of {MOST_VALUES:,} values. Use a palette, one frame and about ten "
                "sampled points, or choose DQN."
            )
        self.count = math.prod(self.bases)
        self.weights: Numbers = np.cumprod([1, *self.bases[:-1]])

    def digits(self, views: Mapping[str, Pixels], last_action: Numbers) -> Numbers:
        """A row for each of a batch of observations."""
        parts = (self._digits(view, views[name]) for name, view in self._views.items())
        return np.hstack([last_action[:, None], *(p.reshape(len(p), -1) for p in parts)])

    def numbers(self, views: Mapping[str, Pixels], last_action: Numbers) -> Numbers:
        return self.digits(views, last_action) @ self.weights

    def _digits(self, view: View, stacks: Pixels) -> Numbers:
        if not view.palette:
            return stacks.astype(np.int64) * self._shades // 256
        masks = stacks.reshape(len(stacks), view.stack, len(view.palette), -1)
        return np.where(masks.max(axis=2) > 127, masks.argmax(axis=2) + 1, 0)
