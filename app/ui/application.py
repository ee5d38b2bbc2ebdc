"""Opens the app."""

import signal
from pathlib import Path

from agents.agent_file import open_agent
from app.ui.look import qt_application
from app.ui.main_window import MainWindow
from core.profile.storage import load_profile
from core.run.folder import Run


def run_app(target: str | None) -> None:
    if target is not None:
        _check(target)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    application = qt_application()
    window = MainWindow()
    window.open(target)
    window.show()
    application.exec()


def _check(target: str) -> None:
    """A mistake on the command line is answered there."""
    if Path(target).is_dir():
        Run.open(Path(target))
    elif target.endswith(".safetensors"):
        open_agent(Path(target))
    else:
        load_profile(target)
