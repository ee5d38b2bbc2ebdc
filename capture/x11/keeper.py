"""Runs one command on an Xvfb of its own, and removes every trace once its parent is gone."""

import json
import os
import secrets
import select
import signal
import socket
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

# Through these a program would find the user's own desktop, settings or saves.
_USERS_SESSION = (
    "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "SESSION_MANAGER", "XDG_SESSION_TYPE",
    "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME",
    "QT_QPA_PLATFORM", "GDK_BACKEND", "SDL_VIDEODRIVER",
)  # fmt: skip
_FAMILY_LOCAL = 256
_GRACE_S = 2


@contextmanager
def _running(command: list[str], **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True, **options)
    try:
        yield process
    finally:
        _signal_group(process, signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            process.wait(_GRACE_S)
        _signal_group(process, signal.SIGKILL)
        process.wait()


def _signal_group(leader: "subprocess.Popen[bytes]", number: int) -> bool:
    try:
        os.killpg(leader.pid, number)
    except ProcessLookupError:
        return False
    return True


def _write_cookie(path: Path, number: str, cookie: bytes) -> None:
    fields = socket.gethostname().encode(), number.encode(), b"MIT-MAGIC-COOKIE-1", cookie
    entry = b"".join(struct.pack(">H", len(field)) + field for field in fields)
    path.write_bytes(struct.pack(">H", _FAMILY_LOCAL) + entry)


def _start_display(stack: ExitStack, screen: str, cookie_file: Path) -> str:
    cookie = secrets.token_bytes(16)
    _write_cookie(
        cookie_file, "", cookie
    )  # the server ignores the number, which it has yet to pick
    options = ["-screen", "0", f"{screen}x24", "-auth", str(cookie_file), "-displayfd", "1"]
    command = ["Xvfb", *options, "-nolisten", "tcp", "-noreset", "-nocursor"]
    server = stack.enter_context(
        _running(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    )
    assert server.stdout
    if not (number := server.stdout.readline().decode().strip()):
        raise OSError("Xvfb did not start")
    _write_cookie(cookie_file, number, cookie)
    return f":{number}"


def _environment(folder: Path, display: str, cookie_file: Path) -> dict[str, str]:
    environment = {key: value for key, value in os.environ.items() if key not in _USERS_SESSION}
    for variable, name in ("HOME", "home"), ("PWD", "work"), ("XDG_RUNTIME_DIR", "run"):
        (folder / name).mkdir(mode=0o700)
        environment[variable] = str(folder / name)
    return environment | {
        "DISPLAY": display,
        "XAUTHORITY": str(cookie_file),
        "TMPDIR": environment["XDG_RUNTIME_DIR"],
        "SDL_AUDIODRIVER": "dummy",
    }


def _tell(**news: str) -> None:
    with suppress(OSError):
        os.write(sys.stdout.fileno(), f"{json.dumps(news)}\n".encode())


def _keep(stack: ExitStack, screen: str, command: list[str]) -> None:
    folder = Path(
        stack.enter_context(
            tempfile.TemporaryDirectory(prefix="pixelpupil-", ignore_cleanup_errors=True)
        )
    )
    cookie_file, log = folder / "cookie", folder / "log"
    display = _start_display(stack, screen, cookie_file)
    environment = _environment(folder, display, cookie_file)
    output = stack.enter_context(log.open("wb"))
    game = stack.enter_context(
        _running(command, env=environment, cwd=environment["PWD"], stdout=output, stderr=output)
    )
    _tell(display=display, cookie_file=str(cookie_file))
    # A launcher script may end while the game that it started lives on in its group.
    while game.poll() is None or _signal_group(game, 0):
        if select.select([sys.stdin], [], [], 0)[0]:
            return
        time.sleep(0.1)
    last_words = log.read_text(errors="replace").strip()[-400:]
    _tell(failure=f"{command[0]} ended with status {game.returncode}. {last_words}".strip())
    sys.stdin.read()


def main(screen: str, *command: str) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with ExitStack() as stack:
        try:
            _keep(stack, screen, list(command))
        except OSError as error:
            _tell(failure=f"{command[0]} could not be started: {error}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
