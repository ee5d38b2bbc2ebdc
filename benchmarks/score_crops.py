"""Crops of Atari score boxes, labelled by the emulator. The boxes are model-labelled."""

from collections import deque
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import ale_py
import numpy as np
from ale_py import roms

from capture.crops import Pixels, Rect

# Games in which random play scores, in alphabetical order, were dealt into three sets in turn.
DEVELOPMENT = {
    "air_raid": Rect(54, 8, 54, 15),
    "asteroids": Rect(0, 2, 86, 16),
    "berzerk": Rect(52, 180, 56, 14),
    "chopper_command": Rect(30, 15, 56, 11),
    "demon_attack": Rect(52, 4, 56, 15),
    "gopher": Rect(52, 7, 56, 15),
    "krull": Rect(36, 174, 70, 10),
    "mr_do": Rect(50, 4, 56, 15),
    "phoenix": Rect(52, 1, 56, 12),
    "sir_lancelot": Rect(53, 196, 56, 14),
    "turmoil": Rect(50, 17, 56, 14),
    "video_pinball": Rect(60, 1, 100, 14),
}
FIRST_HELD_OUT = {
    "assault": Rect(52, 0, 56, 14),
    "battle_zone": Rect(62, 177, 54, 13),
    "bowling": Rect(12, 18, 54, 19),
    "crazy_climber": Rect(45, 30, 55, 12),
    "frostbite": Rect(20, 8, 54, 12),
    "hero": Rect(54, 177, 56, 11),
    "laser_gates": Rect(52, 118, 56, 10),
    "name_this_game": Rect(50, 180, 58, 10),
    "pooyan": Rect(52, 1, 56, 14),
    "time_pilot": Rect(50, 5, 60, 13),
    "tutankham": Rect(34, 182, 44, 15),
    "wizard_of_wor": Rect(100, 0, 52, 14),
}
SECOND_HELD_OUT = {
    "asterix": Rect(52, 180, 56, 15),
    "beam_rider": Rect(57, 7, 55, 13),
    "carnival": Rect(52, 0, 56, 12),
    "defender": Rect(52, 176, 56, 11),
    "galaxian": Rect(52, 1, 56, 13),
    "jamesbond": Rect(52, 11, 56, 14),
    "king_kong": Rect(12, 18, 68, 19),
    "lost_luggage": Rect(86, 183, 54, 14),
    "pacman": Rect(52, 205, 56, 11),
    "riverraid": Rect(52, 164, 56, 11),
    "trondead": Rect(54, 19, 56, 10),
    "up_n_down": Rect(12, 2, 56, 14),
}

FRAMES = 40_000
LONGEST_GAME_FRAMES = 8_000
HELD_FRAMES = 8  # of each random action
# The picture may lag the emulator's score, so a crop counts only where the score stood still.
STILL_FRAMES = 4
PLAY_ROWS = (45, 105)  # no game here shows its score between them
PLAY_CROPS = 40


class Crops(NamedTuple):
    scored: list[tuple[Pixels, int]]  # distinct, in the order of play
    hidden: list[Pixels]  # the box while it shows no score
    play: list[Pixels]  # boxes of the same size, put anywhere on the play


def played(game: str, box: Rect, seed: int = 0) -> Crops:
    ale_py.ALEInterface.setLoggerMode(ale_py.LoggerMode.Error)
    emulator = ale_py.ALEInterface()
    emulator.setInt("random_seed", seed)
    emulator.setInt("max_num_frames_per_episode", LONGEST_GAME_FRAMES)
    emulator.loadROM(str(roms.get_rom_path(game)))
    chance, actions = np.random.default_rng(seed), emulator.getMinimalActionSet()
    recent: deque[tuple[Pixels, int]] = deque(maxlen=2 * STILL_FRAMES + 1)
    seen: dict[bytes, tuple[Pixels, int]] = {}
    play, score = [], 0
    for count in range(FRAMES):
        if count % HELD_FRAMES == 0:
            action = actions[chance.integers(len(actions))]
        score += emulator.act(action)
        frame = emulator.getScreenRGB()
        recent.append((box.of(frame).copy(), score))
        if len(recent) == recent.maxlen and all(then == score for _, then in recent):
            seen.setdefault(recent[STILL_FRAMES][0].tobytes(), recent[STILL_FRAMES])
        if count % (FRAMES // PLAY_CROPS // 10) == 0:
            x, y = chance.integers(frame.shape[1] - box.width), chance.integers(*PLAY_ROWS)
            play.append(box._replace(x=int(x), y=int(y)).of(frame).copy())
        if emulator.game_over():
            emulator.reset_game()
            recent.clear()
            score = 0
    return Crops(
        [(crop, score) for crop, score in seen.values() if not _is_blank(crop)],
        [crop for crop, _ in seen.values() if _is_blank(crop)],
        [crop for crop in _distinct(play) if not _is_blank(crop)][:PLAY_CROPS],
    )


def stored(file: Path) -> Crops:
    """From an .npz file with the arrays `frames`, `scores` and `hidden`."""
    with np.load(file) as arrays:
        pairs = zip(arrays["frames"], arrays["scores"].tolist(), strict=True)
        scored = {crop.tobytes(): (crop, int(score)) for crop, score in pairs}
        return Crops(list(scored.values()), _distinct(arrays["hidden"]), [])


def _distinct(crops: Iterable[Pixels]) -> list[Pixels]:
    return list({crop.tobytes(): crop for crop in crops}.values())


def _is_blank(crop: Pixels) -> bool:
    return bool((crop == crop[:, :1]).all())
