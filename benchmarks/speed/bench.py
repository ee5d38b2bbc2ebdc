"""What every measure is given. Results are kept as they come, so a stopped benchmark goes on."""

import json
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.speed.peers import Peers
from core.files import save_bytes
from core.profile.model import Profile
from core.profile.storage import load_profile, overridden
from core.profile.trust import trust

_BENCHMARKS = Path(__file__).parents[1]


class Bench:
    def __init__(self, folder: Path, peers_python: Path | None, *, quick: bool) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.quick, self.seeds = quick, [1] if quick else [1, 2, 3]
        self.peers = Peers(folder / "peers", peers_python)
        self._folder, self._path = folder, folder / ("quick.json" if quick else "full.json")
        self._results = json.loads(self._path.read_bytes()) if self._path.exists() else {}

    def once(self, name: str, measure: Callable[..., Any], *arguments: object) -> Any:
        if name not in self._results:
            self._results[name] = measure(*arguments)
            save_bytes(self._path, json.dumps(self._results, indent=1).encode())
        print(f"  {name}: {self._results[name]}", flush=True)
        return self._results[name]

    def dino_page(self) -> Path:
        page = self._folder / "games" / "dino" / "index.html"
        if not page.exists():
            subprocess.run([_BENCHMARKS / "get-web-games", self._folder / "games"], check=True)
        return page.resolve()

    def profile(self, game: str) -> Profile:
        if game == "pong":
            return load_profile(str(_BENCHMARKS / "profiles" / "pong.toml"))
        profile = load_profile(game)
        if game == "dino":
            trust(profile := overridden(profile, [], str(self.dino_page())))
        return profile
