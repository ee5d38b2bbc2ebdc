"""Bounce: keep the ball up with a paddle. Each return scores a point and speeds the ball up."""

import math
import random
from collections import deque
from collections.abc import Set

import numpy as np
from numpy.typing import NDArray

from resources.games import bounce_art as art
from resources.games.bounce_art import BALL_RADIUS, CEILING, HEIGHT, PADDLE_REACH, PADDLE_Y, WIDTH

LIVES = 3
# Speeds are in pixels a frame.
PADDLE_SPEED = 7.0
SERVE_SPEED = 5.0
SPEED_GAIN = 0.2
SERVE_DELAY_FRAMES = 24
STEEPEST_TURN = math.radians(50)
# Without a wobble, a ball hit dead centre would bounce on a still paddle for ever.
WOBBLE = math.radians(12)


class Bounce:
    title = "Bounce"
    paddle_x: float

    def __init__(self, seed: int | None = None) -> None:
        self._random = random.Random(seed)
        self._trail: deque[tuple[float, float]] = deque(maxlen=art.TRAIL_LENGTH)
        self._space_was_down = False
        self._new_game()

    def tick(self, keys: Set[str]) -> None:
        if self.lives:
            move = PADDLE_SPEED * (("right" in keys) - ("left" in keys))
            self.paddle_x = min(max(self.paddle_x + move, PADDLE_REACH), WIDTH - PADDLE_REACH)
            if self._serve_in_frames:
                self._serve_in_frames -= 1
            else:
                self._move_ball()
        elif "space" in keys and not self._space_was_down:
            self._new_game()
        self._space_was_down = "space" in keys

    def draw(self) -> NDArray[np.uint8]:
        picture = art.court(self.score, self.lives)
        if self.lives:
            art.draw_ball(picture, (self.ball_x, self.ball_y), self._trail)
            art.draw_paddle(picture, self.paddle_x)
        return picture

    def _new_game(self) -> None:
        self.score = 0
        self.lives = LIVES
        self.paddle_x = WIDTH / 2
        self._serve()

    def _serve(self) -> None:
        self.ball_x = self._random.uniform(40, WIDTH - 40)
        self.ball_y = CEILING + 40.0
        self._speed = SERVE_SPEED
        self._serve_in_frames = SERVE_DELAY_FRAMES
        self._trail.clear()
        self._aim(self._random.uniform(-0.7, 0.7), downward=True)

    def _aim(self, angle: float, *, downward: bool) -> None:
        self._dx = self._speed * math.sin(angle)
        self._dy = self._speed * math.cos(angle) * (1 if downward else -1)

    def _move_ball(self) -> None:
        self._trail.append((self.ball_x, self.ball_y))
        contact_y = PADDLE_Y - art.PADDLE_RADIUS - BALL_RADIUS
        was_above_paddle = self.ball_y <= contact_y
        self.ball_x += self._dx
        self.ball_y += self._dy

        wall_x = min(max(self.ball_x, BALL_RADIUS), WIDTH - BALL_RADIUS)
        if wall_x != self.ball_x:
            self.ball_x, self._dx = 2 * wall_x - self.ball_x, -self._dx
        if self.ball_y < CEILING + BALL_RADIUS:
            self.ball_y, self._dy = 2 * (CEILING + BALL_RADIUS) - self.ball_y, -self._dy

        offset = (self.ball_x - self.paddle_x) / (PADDLE_REACH + BALL_RADIUS)
        if was_above_paddle and self.ball_y > contact_y and abs(offset) <= 1:
            self.score += 1
            self._speed += SPEED_GAIN
            self.ball_y = contact_y
            turn = offset * STEEPEST_TURN + self._random.uniform(-WOBBLE, WOBBLE)
            self._aim(turn, downward=False)
        elif self.ball_y > HEIGHT + BALL_RADIUS:
            self.lives -= 1
            self._serve()
