"""Actions, and the steps of a macro."""

import math
from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from capture.keys import checked_keys, key_label
from capture.settings import Settings
from capture.source import HANDS_OFF, Controls

Keys = Annotated[tuple[str, ...], Field(min_length=1, max_length=8), AfterValidator(checked_keys)]
_LONGEST_MS = 60_000


class Action(Settings):
    keys: Keys
    """Keys that go down together."""
    tap: bool = False
    """Press and let go within the step. Otherwise the keys stay down until another action."""

    @property
    def label(self) -> str:
        return f"{'Tap' if self.tap else 'Hold'} {key_label(self.keys)}"

    @property
    def controls(self) -> Controls:
        keys = frozenset(self.keys)
        return Controls(tapped=keys) if self.tap else Controls(held=keys)


class Press(Settings):
    kind: Literal["press"] = "press"
    keys: Keys
    ms: int = Field(100, ge=1, le=_LONGEST_MS)


class Wait(Settings):
    kind: Literal["wait"] = "wait"
    ms: int = Field(ge=1, le=_LONGEST_MS)


MacroStep = Annotated[Press | Wait, Field(discriminator="kind")]


def macro_controls(macro: Iterable[Press | Wait], step_ms: int) -> Iterator[Controls]:
    """The controls for each step that a macro lasts."""
    for part in macro:
        controls = Controls(held=frozenset(part.keys)) if isinstance(part, Press) else HANDS_OFF
        yield from [controls] * math.ceil(part.ms / step_ms)
        if isinstance(part, Press):
            yield HANDS_OFF  # or two presses of one key would be one
