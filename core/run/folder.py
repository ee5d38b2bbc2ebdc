"""The files of a run."""

import itertools
import random
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import Field, ValidationError

from capture.errors import BadInput
from capture.settings import Settings
from core.files import data_folder, file_stem, save_bytes
from core.profile.model import Profile
from core.profile.storage import explain, load_profile, save_profile

FORMAT = 1
# Whoever asks whether a run is live holds its lock for an instant.
_LOCK_PATIENCE_S = 1


class RunSettings(Settings):
    format: int = Field(FORMAT, ge=1, le=FORMAT)
    began: datetime = Field(default_factory=datetime.now)
    seed: int = Field(default_factory=lambda: random.randrange(2**31), ge=0, lt=2**63)
    actors: int | None = Field(None, ge=1, le=128)
    until_seconds: float | None = Field(None, gt=0)
    """Stop at this much active time, counted over the whole run."""
    until_steps: int | None = Field(None, ge=1)


class Run:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self.metrics_file = self.folder / "metrics.sqlite"
        self.best_agent = self.folder / "agents" / "best.safetensors"
        self.latest_agent = self.folder / "agents" / "latest.safetensors"
        self.learner_folder = self.folder / "learner"
        self.log_file = self.folder / "log.txt"
        self._profile_file = self.folder / "profile.toml"
        self._settings_file = self.folder / "run.json"

    @classmethod
    def create(cls, profile: Profile, settings: RunSettings, folder: Path | None = None) -> "Run":
        run = cls(folder or _new_folder(profile.name))
        try:
            if run.folder.exists() and any(run.folder.iterdir()):
                raise BadInput(f"{folder} is not empty. Choose another folder, or use --resume.")
            run.best_agent.parent.mkdir(parents=True)
            run.learner_folder.mkdir()
        except OSError as error:
            raise BadInput(f"{run.folder} cannot hold a run: {error.strerror}.") from error
        run.save_profile(profile)
        run.save_settings(settings)
        return run

    @classmethod
    def open(cls, folder: Path) -> "Run":
        run = cls(folder)
        if not run._settings_file.is_file():
            raise BadInput(f"{folder} is not a run: it has no {run._settings_file.name}.")
        run.settings()
        return run

    def profile(self) -> Profile:
        return load_profile(self._profile_file)

    def save_profile(self, profile: Profile) -> None:
        save_profile(profile, self._profile_file)

    def settings(self) -> RunSettings:
        try:
            return RunSettings.model_validate_json(self._settings_file.read_bytes())
        except ValidationError as error:
            if any(e["loc"] == ("format",) and "less" in e["type"] for e in error.errors()):
                raise BadInput(
                    f"{self.folder} was made by a newer Pixel Pupil. Update to open it."
                ) from error
            raise BadInput(f"{self._settings_file} is damaged:\n{explain(error)}") from error

    def save_settings(self, settings: RunSettings) -> None:
        save_bytes(self._settings_file, settings.model_dump_json(indent=2).encode())

    @contextmanager
    def owned(self, patience_s: float = _LOCK_PATIENCE_S) -> Iterator[None]:
        """The system frees the lock when its holder dies."""
        try:
            with FileLock(self.folder / "lock", timeout=patience_s):
                yield
        except Timeout as error:
            raise BadInput(f"{self.folder} is being trained already.") from error

    def is_live(self) -> bool:
        try:
            with self.owned(patience_s=0):
                return False
        except BadInput:
            return True


def all_runs() -> list[Run]:
    """The runs in the user's data folder, newest first."""
    return [Run(path.parent) for path in sorted(_runs_folder().glob("*/run.json"), reverse=True)]


def _runs_folder() -> Path:
    return data_folder() / "runs"


def _new_folder(name: str) -> Path:
    stem = f"{datetime.now():%Y-%m-%d-%H%M%S}-{file_stem(name)}"
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(path for name in names if not (path := _runs_folder() / name).exists())
