"""Crops of Atari score boxes, labelled by the emulator."""

from collections import deque
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import ale_py
import numpy as np
from ale_py import roms

from benchmarks.score_boxes import Title
from capture.crops import Pixels

FRAMES = 40_000
WRITTEN_SCORES, FRAMES_PER_WRITTEN_SCORE = 60, 80
LONGEST_GAME_FRAMES = 8_000
HELD_FRAMES = 8  # of each random action
# The picture may lag the emulator's score, so a crop counts only where the score stood still.
STILL_FRAMES = 4
PLAY_CROPS = 40
MOST_SCORED = 80  # or a game whose score cycles through colours would outweigh all others


class Crops(NamedTuple):
    scored: list[tuple[Pixels, int]]  # distinct, in the order of play
    hidden: list[Pixels]  # the box while it shows no score
    play: list[Pixels]  # boxes of the same size, put anywhere on the play


def played(game: str, title: Title, seed: int = 0) -> Crops:
    ale_py.ALEInterface.setLoggerMode(ale_py.LoggerMode.Error)
    emulator = ale_py.ALEInterface()
    emulator.setInt("random_seed", seed)
    emulator.setInt("max_num_frames_per_episode", LONGEST_GAME_FRAMES)
    emulator.loadROM(str(roms.get_rom_path(game)))
    chance, actions = np.random.default_rng(seed), emulator.getMinimalActionSet()
    recent: deque[tuple[Pixels, int]] = deque(maxlen=2 * STILL_FRAMES + 1)
    seen: dict[bytes, tuple[Pixels, int]] = {}
    play, box, score = [], title.box, title.first_score
    frames = WRITTEN_SCORES * FRAMES_PER_WRITTEN_SCORE if title.score_bytes else FRAMES
    for count in range(frames):
        if title.score_bytes and (count + 1) % FRAMES_PER_WRITTEN_SCORE == 0:
            _write_a_score(emulator, title.score_bytes, chance)
        if count % HELD_FRAMES == 0:
            action = actions[chance.integers(len(actions))]
        reward = emulator.act(action)
        score += max(-reward, 0) if title.is_the_rivals else reward
        frame = emulator.getScreenRGB()
        recent.append((box.of(frame).copy(), score))
        if len(recent) == recent.maxlen and all(then == score for _, then in recent):
            seen.setdefault(recent[STILL_FRAMES][0].tobytes(), recent[STILL_FRAMES])
        if count % (frames // PLAY_CROPS // 3) == 0:
            x, y = chance.integers(frame.shape[1] - box.width), chance.integers(*title.play_rows)
            play.append(box._replace(x=int(x), y=int(y)).of(frame).copy())
        if emulator.game_over():
            emulator.reset_game()
            recent.clear()
            score = title.first_score
    scored = [(crop, score) for crop, score in seen.values() if not _is_blank(crop)]
    spread = np.linspace(0, len(scored) - 1, min(len(scored), MOST_SCORED)).astype(int)
    return Crops(
        [scored[place] for place in spread],
        [crop for crop, _ in seen.values() if _is_blank(crop)],
        [crop for crop in _distinct(play) if not _is_blank(crop)][:PLAY_CROPS],
    )


def stored(file: Path) -> Crops:
    """From an .npz file with the arrays `frames`, `scores` and `hidden`."""
    with np.load(file) as arrays:
        pairs = zip(arrays["frames"], arrays["scores"].tolist(), strict=True)
        scored = {crop.tobytes(): (crop, int(score)) for crop, score in pairs}
        return Crops(list(scored.values()), _distinct(arrays["hidden"]), [])


def _write_a_score(
    emulator: ale_py.ALEInterface, addresses: tuple[int, ...], chance: np.random.Generator
) -> None:
    """Of any length. The emulator's next reward makes up the difference, so the truth holds."""
    figures = int(chance.integers(10 ** chance.integers(2, 2 * len(addresses) + 1)))
    for place, address in enumerate(addresses):
        emulator.setRAM(address, int(str(figures // 100**place % 100), 16))


def _distinct(crops: Iterable[Pixels]) -> list[Pixels]:
    return list({crop.tobytes(): crop for crop in crops}.values())


def _is_blank(crop: Pixels) -> bool:
    return bool((crop == crop[:, :1]).all())
