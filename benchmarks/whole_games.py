"""Plays whole Atari games at random, reads every frame, and compares final scores with the truth.

python benchmarks/whole_games.py [GAMES_EACH] [TITLE...]
"""

import random
import sys
from collections import Counter
from itertools import count
from typing import NamedTuple

from benchmarks.score_boxes import DEVELOPMENT, HELD_OUT
from capture.atari import AtariSettings
from capture.crops import Crop
from capture.source import Controls, Setup, Source
from core.profile.model import Box, Profile
from core.profile.rules import ChangeReward
from core.readings.number import NumberReading
from core.rules.referee import Referee

TITLES = (
    *("air_raid", "assault", "asterix", "asteroids", "beam_rider"),
    *("demon_attack", "frogger", "frostbite", "phoenix", "riverraid"),
)
FRAME_MS = 17
HELD_FRAMES = 8  # of each random choice of keys
AFTERMATH_FRAMES = 15  # the product, too, waits for the last points to be believed
KEY_GROUPS = ("up", "down", ""), ("left", "right", ""), ("space", "")
SEED = 1


class Game(NamedTuple):
    read_score: float | None
    true_score: float | None
    reward: float
    frames: int
    unsure_frames: int


def untaught_profile(title: str) -> Profile:
    return Profile(
        name=title,
        size=(160, 250),
        step_ms=FRAME_MS,
        source=AtariSettings(game=title),
        score="Score",
        boxes={title: Box.of((DEVELOPMENT | HELD_OUT)[title].box)},
        readings={"Score": NumberReading(box=title)},
        rewards=(ChangeReward(kind="rises", reading="Score"),),
    )


def played(profile: Profile, source: Source, chance: random.Random) -> Game:
    """Only the end of the game is taken from the emulator."""
    read, referee = NumberReading(box=profile.name).reader(), Referee(profile)
    crops = [Crop(profile.boxes[profile.name].rect)]
    reward, unsure_frames, frames_over = 0.0, 0, 0
    for frame in count():
        if frame % HELD_FRAMES == 0:
            controls = Controls(frozenset(filter(None, map(chance.choice, KEY_GROUPS))))
        capture = source.step(controls, crops)
        seen = read(capture.crops[0])
        verdict = referee.judge({"Score": seen}, capture.duration_ms)
        reward += verdict.reward
        unsure_frames += seen is None
        frames_over += capture.true_over
        if frames_over > AFTERMATH_FRAMES or verdict.new_game:
            break
    return Game(
        referee.last_sure.get("Score"), capture.true_score, reward, frame + 1, unsure_frames
    )


def main(games_each: str = "20", *titles: str) -> None:
    total = Counter[str]()
    for title in titles or TITLES:
        profile, chance, games = untaught_profile(title), random.Random(SEED), []
        source = profile.source.open(Setup(FRAME_MS, None, SEED))
        for _ in range(int(games_each)):
            source.restart()
            games.append(played(profile, source, chance))
        source.close()
        misses = [(g.read_score, g.true_score) for g in games if g.read_score != g.true_score]
        counts = Counter(
            games=len(games),
            right=len(games) - len(misses),
            rewarded=sum(game.reward == game.true_score for game in games),
            frames=sum(game.frames for game in games),
            unsure=sum(game.unsure_frames for game in games),
        )
        total += counts
        print(f"{title}: {described(counts)}", f"(read, true): {misses}" * bool(misses), flush=True)
    print(f"\nAll: {described(total)}")


def described(counts: Counter[str]) -> str:
    return (
        f"final score right in {counts['right']} of {counts['games']} games, "
        f"rewards add up to it in {counts['rewarded']}; "
        f"{counts['frames']:,} frames, {counts['unsure'] / counts['frames']:.1%} unsure"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
