"""What a run goes on with, now that Set up may have another game's place or other rewards."""

from PySide6.QtWidgets import QWidget

from app.runs import FollowedRun
from app.setup.draft import Draft
from app.ui.whereabouts import ready_to_start
from app.ui.widgets import ask
from capture.errors import BadInput
from core.profile.model import Profile
from core.rescoring import reward_rules, with_rewards_of

_NEW, _OLD = "Go on with the new rewards", "Go on with the old rewards"


def profile_to_resume(parent: QWidget, followed: FollowedRun, draft: Draft) -> Profile | None:
    """None if the user thinks better of it."""
    profile = ready_to_start(parent, followed.profile, draft.profile)
    whole, variant = draft.whole, followed.settings.variant
    if profile and profile.name == whole.name and variant in (None, *whole.variants):
        return _with_rewards_wanted(parent, profile, whole.variant(variant))
    return profile


def _with_rewards_wanted(parent: QWidget, stored: Profile, in_set_up: Profile) -> Profile | None:
    if reward_rules(stored) == reward_rules(in_set_up):
        return stored
    try:
        rescored = with_rewards_of(stored, in_set_up)
    except BadInput as problem:
        return stored if ask(parent, f"The rewards in Set up differ. {problem}", _OLD) else None
    question = (
        "The rewards in Set up differ from this run's. It can go on with the new ones: any steps "
        "that it has stored are then scored again, and it keeps what it has learned."
    )
    return {_NEW: rescored, _OLD: stored}.get(ask(parent, question, _NEW, _OLD) or "")
