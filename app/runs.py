"""Starting, extending and following runs, for the terminal and the window alike."""

import subprocess

from capture.companion import module_command
from core.run.folder import Run, RunSettings
from core.run.metrics import Metrics, Status


def share_done(status: Status, settings: RunSettings) -> float | None:
    """None for a run that goes on until it is stopped."""
    limits = (status.active_seconds, settings.until_seconds), (status.steps, settings.until_steps)
    return max((min(done / limit, 1) for done, limit in limits if limit), default=None)


def extend(run: Run, minutes: float | None, steps: int | None) -> None:
    """Allow this much more. Given neither, a run keeps what it has left, or loses its limit."""
    with run.owned(), Metrics(run) as metrics:
        status, settings = metrics.stored_status(), run.settings()
        if minutes or steps or share_done(status, settings) == 1:
            limits = {
                "until_seconds": minutes and status.active_seconds + minutes * 60,
                "until_steps": steps and status.steps + steps,
            }
            run.save_settings(settings.model_copy(update=limits))


def train_in_background(run: Run) -> "subprocess.Popen[bytes]":
    """The training outlives whoever started it."""
    with run.log_file.open("ab") as log:
        return subprocess.Popen(
            module_command("app", "train", "--resume", str(run.folder)),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
