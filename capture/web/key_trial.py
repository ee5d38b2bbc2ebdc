"""Finds out whether a game takes keys that a script made up, which cost no trip of their own."""

from collections.abc import Awaitable, Callable, Sequence

from capture.crops import Pixels
from capture.web.camera import agree, decoded
from capture.web.events import Change, Event
from capture.web.tab import Tab

_FIRST_TRIAL_CHANGES = 12
_LONGEST_STEPS = 3000


class KeyTrial:
    """Keeps what a page has been sent as trusted events, to send a twin the same made up."""

    def __init__(self, frames_per_step: int) -> None:
        self._frames = frames_per_step
        self._steps: list[Sequence[Event]] = []
        self._changes, self._changes_wanted = 0, _FIRST_TRIAL_CHANGES

    @property
    def is_ready(self) -> bool:
        return self._changes >= self._changes_wanted and len(self._steps) < _LONGEST_STEPS

    def note(self, events: Sequence[Event]) -> None:
        if len(self._steps) < _LONGEST_STEPS:
            self._steps.append(events)
            self._changes += sum(_is_key(event) for event in events)

    async def verdict(self, twin: Callable[[], Awaitable[Tab]], truth: Pixels) -> bool | None:
        """None if the keys have made no difference yet, so that nothing can be told."""
        self._changes_wanted = self._changes * 4
        if not agree(await self._replay(await twin(), self._steps), truth):
            return False
        keyless = [[event for event in step if not _is_key(event)] for step in self._steps]
        return None if agree(await self._replay(await twin(), keyless), truth) else True

    async def _replay(self, tab: Tab, steps: Sequence[Sequence[Event]]) -> Pixels:
        try:
            tab.makes_up_keys = True
            for events in steps:
                await tab.play(events, self._frames)
            return decoded(await tab.screenshot())
        finally:
            await tab.close()


def _is_key(event: Event) -> bool:
    return isinstance(event, Change) and event.is_key
