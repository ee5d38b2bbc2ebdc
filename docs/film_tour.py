"""Films the real app for the README, with the training sped up.

xvfb-run -s "-screen 0 1280x720x24" python docs/film_tour.py
"""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QEventLoop, QPointF, Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from app.ui.look import qt_application
from app.ui.main_window import MainWindow

OUT = Path(__file__).parent / "images" / "tour.gif"
FRAME_MS = 100


class Tour:
    def __init__(self) -> None:
        self.window = MainWindow()
        self.window.resize(1200, 660)
        self.window.show()
        self.frames: list[Image.Image] = []

    def click(self, text: str) -> None:
        buttons = self.window.findChildren(QAbstractButton)
        next(button for button in buttons if button.text() == text and button.isVisible()).click()

    def wait_for(self, condition: Callable[[], object]) -> None:
        while not condition():
            pause(100)

    def film(self, frames: int, speed: int = 1) -> None:
        for _ in range(frames):
            pause(FRAME_MS * speed - 20)  # grabbing takes the rest
            image = self.window.grab().toImage().convertToFormat(QImage.Format.Format_RGB888)
            pixels = np.array(image.constBits()).reshape(image.height(), image.width(), 3)
            self.frames.append(Image.fromarray(pixels))

    def save(self) -> None:
        """With one palette, a frame need only hold what has changed."""
        palette = Image.fromarray(
            np.vstack([np.asarray(frame) for frame in self.frames[::10]])
        ).quantize(255, Image.Quantize.FASTOCTREE, kmeans=1)
        first, *rest = (f.quantize(palette=palette, dither=Image.Dither.NONE) for f in self.frames)
        first.save(OUT, save_all=True, append_images=rest, duration=FRAME_MS, loop=0)


def pause(milliseconds: int) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def main() -> None:
    qt_application()
    tour = Tour()
    window, train = tour.window, tour.window.train
    tour.wait_for(lambda: window.setup.preview.pixels is not None)
    pause(1500)
    tour.film(20)
    tour.click("Start training")
    tour.wait_for(lambda: train.followed and train.followed.status.steps)
    tour.film(50, speed=15)
    tour.click("Stop and save")
    tour.wait_for(lambda: not train.is_training)

    chart = train.charts.score
    late = QPointF(chart.view.viewRange()[0][1] * 0.6, 1)
    place = chart.mapFromScene(chart.view.mapViewToScene(late))
    QTest.mouseClick(chart.viewport(), Qt.MouseButton.LeftButton, pos=place)
    tour.wait_for(lambda: train.charts.clip.picture.pixels is not None)
    tour.film(25)

    window.tabs.setCurrentWidget(window.play)
    tour.wait_for(lambda: window.play.agent)
    tour.click("Where it looks")
    tour.click("Play")
    tour.wait_for(lambda: len(window.play.timeline.moments) > 100)
    tour.film(45)
    window.close()
    tour.save()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["PIXELPUPIL_HOME"] = home
        main()
