"""Answers a page's requests: from a local folder, from our cache, or else from the network."""

import mimetypes
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from playwright.async_api import Error, Request, Response, Route

# The same wherever the folder is, so that prepared storage still fits. No server listens there.
LOCAL_ORIGIN = "http://game.localhost"
_MOST_CACHED_BYTES = 500_000_000
_ASSETS = "image", "script", "stylesheet", "font", "media"
_TRANSPORT_HEADERS = "content-encoding", "content-length", "transfer-encoding"
# Python's own table, as the one in Windows' registry often has scripts down as plain text.
_TYPES = mimetypes.MimeTypes()


class _Asset(NamedTuple):
    headers: dict[str, str]
    body: bytes


class Site:
    def __init__(self, address: str, page: Path | None) -> None:
        self.url = f"{LOCAL_ORIGIN}/{quote(page.name)}" if page else address
        self.takes_made_up_keys: bool | None = None
        """Unknown until a copy has tried."""
        self.is_on_trial = False
        self.redraws_each_frame = True
        """Until a copy finds otherwise. While it does, WebGL draws only a step's last frame."""
        self._folder = page.parent.resolve() if page else None
        self._assets: dict[tuple[str, str], _Asset] = {}
        self._cached_bytes = 0

    async def answer(self, route: Route) -> None:
        request = route.request
        if self._folder and request.url.startswith(f"{LOCAL_ORIGIN}/"):
            await self._serve_file(route, self._folder)
        elif request.method == "GET" and (asset := self._assets.get(_key(request))):
            await route.fulfill(headers=asset.headers, body=asset.body)
        else:
            await route.continue_()

    async def remember(self, response: Response) -> None:
        """The browser does the fetching, so that its own rules on who may read what still hold."""
        request, headers = response.request, response.headers
        is_file = request.resource_type in _ASSETS or {"etag", "last-modified"} & headers.keys()
        is_fixed = request.method == "GET" and "no-store" not in headers.get("cache-control", "")
        is_new = _key(request) not in self._assets and not request.url.startswith(LOCAL_ORIGIN)
        has_room = self._cached_bytes < _MOST_CACHED_BYTES
        if response.status == 200 and is_file and is_fixed and is_new and has_room:
            with suppress(Error):  # the page may have gone meanwhile
                body = await response.body()
                kept = {name: headers[name] for name in headers.keys() - _TRANSPORT_HEADERS}
                self._assets[_key(request)] = _Asset(kept, body)
                self._cached_bytes += len(body)

    async def _serve_file(self, route: Route, folder: Path) -> None:
        # Without this header, Playwright would let any origin read the answer.
        headers = {"access-control-allow-origin": LOCAL_ORIGIN}
        try:
            path = (folder / unquote(urlsplit(route.request.url).path).lstrip("/")).resolve()
            path.relative_to(folder)
            body = path.read_bytes()
        except (OSError, ValueError):
            await route.fulfill(status=404, headers=headers)
            return
        kind = _TYPES.guess_type(path.name)[0] or "application/octet-stream"
        await route.fulfill(headers=headers, content_type=kind, body=body)


def _key(request: Request) -> tuple[str, str]:
    return request.url, request.headers.get("origin", "")
