"""What to believe of the numbers read from the screen."""

# A sprite that crosses the digits can hide some of them for a good many steps.
_FALL_PATIENCE_MS = 1000
_NEAR_THE_START = 0.05


class Believer:
    """An unusual change counts once the next reading bears it out: a lone wild one never does."""

    def __init__(self) -> None:
        self._value: float | None = None
        self._doubted: float | None = None
        self._usual = {0.0, 1.0}

    def believe(self, seen: float | None) -> float | None:
        value, doubted = self._value, self._doubted
        if seen is None:
            return None
        if value is None or seen - value in self._usual:
            self._value, self._doubted = seen, None
            return seen
        if doubted is None or (middle := sorted((value, doubted, seen))[1]) == value:
            self._doubted = seen
            return None
        if seen == doubted:
            self._usual.add(seen - value)
        # While it counts up, belief is a step behind.
        self._value, self._doubted = middle, None if middle == seen else seen
        return middle


class RisingScore:
    """A score that the game never lowers. A fall is a misread, unless it lasts."""

    def __init__(self) -> None:
        self.new_game = False
        """It went back to its start."""
        self.true_start: float | None = None
        """Set for one step if it turns out that the first value was left from the last game."""
        self._first: float | None = None
        self._value = 0.0
        self._fallen_to: float | None = None
        self._fallen_ms = 0.0

    def believe(self, value: float | None, duration_ms: float) -> float | None:
        self.true_start = None
        if value is None or self.new_game:
            return value
        if self._first is None:
            self._first = value
        elif value < self._value and not self._has_fallen(value, self._first, duration_ms):
            return None
        self._value, self._fallen_to = value, None
        return value

    def _has_fallen(self, value: float, first: float, duration_ms: float) -> bool:
        if self._fallen_to is None:
            self._fallen_to, self._fallen_ms = value, 0
        self._fallen_ms += duration_ms
        has_risen = self._value > first
        if self._fallen_ms < _FALL_PATIENCE_MS and (has_risen or value > 0):
            return False
        if not has_risen:
            self._first = self.true_start = self._fallen_to
        elif self._fallen_to <= first + (self._value - first) * _NEAR_THE_START:
            self.new_game = True
        return not self.new_game
