from contextlib import ExitStack, closing

import pytest

from capture.source import Setup
from capture.web.browser import SharedBrowser
from capture.web.settings import WebSettings
from tests.support.pages import SIZE, write_page


@pytest.fixture(scope="module", autouse=True)
def one_browser():
    with SharedBrowser.borrowed():
        yield


@pytest.fixture
def open_page(tmp_path):
    """Takes a page's body, or an address."""

    def open_page(body="", seed=1, **settings):
        usual = {"width": SIZE[0], "height": SIZE[1], "delay_ms": 0, "loading_ms": 0}
        address = str(write_page(tmp_path / "game", body)) if body else ""
        source = WebSettings(**usual | {"address": address} | settings).open(Setup(67, None, seed))
        return opened.enter_context(closing(source))

    with ExitStack() as opened:
        yield open_page
