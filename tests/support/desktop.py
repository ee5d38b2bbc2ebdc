"""Real windows on the tests' own display."""

import os
import subprocess

from Xlib.display import Display

from capture.desktop import open_desktop
from tests.support.programs import command, wait_for


class Desktop:
    def __init__(self, folder):
        self.folder = folder
        self.x = Display()
        self.system = open_desktop()
        self.processes = []

    def launch(self, *words, **options):
        self.processes.append(subprocess.Popen(words, **options))
        return self.processes[-1]

    def window(self, title):
        def shown():
            return [w for w in self.system.windows() if w.title == title and w.visible]

        return wait_for(shown)[0]

    def xterm(self, title, x=50, y=50, colour="white"):
        """A terminal, and a function that tells what has been typed into it."""
        typed = self.folder / f"{len(self.processes)}.typed"
        self.launch(
            *("xterm", "-T", title, "-geometry", f"40x10+{x}+{y}", "-bg", colour),
            *("-e", "sh", "-c", 'stty raw -echo; exec cat > "$0"', typed),
            stderr=subprocess.DEVNULL,
        )
        wait_for(typed.exists)
        return self.window(title), typed.read_text

    def demo(self, x=20, y=60):
        self.launch(*command("demo", "bounce"))
        self.move(self.window("Bounce"), x, y)
        return self.window("Bounce")

    def move(self, window, x, y):
        self.xdotool("windowmove", "--sync", window.id, x, y)

    def focus(self, window):
        self.xdotool("windowactivate", "--sync", window.id)

    def xdotool(self, *words):
        subprocess.run(["xdotool", *map(str, words)], check=True, env=os.environ)

    def keys_down(self):
        return sum(byte.bit_count() for byte in self.x.query_keymap())

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()
        self.system.close()
        self.x.close()
