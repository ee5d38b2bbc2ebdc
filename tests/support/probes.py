"""Tiny games whose true values are known, learned from pixels by the real actor and learner."""

import random

import numpy as np

from agents.algorithms import ALGORITHMS
from agents.pool.solo import in_one_process, train
from capture.crops import cut
from core.engine import Engine
from core.policy import Observation
from core.profile.model import Profile

STEP_MS = 17


class Probe:
    """Shows its state as a bar in the top 8 rows, above a row each of lamps for three readings."""

    title, score = "Probe", 0

    def __init__(self, seed=None):
        self.random = random.Random(seed)
        self.begin()
        self.over, self.begins_in = True, 0

    def begin(self):
        self.state, self.prize, self.over, self.busy, self.age = 0, False, False, False, 0

    def tick(self, keys):
        self.prize = False
        if not self.over:
            self.age += 1
            self.play(keys)
        elif "space" in keys:
            self.begins_in = 2  # frames, so that the macro is over when the game begins
        elif self.begins_in:
            self.begins_in -= 1
            if not self.begins_in:
                self.begin()

    def draw(self):
        picture = np.zeros((12, 8, 3), np.uint8)
        picture[:8, 2 * self.state : 2 * self.state + 2] = 255
        picture[8:11] = 255 * np.array([self.prize, self.over, self.busy])[:, None, None]
        return picture


class Corridor(Probe):
    """Three steps, whatever is pressed, then a prize and the end."""

    def play(self, keys):
        self.state += 1
        self.prize = self.over = self.state == 3


class Cue(Probe):
    """One choice, which wins if it matches the cue."""

    def begin(self):
        super().begin()
        self.state = self.random.randrange(2)

    def play(self, keys):
        self.prize, self.over = ("a" in keys) == (self.state == 1), True


class Lottery(Probe):
    """One choice: doing nothing always lights one lamp, and A lights another one time in five."""

    def play(self, keys):
        self.prize, self.over = "a" not in keys, True
        self.busy = "a" in keys and self.random.random() < 1 / 5


class Fountain(Probe):
    """A prize at every step, for ever."""

    def play(self, keys):
        self.prize = True


class DryingFountain(Probe):
    """The same picture and prizes, but it really ends after three steps."""

    def play(self, keys):
        self.prize, self.over = True, self.age == 3


def lit(lamp):
    return {"kind": "above", "reading": lamp, "value": 0.5}


def probe_profile(prize=1, training=None, **changes):
    """For whichever game the test has entered in GAMES as "probe"."""
    lamps = ["prize", "over", "busy"]
    boxes = {name: {"x": 0, "y": 8 + n, "width": 8, "height": 1} for n, name in enumerate(lamps)}
    boxes["board"] = {"x": 0, "y": 0, "width": 8, "height": 8}
    boxes["blank"] = {"x": 0, "y": 11, "width": 8, "height": 1}
    settings = {
        "name": "Probe",
        "size": (8, 12),
        "step_ms": STEP_MS,
        "source": {"kind": "practice", "game": "probe"},
        "boxes": boxes,
        "views": {"board": {"box": "board", "width": 8, "height": 8, "stack": 1}},
        "readings": {name: {"kind": "colour", "box": name} for name in lamps},
        "actions": [{"keys": ["a"]}],
        "rewards": [{"kind": "while", "condition": lit("prize"), "amount": prize}],
        "game_over": lit("over"),
        "restart": {"steps": [{"kind": "press", "keys": ["space"], "ms": STEP_MS}]},
        "training": {
            **{"discount": 0.8, "n_step": 2, "warm_up_steps": 200, "replay_mb": 4},
            **{"samples_per_step": 16, "target_rate": 0.1, "device": "cpu"},
            **(training or {}),
        },
    }
    return Profile(**settings | changes)


def table_profile(prize=1, **changes):
    training = {"kind": "table", "discount": 0.8, "n_step": 1, "warm_up_steps": 200}
    views = {"board": {"box": "board", "width": 4, "height": 1, "stack": 1}}
    training |= {"replay_mb": 4, "samples_per_step": 16, "batch_size": 64}
    return probe_profile(prize, views=views, **changes).changed(training=training)


def steps_of(profile, policy, count, copies=1):
    with Engine(profile, copies, seed=0) as engine:
        return [step for _ in range(count) for step in engine.step(policy)]


def learned_values(profile, steps=2000):
    """A function from a probe's state to the value of each action."""
    with in_one_process(profile) as (actor, trainer):
        train(actor, trainer, steps)
        policy = ALGORITHMS[profile.training.kind].policy(profile, 0)
        policy.load(trainer.learner.weights())

    def values(state):
        game = Probe()
        game.state = state
        view = profile.views["board"]
        frame = cut(view.crop(profile.boxes[view.box].rect), game.draw())[None]
        return policy.choose([Observation(0, {"board": frame}, 0)])[0].values

    return values
