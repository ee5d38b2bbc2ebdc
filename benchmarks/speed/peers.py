"""Runs the scripts in benchmarks/peers, in an environment of their own."""

import json
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

_ROOT = Path(__file__).parents[2]
_CONSTRAINTS = _ROOT / "constraints.txt"  # so that both have the same torch


class Peers:
    def __init__(self, folder: Path, python: Path | None) -> None:
        self._folder, self._python = folder.resolve(), python

    def run(self, script: str, *arguments: object, within: tuple[str, ...] = ()) -> Any:
        """Gives the JSON on the script's last line."""
        self._python = self._python or self._install()
        command = [
            *within,
            *map(str, [self._python, "-m", f"benchmarks.peers.{script}", *arguments]),
        ]
        done = subprocess.run(command, cwd=_ROOT, stdout=subprocess.PIPE, text=True, check=True)
        return json.loads(done.stdout.splitlines()[-1])

    def _install(self) -> Path:
        python = Path(sysconfig.get_path("scripts", "venv", {"base": str(self._folder)}), "python")
        subprocess.run([sys.executable, "-m", "venv", self._folder], check=True)
        wanted = "-r", _ROOT / "benchmarks/peers/requirements.txt", "-c", _CONSTRAINTS
        subprocess.run([python, "-m", "pip", "install", "--quiet", *wanted], check=True)
        return python
