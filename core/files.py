"""Saving files whole, and where the user's files live."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

_REPLACE_ATTEMPTS = 20


def data_folder() -> Path:
    chosen = os.environ.get("PIXELPUPIL_HOME")
    return Path(chosen) if chosen else platformdirs.user_data_path("PixelPupil", appauthor=False)


def file_stem(name: str) -> str:
    """A name that the user typed, made fit for a file on any system."""
    words = "".join(letter if letter.isalnum() else " " for letter in name.lower()).split()
    return "-".join(words)[:60] or "game"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch path that takes the place of `path` only once it is written whole."""
    scratch = path.with_name(f".partial-{path.name}")
    try:
        yield scratch
        with scratch.open("rb+") as file:
            os.fsync(file.fileno())
        # Windows refuses for as long as anyone, a virus scanner perhaps, has the old file open.
        for _ in range(_REPLACE_ATTEMPTS):
            with suppress(PermissionError):
                scratch.replace(path)
                return
            time.sleep(0.1)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def save_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)
