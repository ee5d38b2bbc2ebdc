"""Gets crops from the page's canvases while they agree with a screenshot, and else from those."""

import base64
from collections.abc import Sequence
from typing import cast

import cv2
import numpy as np

from capture.crops import Crop, Pixels, Size, cut
from capture.web.events import Event
from capture.web.tab import Answer, Tab

# How far, of 255, a crop from the canvases may be from the screenshot's.
MEAN_TOLERANCE = 2
PIXEL_TOLERANCE = 48
_STEPS_BETWEEN_COMPARISONS = 500
_FIRST_PATIENCE = 2  # quiet steps before the canvases are tried


class Camera:
    def __init__(self, tab: Tab) -> None:
        self.frame = 0
        """The page's own count of frames."""
        self.steps = self.screenshot_steps = 0
        self._tab = tab
        self._crops: Sequence[Crop] = ()
        self._asked: list[object] = []
        self._from_canvases: list[Pixels] | None = None  # the last step's, while they are trusted
        self._screenshot: Pixels | None = None  # while it still holds
        self._are_hidden = self._has_iframes = self._missed_change = False
        self._quiet_steps, self._patience = 0, _FIRST_PATIENCE

    async def step(
        self, events: Sequence[Event], frames: int, crops: Sequence[Crop]
    ) -> list[Pixels]:
        if crops != self._crops:
            self._aim(crops)
        self.steps += 1
        before = None
        if self._from_canvases is None and frames and any(crop.max_of_two for crop in crops):
            last = frames - 1
            await self._play([event for event in events if event.frame < last], last)
            before = await self.picture()
            events, frames = [e._replace(frame=0) for e in events if e.frame == last], 1
        answer = await self._play(events, frames)
        is_due = self._quiet_steps % _STEPS_BETWEEN_COMPARISONS == 0
        if "crops" in answer and self._from_canvases and not answer["changed"] and not is_due:
            self._from_canvases = self._unpacked(answer["crops"], self._from_canvases)
            return self._from_canvases
        self._from_canvases = None
        self.screenshot_steps += self._screenshot is None
        picture = await self.picture()
        if answer["canvases"] and self._quiet_steps >= self._patience:
            await self._compare(picture)
        return [cut(crop, picture, before) for crop in crops]

    async def picture(self) -> Pixels:
        if self._screenshot is None:
            if self._are_hidden or self._has_iframes:
                self._missed_change |= (await self._tab.order(shows=True))["changed"]
                self._are_hidden = False
            self._screenshot = decoded(await self._tab.screenshot())
        return self._screenshot

    async def glimpse(self, size: Size) -> Pixels:
        """At half the size from the canvases, while they are trusted."""
        if self._from_canvases is not None and self._screenshot is None:
            width, height = size[0] // 2, size[1] // 2
            whole = (0, 0, 2 * width, 2 * height), (width, height), "colour", False
            answer = await self._tab.order(glimpse=whole, hidden=self._are_hidden)
            self._missed_change |= answer["changed"]
            if "glimpse" in answer:
                return _pixels(answer["glimpse"], (height, width, 3))
        return await self.picture()

    def _aim(self, crops: Sequence[Crop]) -> None:
        self._crops, self._patience = crops, _FIRST_PATIENCE
        self._from_canvases = self._screenshot = None
        self._asked = [(c.rect, c.size or c.rect.size, c.colours, c.max_of_two) for c in crops]

    async def _play(self, events: Sequence[Event], frames: int) -> Answer:
        # Canvases that we read ourselves are hidden, which spares the browser from showing them.
        cuts = self._from_canvases is not None
        answer = await self._tab.play(events, frames, crops=self._asked, cuts=cuts, hidden=cuts)
        self._are_hidden, self._has_iframes = cuts, bool(answer["iframes"])
        answer["changed"] |= self._missed_change
        self._missed_change = False
        self.frame = answer["frame"]
        self._quiet_steps = 0 if answer["changed"] else self._quiet_steps + 1
        if answer["changed"] or answer["canvases"] or not self._asked:
            self._screenshot = None
        return answer

    async def _compare(self, picture: Pixels) -> None:
        changed = (await self._tab.order(hidden=True, shows=True))["changed"]
        png = await self._tab.screenshot()
        answer = await self._tab.order(crops=self._asked, cuts=True, png=png)
        if "crops" in answer and not changed:
            truths = [cut(crop, picture) for crop in self._crops]
            crops = self._unpacked(answer["crops"], truths)
            if all(map(agree, crops, truths)):
                self._from_canvases, self._patience = crops, _FIRST_PATIENCE
                return
        self._quiet_steps, self._patience = 0, min(self._patience * 2, _STEPS_BETWEEN_COMPARISONS)

    def _unpacked(self, texts: list[str], last: list[Pixels]) -> list[Pixels]:
        """An empty text stands for a crop that has not changed."""
        return [
            _pixels(text, old.shape) if text else old for text, old in zip(texts, last, strict=True)
        ]


def _pixels(text: str, shape: tuple[int, ...]) -> Pixels:
    return np.frombuffer(base64.b64decode(text), np.uint8).reshape(shape)


def agree(one: Pixels, other: Pixels) -> bool:
    difference = cv2.absdiff(one, other)
    return bool(difference.mean() <= MEAN_TOLERANCE and difference.max() <= PIXEL_TOLERANCE)


def decoded(png: str) -> Pixels:
    return cast(
        Pixels, cv2.imdecode(np.frombuffer(base64.b64decode(png), np.uint8), cv2.IMREAD_COLOR_RGB)
    )
