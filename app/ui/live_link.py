"""The window's end of a game worker, as Qt signals."""

from concurrent.futures import ThreadPoolExecutor

from PySide6.QtCore import QObject, QTimer, Signal

from app.live.messages import Halted, PictureSlot, Seen
from capture.errors import Problem
from core.worker import Worker

_POLL_INTERVAL_MS = 16


class LiveLink(QObject):
    picture = Signal(object)
    seen = Signal(object)
    halted = Signal(str)
    news = Signal(object)  # any other message

    def __init__(self, parent: QObject, work: str = "app.live.worker:work") -> None:
        super().__init__(parent)
        self._work = work
        self._worker: Worker | None = None
        self._pictures: PictureSlot | None = None
        # A message bigger than the pipe waits for the worker, and the window must not.
        self._outbox = ThreadPoolExecutor(1)
        self._timer = QTimer(self, interval=_POLL_INTERVAL_MS)
        self._timer.timeout.connect(self._poll)

    @property
    def started(self) -> bool:
        return self._worker is not None

    def send(self, message: object) -> None:
        if not self._worker:
            self._pictures = PictureSlot()
            self._worker = Worker("game's process", self._work, self._pictures)
            self._timer.start()
        self._outbox.submit(self._worker.send, message)

    def close(self) -> None:
        self._timer.stop()
        if self._worker and self._pictures:
            self._worker.join()
            self._pictures.destroy()
        self._worker = self._pictures = None

    def _poll(self) -> None:
        assert self._worker and self._pictures
        try:
            messages = list(self._worker.receive())
        except Problem as problem:
            self.close()
            self.halted.emit(str(problem))
            return
        if (picture := self._pictures.newer()) is not None:
            self.picture.emit(picture)
        for message in messages:
            match message:
                case Seen():
                    self.seen.emit(message)
                case Halted():
                    self.halted.emit(message.reason)
                case _:
                    self.news.emit(message)
