"""Samples a second through the learner, replay included. Needs no display, Qt or OCR.

python benchmarks/learner.py [DEVICE]
"""

import sys
import time

import numpy as np
import torch

from agents.dqn.learner import DqnLearner
from agents.plan import make_plan
from core.profile.storage import load_profile, overridden
from core.steps import row_type

STORED_STEPS = 10_000
SECONDS = 4
CASES = [(40, 36, 2, 64), (84, 84, 4, 64), (84, 84, 4, 512)]  # width, height, stack, batch


def measure(device: str, width: int, height: int, stack: int, batch: int) -> str:
    sizes = {"width": width, "height": height, "stack": stack}
    view = [f"views.Court.{k}={v}" for k, v in sizes.items()]
    training = [f"training.batch_size={batch}", f"training.device={device}"]
    profile = overridden(load_profile("bounce"), view + training)
    learner = DqnLearner(profile, make_plan(profile), seed=0)
    chance = np.random.default_rng(0)
    rows = np.zeros(STORED_STEPS, row_type(profile))
    rows["frames"]["Court"] = chance.integers(256, size=(len(rows), 1, height, width), dtype="u1")
    rows["reward"] = chance.random(len(rows)) < 0.05
    learner.add(rows)
    for _ in range(3):
        learner.update()
    began, updates = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - began) < SECONDS:
        learner.update()
        updates += 1
    rate = updates * batch / elapsed
    return f"{learner.report().device}: {width}x{height}x{stack}, batch {batch}: {rate:,.0f}/s"


def main(device: str = "auto") -> None:
    torch.set_num_threads(1)
    for case in CASES:
        print(measure(device, *case), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
