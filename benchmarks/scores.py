"""How often the number reading is right, wrong and unsure, against the emulator's own score.

python benchmarks/scores.py [held-out | development | FOLDER]

FOLDER holds .npz files of `frames`, `scores` and `hidden`.
"""

import itertools
import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, cast

import cv2

from benchmarks.score_boxes import DEVELOPMENT, HELD_OUT
from benchmarks.score_crops import Crops, played, stored
from capture.crops import Pixels
from capture.errors import BadInput
from core.readings.number import NumberReading, UnsureCrops

MOST_TYPED = 10


class Scale(NamedTuple):
    name: str
    across: float
    down: float
    blend: int = cv2.INTER_NEAREST_EXACT

    def of(self, crop: Pixels) -> Pixels:
        size = round(crop.shape[1] * self.across), round(len(crop) * self.down)
        return cast(Pixels, cv2.resize(crop, size, interpolation=self.blend))


NATIVE = Scale("native", 1, 1)
DEVELOPMENT_SCALES = [
    NATIVE,
    Scale("2 by 1", 2, 1),
    Scale("1.5 sharp", 1.5, 1.5),
    Scale("1.3 smooth", 1.3, 1.3, cv2.INTER_LINEAR),
    Scale("2.37 smooth", 2.37, 2.37, cv2.INTER_LINEAR),
    Scale("1.75 smooth", 1.75, 1.75, cv2.INTER_LINEAR),
    Scale("2.6 sharp", 2.6, 2.6),
    Scale("3.2 by 2 cubic", 3.2, 2, cv2.INTER_CUBIC),
]
HELD_OUT_SCALES = [
    NATIVE,
    Scale("1.9 smooth", 1.9, 1.9, cv2.INTER_LINEAR),
    Scale("2.25 sharp", 2.25, 2.25),
    Scale("4.4 by 2.7 cubic", 4.4, 2.7, cv2.INTER_CUBIC),
]
SETS = {"held-out": (HELD_OUT, HELD_OUT_SCALES), "development": (DEVELOPMENT, DEVELOPMENT_SCALES)}

Tally = Counter[str]
_names = itertools.count()


def untaught() -> NumberReading:
    """Readings with the same settings share what they have seen, so each gets a box of its own."""
    return NumberReading(box=str(next(_names)))


def outcome(value: float | None, score: int) -> str:
    return "unsure" if value is None else "right" if value == score else "wrong"


def tally(reading: NumberReading, scored: Iterable[tuple[Pixels, int]]) -> Tally:
    read = reading.value
    return Counter(outcome(read(crop), score) for crop, score in scored)


def refusals(reading: NumberReading, crops: list[Pixels]) -> Tally:
    return Counter("right" if value is None else "wrong" for value in map(reading.value, crops))


def taught_in_order(crops: Crops) -> tuple[NumberReading, set[int]]:
    """Types each score that brings a new digit, asked or not."""
    reading, typed, shown = untaught(), set[int](), set[str]()
    for crop, score in crops.scored:
        if len(typed) < MOST_TYPED and not shown >= set(str(score)):
            typed.add(score)
            with suppress(BadInput):
                reading = reading.taught(crop, str(score))
                shown |= set(str(score))
    return reading, typed


def taught_when_asked(crops: Crops) -> tuple[NumberReading, set[int]]:
    """Answers the questions that the app would ask. Gives the values that were typed, too."""
    reading, unsure, typed = untaught(), UnsureCrops(), list[int]()
    truth = {crop.tobytes(): score for crop, score in crops.scored}
    while len(typed) < MOST_TYPED:
        read, asked_before = reading.value, len(typed)
        unsure.forget()
        for crop in [crop for crop, _ in crops.scored] + crops.hidden:
            if read(crop) is None:
                unsure.add(crop)
        while len(typed) == asked_before:
            if (asked := unsure.most_useful(reading)) is None:
                return reading, set(typed)
            if asked.tobytes() not in truth:
                unsure.dismiss(asked)
                continue
            typed.append(truth[asked.tobytes()])
            try:
                reading = reading.taught(asked, str(typed[-1]))
            except BadInput:
                unsure.dismiss(asked)
    return reading, set(typed)


def rescaled(crops: Crops, scale: Scale) -> Crops:
    return Crops(
        [(scale.of(crop), score) for crop, score in crops.scored],
        [*map(scale.of, crops.hidden)],
        [*map(scale.of, crops.play)],
    )


def measured(native: Crops, scale: Scale) -> tuple[dict[str, Tally], int]:
    crops = rescaled(native, scale)
    plain, (reading, typed) = untaught(), taught_when_asked(crops)

    def on_the_rest(reading: NumberReading, typed: set[int]) -> Tally:
        return tally(reading, (pair for pair in crops.scored if pair[1] not in typed))

    told = taught_in_order(crops)
    return {
        "untaught, each crop alone": Counter(
            outcome(untaught().value(crop), score) for crop, score in crops.scored
        ),
        "untaught, in order of play": tally(plain, crops.scored),
        "taught when asked": on_the_rest(reading, typed),
        "taught each new digit": on_the_rest(*told),
        "taught each new digit at native size": on_the_rest(*taught_in_order(native)),
        "no score, untaught": refusals(plain, crops.hidden + crops.play),
        "no score, taught": refusals(told[0], crops.hidden + crops.play),
    }, len(typed)


def described(counts: Tally) -> str:
    total = max(counts.total(), 1)
    shares = (f"{counts[k]} {k} ({counts[k] / total:.2%})" for k in ("right", "wrong", "unsure"))
    return ", ".join(shares)


def report(games: Iterable[tuple[str, Crops]], scales: list[Scale]) -> None:
    by_scale: dict[str, dict[str, Tally]] = {}
    for game, crops in games:
        for scale in scales:
            rows, typed = measured(crops, scale)
            for row, counts in rows.items():
                by_scale.setdefault(row, {}).setdefault(scale.name, Counter()).update(counts)
            misses = {
                row: f"{counts['wrong']} wrong, {counts['unsure']} unsure"
                for row, counts in rows.items()
                if counts["right"] < counts.total()
            }
            print(f"{game}, {scale.name}: {len(crops.scored)} crops, {typed} typed", misses or "")
    for row, tallies in by_scale.items():
        print(f"\n{row}: {described(sum(tallies.values(), Counter[str]()))}")
        for name, counts in tallies.items():
            print(f"  {name}: {described(counts)}")


def main(which: str = "held-out") -> None:
    if which in SETS:
        titles, scales = SETS[which]
        report(((game, played(game, title)) for game, title in titles.items()), scales)
    else:
        files = sorted(Path(which).glob("*.npz"))
        report(((file.stem, stored(file)) for file in files), DEVELOPMENT_SCALES)


if __name__ == "__main__":
    main(*sys.argv[1:])
