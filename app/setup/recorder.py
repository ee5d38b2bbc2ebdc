"""Turns what a person presses and clicks into actions and macros."""

import math
from collections.abc import Set

from capture.crops import Point
from capture.keys import BUTTONS
from capture.source import Controls
from core.profile.macros import LONGEST_MS, Click, Drag, MacroStep, Press, Wait

_SHORTEST_DRAG_PX = 6
_SHORTEST_MS = 100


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
        self.steps: list[MacroStep] = []
        self._chords = ChordListener()
        self._pressing = False
        self._since_s = 0.0
        self._pressed_at: Point | None = None

    def hear(self, controls: Controls, now_s: float) -> None:
        chord = self._chords.hear(controls.held)
        if bool(controls.held) == self._pressing:
            return
        lasted_ms = int(
            min(max(round((now_s - self._since_s) * 1000, -1), _SHORTEST_MS), LONGEST_MS)
        )
        self._pressing, self._since_s = bool(controls.held), now_s
        if chord:
            self.steps.append(self._gesture(chord, lasted_ms, controls.point))
        else:
            self._pressed_at = controls.point
            self.steps += [Wait(ms=lasted_ms)] if self.steps else []

    def _gesture(self, chord: tuple[str, ...], lasted_ms: int, end: Point | None) -> MacroStep:
        start = self._pressed_at
        if len(chord) > 1 or chord[0] not in BUTTONS or start is None:
            return Press(keys=chord, ms=lasted_ms)
        return click_or_drag(start, end or start).changed(button=chord[0].removeprefix("mouse_"))


def is_drag(start: Point, end: Point) -> bool:
    return math.dist(start, end) >= _SHORTEST_DRAG_PX


def click_or_drag(start: Point, end: Point) -> Click | Drag:
    return Drag(start=start, end=end) if is_drag(start, end) else Click(at=start)
