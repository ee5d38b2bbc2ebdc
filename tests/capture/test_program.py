import os
import shlex
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

from capture.errors import BadInput, GameAway, Problem
from capture.program import ProgramSettings
from capture.source import HANDS_OFF, Controls, Setup
from tests.support.programs import has_ended, wait_for


def terminal(report):
    """Writes down where it runs, then whatever is typed."""
    script = 'stty raw -echo; exec > "$0"; printf "%s\\n" "$DISPLAY" "$HOME" "$(pwd)"; exec cat'
    command = shlex.join(["xterm", "-e", "sh", "-c", script, str(report)])
    return ProgramSettings(command=command, loading_ms=0)


def is_ready(source):
    with suppress(GameAway):
        return source.step(HANDS_OFF, [])


def test_each_copy_has_its_own_display_keys_cookie_and_folders(tmp_path):
    reports = tmp_path / "one", tmp_path / "two"
    with (
        closing(terminal(reports[0]).open(Setup(50, (300, 200)))) as one,
        closing(terminal(reports[1]).open(Setup(50, (300, 200)))) as two,
    ):
        for source, report, key in (one, reports[0], "a"), (two, reports[1], "b"):
            wait_for(lambda: is_ready(source) and report.exists())  # noqa: B023
            source.step(Controls(tapped=frozenset(key)), [])
        wait_for(lambda: [report.read_text()[-2:] for report in reports] == ["\na", "\nb"])
        assert one.picture().shape == (200, 300, 3)

        with_wrong_cookie = {"DISPLAY": one.display.name, "XAUTHORITY": two.display.cookie_file}
        probe = ["xdotool", "getmouselocation"]
        assert subprocess.run(probe, env=os.environ | with_wrong_cookie, check=False).returncode

    places = [line for report in reports for line in report.read_text().split("\n")[:3]]
    assert len(set(places)) == 6
    assert not any(Path(place).exists() for place in places)


def test_nothing_is_left_behind_when_the_owner_is_killed(tmp_path):
    script = f"""
import time
from capture.program import ProgramSettings
from capture.source import Setup
source = ProgramSettings(command={terminal(tmp_path / "report").command!r}).open(Setup(50, None))
time.sleep(60)
"""
    owner = psutil.Popen([sys.executable, "-c", script])
    wait_for(lambda: "cat" in [child.name() for child in owner.children(recursive=True)])
    children = owner.children(recursive=True)
    owner.kill()
    owner.wait()
    wait_for(lambda: all(map(has_ended, children)))
    assert not Path((tmp_path / "report").read_text().split()[1]).exists()


def test_a_program_that_is_missing_or_crashes_is_named():
    with pytest.raises(BadInput, match="no-such-game"):
        ProgramSettings(command="no-such-game --fast").open(Setup(50, None))
    crashing = ProgramSettings(command="sh -c 'echo no sound card; exit 3'")
    with (
        closing(crashing.open(Setup(50, None))) as source,
        pytest.raises(Problem, match=r"status 3\. no sound card"),
    ):
        wait_for(lambda: is_ready(source))
