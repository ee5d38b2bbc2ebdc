"""python -m benchmarks.speed quick|full [MEASURE...] [--folder DIR] [--peers PYTHON]"""

import argparse
import importlib
from pathlib import Path

from benchmarks.speed.bench import Bench

# Each is a module, a function and its arguments. A GPU server lacks what most of them import.
MEASURES = {
    "learner": ("learner", "measure"),
    "memory": ("memory", "measure"),
    "start": ("start", "measure"),
    "sizes": ("sizes", "measure"),
    "frogger": ("seconds", "frogger"),
    "dino": ("seconds", "dino"),
    **{f"{game}-steps": ("steps", "measure", game) for game in ("dino", "frogger", "pong")},
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed")
    parser.add_argument(
        "mode", choices=["quick", "full"], help="quick has one seed, and short races"
    )
    parser.add_argument("measures", nargs="*", help=f"by default all: {', '.join(MEASURES)}")
    parser.add_argument(
        "--folder", type=Path, default=Path(".benchmarks"), help="keeps the results"
    )
    parser.add_argument("--peers", type=Path, help="a Python that has the peers' packages already")
    options = parser.parse_args()
    if unknown := set(options.measures) - set(MEASURES):
        parser.error(f"there is no measure {', '.join(unknown)}")
    bench = Bench(options.folder, options.peers, quick=options.mode == "quick")
    for name in options.measures or MEASURES:
        module, function, *arguments = MEASURES[name]
        getattr(importlib.import_module(f"benchmarks.speed.{module}"), function)(bench, *arguments)


if __name__ == "__main__":
    main()
