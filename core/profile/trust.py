"""Which profiles the user has allowed to launch a command or send keys."""

import hashlib
from pathlib import Path

from capture.keys import key_label
from core.files import data_folder
from core.profile.controls import Press
from core.profile.model import Profile


def needs_consent(profile: Profile) -> str | None:
    """What the profile will do, unless it is harmless or the user has already agreed to that."""
    effect = _effect(profile)
    return effect if effect and not _record(effect).exists() else None


def trust(profile: Profile) -> None:
    if effect := _effect(profile):
        _record(effect).parent.mkdir(parents=True, exist_ok=True)
        _record(effect).touch()


def _effect(profile: Profile) -> str | None:
    if profile.source.risk is None:
        return None
    actions = ", ".join(key_label(action.keys) for action in profile.actions)
    macro = ", ".join(key_label(part.keys) for part in profile.restart if isinstance(part, Press))
    return (
        f"It will {profile.source.risk}.\n"
        f"Keys for playing: {actions or 'none'}.\n"
        f"Keys for restarting: {macro or 'none'}."
    )


def _record(effect: str) -> Path:
    return data_folder() / "trusted" / hashlib.sha256(effect.encode()).hexdigest()
