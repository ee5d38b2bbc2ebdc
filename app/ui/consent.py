"""The question before a stranger's profile launches a command or sends keys."""

from PySide6.QtWidgets import QWidget

from app.ui.widgets import ask
from core.profile.model import Profile
from core.profile.trust import needs_consent, trust


def agreed_to(parent: QWidget, profile: Profile) -> bool:
    if effect := needs_consent(profile):
        if not ask(
            parent, f"“{profile.name}” was not set up on this computer.\n\n{effect}", "Allow"
        ):
            return False
        trust(profile)
    return True
