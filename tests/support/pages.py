"""Small web games written on the spot, and a server on loopback for them."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from capture.crops import Crop, Rect
from capture.source import Controls

SIZE = 200, 100
WHOLE = [Crop(Rect(0, 0, *SIZE))]

# A bar that grows by a pixel each frame while Right is held, and a lamp of a random colour.
RUNNER = """
<canvas width=200 height=100 style="display: block; STYLE"></canvas>
<script>
const pen = document.querySelector("canvas").getContext("2d");
let length = 1, held = false;
onkeydown = onkeyup = (event) => { if (ACCEPTS) held = event.type === "keydown"; };
function draw() {
  length += held;
  pen.clearRect(0, 0, 200, 100);
  pen.fillStyle = "#f00";
  pen.fillRect(0, 10, length, 20);
  pen.fillStyle = `rgb(0, ${Math.random() * 255}, 255)`;
  pen.fillRect(0, 60, 20, 20);
}
LOOP
</script>
"""
_FRAMES = "(function frame() { draw(); requestAnimationFrame(frame); })();"
RIGHT = Controls(held=frozenset({"right"}))


def runner(style="", accepts="event.keyCode === 39", loop=_FRAMES):
    return RUNNER.replace("STYLE", style).replace("ACCEPTS", accepts).replace("LOOP", loop)


def write_page(folder, body, name="index.html"):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(f'<!doctype html><meta charset=utf-8><body style="margin:0">{body}')
    return folder / name


def bar_length(picture):
    return int((picture[20] == [255, 0, 0]).all(axis=1).sum())


def in_page(source, script):
    """What the page knows, for a test to judge by."""
    return source._browser.run(source._tab._page.evaluate(script))


@contextmanager
def served(folder):
    """Gives the server's address, and the paths that it has been asked for."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()
