"""One page in a browser context of its own, with our script in every frame."""

import json
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any, Literal, Self, cast
from urllib.parse import urlsplit

from playwright.async_api import Browser, BrowserContext, CDPSession, Error, Page, Route

from capture.errors import Problem
from capture.web.events import KEY_FIELDS, Change, Event, PointerMove
from capture.web.settings import WebSettings
from capture.web.site import Site
from resources import PAGE_SCRIPTS
from resources.games import FRAME_MS

Answer = dict[str, Any]

_SCRIPTS = "clock", "frames", "loading", "sounds", "webgl", "layers", "crops", "steps"
_LOAD_TIMEOUT_MS = 60_000
_LOADING_FRAMES_AT_ONCE = 30


class Tab:
    def __init__(
        self,
        settings: WebSettings,
        site: Site,
        context: BrowserContext,
        page: Page,
        line: CDPSession,
    ) -> None:
        self.loads = 0
        self.runs_freely = False
        self.makes_up_keys = False
        self._settings, self._site = settings, site
        self._context, self._page, self._line = context, page, line
        self._script: Any = None
        self._home: str | None = None
        self._origins: set[str] = set()

    @classmethod
    async def open(cls, browser: Browser, settings: WebSettings, site: Site) -> Self:
        context = await browser.new_context(
            viewport={"width": settings.width, "height": settings.height},
            accept_downloads=False,
            service_workers="block",  # they would answer requests behind our back
        )
        page = await context.new_page()
        tab = cls(settings, site, context, page, await context.new_cdp_session(page))
        await context.route("**/*", tab._answer)
        context.on("response", site.remember)
        context.on("page", lambda popup: popup.close())
        page.on("dialog", lambda dialog: dialog.accept())
        page.on("framenavigated", lambda frame: tab._origins.add(_origin(frame.url)))
        return tab

    async def load(self, seed: int) -> None:
        if self.loads:
            self._home = None
            await self._page.goto("about:blank")  # first, as a page may save on its way out
            await self._script.close()
        await self._prepare_storage()
        self._script = await self._context.add_init_script(_script(seed))
        self.loads += 1
        try:
            response = await self._page.goto(self._site.url, timeout=_LOAD_TIMEOUT_MS)
        except Error as error:
            reason = error.message.splitlines()[0].removeprefix("Page.goto: ")
            raise Problem(f"The page could not be opened: {reason}") from error
        if response and response.status >= 400:
            raise Problem(f"{self._site.url} answered {response.status} {response.status_text}.")
        self._home = _without_query(self._page.url)
        frames = round(self._settings.loading_ms / FRAME_MS)
        for done in range(0, frames, _LOADING_FRAMES_AT_ONCE):
            await self.order(frames=min(frames - done, _LOADING_FRAMES_AT_ONCE))

    async def play(self, events: Sequence[Event], frames: int, **order: Any) -> Answer:
        """Made-up keys ride along with the frames. A trusted event needs a trip of its own."""
        done, changed, keys = 0, False, list[tuple[object, ...]]()
        for event in events:
            if self.makes_up_keys and isinstance(event, Change) and event.is_key:
                keys.append((event.frame - done, event.down, *KEY_FIELDS[event.key]))
                continue
            if event.frame > done:
                passing = event.frame - done
                changed |= (await self.order(frames=passing, keys=keys))["changed"]
                keys = [(0, *key[1:]) for key in keys if key[0] == passing]
                done = event.frame
            await self._send_trusted(event)
        answer = await self.order(frames=frames - done, keys=keys, **order)
        return answer | {"changed": changed or answer["changed"]}

    async def order(self, **order: Any) -> Answer:
        order |= {"free": self.runs_freely, "sparesDrawing": self._site.redraws_each_frame}
        call = f"pixelPupilStep({json.dumps(order)})"
        request = {"expression": call, "awaitPromise": True, "returnByValue": True}
        try:
            reply = await self._line.send("Runtime.evaluate", request)
        except Error:  # some games begin again by reloading themselves
            await self._page.wait_for_load_state()
            reply = await self._line.send("Runtime.evaluate", request)
        if failure := reply.get("exceptionDetails"):
            raise Error(failure["exception"].get("description", failure["text"]))
        answer: Answer = reply["result"]["value"]
        if answer["lacksAFrame"]:
            self._site.redraws_each_frame = False
            raise Error("It needed a frame that was not drawn.")
        return answer

    async def screenshot(self) -> str:
        """A PNG in base64."""
        reply = await self._line.send("Page.captureScreenshot", {"optimizeForSpeed": True})
        return str(reply["data"])

    async def heap_bytes(self) -> int:
        usage = await self._line.send("Runtime.getHeapUsage")
        return int(usage["usedSize"] + usage.get("backingStorageSize", 0))

    async def storage(self) -> str:
        """Without cookies: a profile is for sharing, and they may hold a login."""
        origins = (await self._context.storage_state(indexed_db=True))["origins"]
        return json.dumps(origins) if origins else ""

    async def close(self) -> None:
        with suppress(Error):
            await self._context.close()

    async def _prepare_storage(self) -> None:
        if storage := self._settings.storage:
            await self._context.set_storage_state({"cookies": [], "origins": json.loads(storage)})
        elif self.loads:
            await self._context.clear_cookies()
            for origin in self._origins:
                everything = {"origin": origin, "storageTypes": "all"}
                await self._line.send("Storage.clearDataForOrigin", everything)

    async def _send_trusted(self, event: Event) -> None:
        mouse, keyboard = self._page.mouse, self._page.keyboard
        if isinstance(event, PointerMove):
            await mouse.move(*event.to)
        elif event.is_key:
            await (keyboard.down if event.down else keyboard.up)(KEY_FIELDS[event.key][1])
        else:
            button = cast(Literal["left", "middle", "right"], event.key.removeprefix("mouse_"))
            await (mouse.down if event.down else mouse.up)(button=button)

    async def _answer(self, route: Route) -> None:
        with suppress(Error):  # the page may have gone meanwhile
            if self._leads_away(route):
                await route.fulfill(status=204)  # which leaves the page as it is
            else:
                await self._site.answer(route)

    def _leads_away(self, route: Route) -> bool:
        request = route.request
        if not request.is_navigation_request():
            return False
        try:
            frame = request.frame
        except Error:  # a pop-up, which has no frame yet
            return True
        if frame.parent_frame:
            return False
        return frame.page != self._page or self._home not in (None, _without_query(request.url))


def _script(seed: int) -> str:
    return f"(() => {{\nconst CONFIG = {json.dumps({'seed': seed})};\n{_source()}}})();"


@cache
def _source() -> str:
    return "\n".join((PAGE_SCRIPTS / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)


def _origin(url: str) -> str:
    return urlsplit(url)._replace(path="", query="", fragment="").geturl()


def _without_query(url: str) -> str:
    return urlsplit(url)._replace(query="", fragment="").geturl()
