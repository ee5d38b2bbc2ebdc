"""Starting, extending and following runs, for the terminal and the window alike."""

import subprocess
import weakref

from capture.companion import module_command
from core.profile.model import Profile
from core.run.folder import Run, RunSettings
from core.run.metrics import ENDED, EpisodeRow, Metrics, ProgressRow, Request, Status


def share_done(status: Status, settings: RunSettings) -> float | None:
    """None for a run that goes on until it is stopped."""
    limits = (status.active_seconds, settings.until_seconds), (status.steps, settings.until_steps)
    return max((min(done / limit, 1) for done, limit in limits if limit), default=None)


def extend(run: Run, profile: Profile, minutes: float | None, steps: int | None) -> None:
    """Allow this much more. Given neither, a run keeps what it has left, or loses its limit."""
    with run.owned(), Metrics(run) as metrics:
        if profile != run.profile():  # its game has moved
            run.save_profile(profile)
        status, settings = metrics.stored_status(), run.settings()
        if minutes or steps or share_done(status, settings) == 1:
            limits = {
                "until_seconds": minutes and status.saved_seconds + minutes * 60,
                "until_steps": steps and status.saved_steps + steps,
            }
            run.save_settings(settings.model_copy(update=limits))


class FollowedRun:
    """A run as the window sees it, whoever is training it."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.profile = run.profile()
        self.settings = run.settings()
        self.metrics = Metrics(run)
        weakref.finalize(self, self.metrics.close)
        self.status = self.metrics.status()
        self.episodes: list[EpisodeRow] = []
        self.progress: list[ProgressRow] = []
        self._process: subprocess.Popen[bytes] | None = None
        self._launching = False

    @property
    def is_live(self) -> bool:
        return self.status.state not in ENDED

    @property
    def is_playing(self) -> bool:
        return self.status.state in ("collecting", "learning")

    def train(self) -> None:
        """In a process that outlives the window."""
        self.profile, self.settings = self.run.profile(), self.run.settings()
        self._launching = True
        with self.run.log_file.open("wb") as log:
            self._process = subprocess.Popen(
                module_command("app", "train", "--resume", str(self.run.folder)),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),  # Windows' way to detach
            )
        self.refresh()

    def request(self, request: Request) -> None:
        if request == "stop" and self._launching and self._process:
            self._process.terminate()  # it is not listening for requests yet
        self.metrics.request(request)

    def refresh(self) -> None:
        exit_status = self._process.poll() if self._process else 0
        status = self.metrics.status()
        self._launching &= status.state in ENDED
        if exit_status is None and self._launching:
            status.state, status.message = "starting", ""
        elif exit_status and exit_status > 0 and status.state != "failed":
            last_words = self.run.log_file.read_text(errors="replace").strip().splitlines()[-1:]
            status.state, status.message = "failed", "".join(last_words)
        if status.steps < self.status.steps:  # it went back to its last save
            self.episodes, self.progress = [], []
        self.status = status
        self.episodes += self.metrics.episodes(skip=len(self.episodes))
        self.progress += self.metrics.progress(skip=len(self.progress))


def run_title(run: Run) -> str:
    """Its game, and when it began."""
    return f"{run.profile().name} · {run.settings().began:%d %b %H:%M}"
