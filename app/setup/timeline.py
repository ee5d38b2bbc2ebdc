"""What the rules made of a person's play, with the frame behind each mark."""

import time
from collections import deque
from typing import NamedTuple

import numpy as np
import zstandard

from app.setup.sentences import ENDINGS, reward_in_words
from app.wording import figure
from capture.crops import Pixels
from core.profile.model import Profile
from core.rules.referee import Verdict
from core.steps import Episode

_MOST_BYTES = 200_000_000


class Mark(NamedTuple):
    at_s: float
    reward: float
    words: str
    ends_episode: bool
    shape: tuple[int, ...]
    packed: bytes  # without loss, so that boxes read it as they did the game

    @classmethod
    def of(
        cls, profile: Profile, verdict: Verdict, episode: Episode | None, picture: Pixels
    ) -> "Mark | None":
        earned = zip(profile.rewards, verdict.rewards, strict=True)
        words = [f"{amount:+.4g}: {reward_in_words(profile, r)}" for r, amount in earned if amount]
        words += ["A life is lost"] * verdict.life_lost
        if episode:
            words.append(f"{ENDINGS[episode.ending]}, score {figure(episode.score)}")
        if not words:
            return None
        packed = zstandard.compress(picture.tobytes(), 1)
        text = " · ".join(words)
        return cls(time.monotonic(), verdict.reward, text, bool(episode), picture.shape, packed)

    def picture(self) -> Pixels:
        return np.frombuffer(zstandard.decompress(self.packed), np.uint8).reshape(self.shape)


class Timeline:
    def __init__(self) -> None:
        self.marks: deque[Mark] = deque()
        self.total = 0.0
        """Earned in the latest game."""
        self._bytes = 0

    def add(self, mark: Mark) -> None:
        if self.marks and self.marks[-1].ends_episode:
            self.total = 0
        self.total += mark.reward
        self.marks.append(mark)
        self._bytes += len(mark.packed)
        while self._bytes > _MOST_BYTES:
            self._bytes -= len(self.marks.popleft().packed)
