"""The settings in which some runs differ."""

from collections.abc import Iterator
from typing import Any

from core.run.folder import Run

_LONGEST_VALUE = 40
_RUN_SETTINGS = {"seed", "actors", "machine_share"}


def differences(runs: list[Run]) -> dict[str, list[str]]:
    """Each setting by the name that `--set` knows it by, with its value in each run."""
    tables = [dict(_settings(run)) for run in runs]
    names = dict.fromkeys(name for table in tables for name in table)
    values = {name: [table.get(name) for table in tables] for name in names}
    return {
        name: [_shown(value) for value in row]
        for name, row in values.items()
        if any(value != row[0] for value in row)
    }


def _settings(run: Run) -> Iterator[tuple[str, object]]:
    yield from _flattened(run.profile().model_dump(mode="json"), "")
    yield from run.settings().model_dump(include=_RUN_SETTINGS).items()
    yield "recorded games studied", len(list(run.studied_games.glob("*")))


def _flattened(data: Any, path: str) -> Iterator[tuple[str, object]]:
    if isinstance(data, list) and any(isinstance(part, dict) for part in data):
        data = dict(enumerate(data))
    if isinstance(data, dict):
        for key, part in data.items():
            yield from _flattened(part, f"{path}.{key}" if path else key)
    else:
        yield path, data


def _shown(value: object) -> str:
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    if value is None:
        return "–"
    return text if len(text) <= _LONGEST_VALUE else f"…{text[-_LONGEST_VALUE:]}"
