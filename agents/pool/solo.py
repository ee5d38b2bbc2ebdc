"""One actor and the learner taking turns in one process, so that a seed repeats a training."""

from collections.abc import Iterator
from contextlib import contextmanager

from agents.plan import Plan, make_plan
from agents.pool.actor import Actor
from agents.pool.learner import Trainer
from agents.pool.transport import StepChannel
from core.engine import Engine
from core.profile.model import Profile
from core.steps import row_type


@contextmanager
def in_one_process(
    profile: Profile, seed: int = 0, plan: Plan | None = None
) -> Iterator[tuple[Actor, Trainer]]:
    plan = plan or make_plan(profile, actors=1).without_spare_updates()
    channel = StepChannel(row_type(profile), plan.channel_steps)
    trainer = Trainer(profile, plan, seed, [channel])
    try:
        with Engine(profile, plan.copies_per_actor, seed) as engine:
            actor = Actor(engine, plan, 0, seed, channel)
            actor.board = trainer.board
            yield actor, trainer
    finally:
        channel.block.destroy()
        trainer.board.destroy()


def train(actor: Actor, trainer: Trainer, steps: int) -> None:
    while trainer.learner.steps < steps:
        if not trainer.step():
            actor.step()
