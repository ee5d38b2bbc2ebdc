"""The profile being edited, with undo."""

import itertools
from pathlib import Path

from core.files import data_folder, file_stem
from core.profile.model import Profile
from core.profile.storage import save_profile
from core.profile.trust import trust


class Draft:
    def __init__(self, profile: Profile, path: Path | None = None) -> None:
        self.profile = profile
        self.path = path
        self._saved = profile
        self._past: list[Profile] = []
        self._future: list[Profile] = []

    @property
    def unsaved(self) -> bool:
        return self.profile != self._saved

    def edit(self, profile: Profile) -> None:
        if profile != self.profile:
            self._past.append(self.profile)
            self._future.clear()
            self.profile = profile

    def undo(self) -> None:
        if self._past:
            self._future.append(self.profile)
            self.profile = self._past.pop()

    def redo(self) -> None:
        if self._future:
            self._past.append(self.profile)
            self.profile = self._future.pop()

    def save(self, path: Path | None = None) -> Path:
        path = path or self.path or _unused_path(self.profile.name)
        save_profile(self.profile, path)
        trust(self.profile)
        self.path, self._saved = path, self.profile
        return path


def profiles_folder() -> Path:
    return data_folder() / "profiles"


def saved_profiles() -> list[Path]:
    """Most recently saved first."""
    return sorted(profiles_folder().glob("[!.]*.toml"), key=lambda path: -path.stat().st_mtime)


def _unused_path(name: str) -> Path:
    endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    paths = (profiles_folder() / f"{file_stem(name)}{ending}.toml" for ending in endings)
    return next(path for path in paths if not path.exists())
