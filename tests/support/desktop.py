"""Real windows on the tests' own display."""

import os
import subprocess
from contextlib import suppress

from Xlib import X, error
from Xlib.display import Display
from Xlib.protocol.event import ClientMessage

from capture.desktop import open_desktop
from tests.support.programs import command, heard_in, toy_command, wait_for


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

    def toy(self, title="Toy", x=50, y=50):
        """A window of 300 by 200, and a function that tells what it has heard."""
        report = self.folder / f"{len(self.processes)}.heard"
        self.launch(*toy_command(report, title), cwd=self.folder)
        self.move(self.window(title), x, y)
        return self.window(title), lambda: heard_in(report)

    def demo(self, x=20, y=60):
        self.launch(*command("demo", "bounce"))
        self.move(self.window("Bounce"), x, y)
        return self.window("Bounce")

    def move(self, window, x, y):
        self.xdotool("windowmove", "--sync", window.id, x, y)

    def focus(self, window):
        self.xdotool("windowactivate", "--sync", window.id)

    def keep_above(self, window):
        target = self.x.create_resource_object("window", window.id)
        state, above = map(self.x.get_atom, ("_NET_WM_STATE", "_NET_WM_STATE_ABOVE"))
        request = ClientMessage(window=target, client_type=state, data=(32, [1, above, 0, 2, 0]))
        self.x.screen().root.send_event(request, X.SubstructureRedirectMask)
        wait_for(lambda: above in target.get_full_property(state, X.AnyPropertyType).value)

    def focused_size(self):
        with suppress(error.XError, AttributeError):  # for a moment, nobody has the focus
            geometry = self.x.get_input_focus().focus.get_geometry()
            return geometry.width, geometry.height

    def xdotool(self, *words):
        subprocess.run(["xdotool", *map(str, words)], check=True, env=os.environ)

    def keys_down(self):
        return sum(byte.bit_count() for byte in self.x.query_keymap())

    def pointer(self):
        return self.system.pointer()

    def buttons_down(self):
        return (self.x.screen().root.query_pointer().mask >> 8).bit_count()

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()
        self.system.close()
        self.x.close()
