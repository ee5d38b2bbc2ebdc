"""Steps of a web game for each second of processor time, the browser's included, in random play.

python benchmarks/web_speed.py PROFILE PAGE [SECONDS] [KEY=VALUE...]
"""

import sys
import time

import psutil

from capture.web.source import WebSource
from core.engine import Engine
from core.policy import RandomPlay
from core.profile.storage import load_profile, overridden

COPIES = 8
WARM_UP_S = 10


def processor_seconds() -> float:
    family = psutil.Process(), *psutil.Process().children(recursive=True)
    return sum(sum(process.cpu_times()[:4]) for process in family)


def main(name: str, page: str, seconds: str = "30", *settings: str) -> None:
    profile = overridden(load_profile(name), settings, page)
    policy = RandomPlay(len(profile.moves), 0)
    with Engine(profile, COPIES, seed=0) as engine:
        for lasting_s in WARM_UP_S, float(seconds):
            began, used, steps, playing = time.perf_counter(), processor_seconds(), 0, 0
            while (passed_s := time.perf_counter() - began) < lasting_s:
                steps, playing = steps + COPIES, playing + len(engine.step(policy))
        used = processor_seconds() - used
        sources = [stream.source for stream in engine.streams]
        cameras = [source.camera for source in sources if isinstance(source, WebSource)]
        shots = sum(c.screenshot_steps for c in cameras) / max(sum(c.steps for c in cameras), 1)
        health = [stream.health for stream in engine.streams]
        unsure = sum(h.unsure_steps for h in health) / sum(h.steps for h in health)
        print(
            f"{profile.name}: {steps / used:.0f} steps a second per core, {steps / passed_s:.0f} "
            f"in all; the agent's turn in {playing / steps:.0%} of steps, screenshots in "
            f"{shots:.0%}, unsure in {unsure:.1%}. {sources[0].remark}"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
