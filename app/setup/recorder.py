"""Turns the keys that a person presses into actions and macros."""

from collections.abc import Set

from core.profile.controls import Press, Wait

_SHORTEST_MS = 100
_LONGEST_MS = 60_000


class ChordListener:
    """Keys that were down together make one chord, which is complete once all are up."""

    def __init__(self) -> None:
        self._chord: dict[str, None] = {}

    def hear(self, held: Set[str]) -> tuple[str, ...] | None:
        self._chord |= dict.fromkeys(sorted(held))
        if held or not self._chord:
            return None
        chord, self._chord = tuple(self._chord), {}
        return chord


class MacroRecorder:
    def __init__(self) -> None:
        self.macro: list[Press | Wait] = []
        self._chords = ChordListener()
        self._pressing = False
        self._since_s = 0.0

    def hear(self, held: Set[str], now_s: float) -> None:
        chord = self._chords.hear(held)
        if bool(held) == self._pressing:
            return
        lasted_ms = int(
            min(max(round((now_s - self._since_s) * 1000, -1), _SHORTEST_MS), _LONGEST_MS)
        )
        self._pressing, self._since_s = bool(held), now_s
        if chord:
            self.macro.append(Press(keys=chord, ms=lasted_ms))
        elif self.macro:
            self.macro.append(Wait(ms=lasted_ms))
