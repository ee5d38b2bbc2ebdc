"""The profile being edited, with undo."""

import shutil
from pathlib import Path

from core.files import file_stem, profiles_folder, unused_path
from core.profile.model import Profile
from core.profile.storage import save_profile
from core.profile.trust import trust
from core.recordings import recordings_folder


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

    @property
    def own_games(self) -> Path:
        return recordings_folder(self.path or Path(self._stem))

    @property
    def _stem(self) -> str:
        return file_stem(self.profile.name)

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
        path = path or self.path or unused_path(profiles_folder(), self._stem, ".toml")
        save_profile(self.profile, path)
        trust(self.profile)
        if self.path and self.own_games.is_dir() and self.own_games != recordings_folder(path):
            shutil.copytree(self.own_games, recordings_folder(path), dirs_exist_ok=True)
        self.path, self._saved = path, self.profile
        return path


def saved_profiles() -> list[Path]:
    """Most recently saved first."""
    return sorted(profiles_folder().glob("[!.]*.toml"), key=lambda path: -path.stat().st_mtime)
