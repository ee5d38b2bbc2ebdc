"""The usual script for Dino, on one real window: xvfb-run dino.py PAGE SEED GOAL SECONDS

mss grabs the screen, pytesseract looks for "GAME OVER", keys are pressed, and DQN learns.
The page's own score only judges it.
"""

import os
import shutil
import statistics
import sys
import threading
import time
from collections import deque
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import cv2
import gymnasium
import mss
import numpy as np
import pytesseract
import torch
from gymnasium.wrappers import FrameStackObservation
from playwright.sync_api import Page, sync_playwright
from pynput import keyboard, mouse
from stable_baselines3 import DQN

from benchmarks.peers.sb3_race import Race

TRACK = {"left": 69, "top": 66, "width": 560, "height": 112}
WORDS = {"left": 240, "top": 66, "width": 230, "height": 36}
SCORE = "Runner.instance_.distanceMeter.getActualDistance(Runner.instance_.distanceRan)"
SIDE = 84
PLANNED_STEPS = 100_000


class Dino(gymnasium.Env[Any, Any]):
    def __init__(self, page: Page) -> None:
        self.observation_space = gymnasium.spaces.Box(0, 255, (SIDE, SIDE), np.uint8)
        self.action_space = gymnasium.spaces.Discrete(2)
        self.scores: deque[float] = deque([0], maxlen=5)
        self.thinking_s: deque[float] = deque(maxlen=200)
        self.is_over, self.seen_at = False, 0.0
        self._page, self._screen, self._keys = page, mss.MSS(), keyboard.Controller()

    def reset(self, **_: Any) -> Any:
        while not self._shows_game_over():
            self._jump()
            time.sleep(0.8)
        while self._shows_game_over():
            self._jump()
        return self._view(), {}

    def step(self, action: Any) -> Any:
        self.thinking_s.append(time.monotonic() - self.seen_at)
        if action:
            self._jump()
        self.is_over = self._shows_game_over()
        if self.is_over:
            self.scores.append(self._page.evaluate(SCORE))
        return self._view(), -1 if self.is_over else 0.1, self.is_over, False, {}

    def _jump(self) -> None:
        self._keys.press(keyboard.Key.space)
        time.sleep(0.03)
        self._keys.release(keyboard.Key.space)

    def _grey(self, box: dict[str, int]) -> Any:
        return cv2.cvtColor(np.asarray(self._screen.grab(box)), cv2.COLOR_BGRA2GRAY)

    def _view(self) -> Any:
        self.seen_at = time.monotonic()
        return cv2.resize(255 - self._grey(TRACK), (SIDE, SIDE), interpolation=cv2.INTER_AREA)

    def _shows_game_over(self) -> bool:
        text = pytesseract.image_to_string(self._grey(WORDS), config="--psm 7").replace(" ", "")
        return "GAM" in text.upper() or "OVE" in text.upper()


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: Any) -> None:
        pass


def race(dino: Dino, seed: int, goal: float, limit_s: float) -> None:
    torch.set_num_threads(1)
    os.environ["OMP_THREAD_LIMIT"] = "1"  # Tesseract is quicker so, on a small picture
    game = FrameStackObservation(dino, 4)
    model = DQN(
        "CnnPolicy", game, 1e-4, buffer_size=50_000, learning_starts=500, train_freq=1,
        target_update_interval=250, exploration_fraction=1500 / PLANNED_STEPS,
        exploration_final_eps=0.01, n_steps=3, seed=seed,
    )  # fmt: skip

    def play(games: int) -> list[float]:
        print(f"    its last training games: {list(dino.scores)}", file=sys.stderr)
        scores, update_s = [], statistics.median(dino.thinking_s)
        for _ in range(games):
            seen, is_over = game.reset()[0], False
            while not is_over:
                action = model.predict(seen, deterministic=True)[0]
                # It learned its timing with an update before each move.
                time.sleep(max(dino.seen_at + update_s - time.monotonic(), 0))
                seen, _, is_over, *_ = game.step(action)
            scores.append(dino.scores[-1])
        game.reset()
        return scores

    def can_look() -> bool:
        """Judging takes real minutes, so it waits until the training games show promise."""
        return dino.is_over and statistics.fmean(dino.scores) >= 0.8 * goal

    Race(play, goal, limit_s, can_look).run(model, PLANNED_STEPS)


def main(page_path: str, seed: str, goal: str, limit_s: str) -> None:
    file = Path(page_path)
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=str(file.parent)))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with sync_playwright() as playwright:
        address = f"http://127.0.0.1:{server.server_port}/{file.name}"
        window = [f"--app={address}", "--window-position=0,0", "--window-size=710,330"]
        browser = playwright.chromium.launch_persistent_context(
            "", executable_path=shutil.which("chromium"), headless=False, no_viewport=True,
            args=[*window, "--disable-gpu", "--test-type"],  # the last hides a banner
        )  # fmt: skip
        browser.pages[0].wait_for_selector("canvas")
        pointer = mouse.Controller()
        pointer.position = 350, 280
        pointer.click(mouse.Button.left)
        race(Dino(browser.pages[0]), int(seed), float(goal), float(limit_s))


if __name__ == "__main__":
    main(*sys.argv[1:])
