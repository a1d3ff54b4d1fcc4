"""A real, headless Chromium, and pages that may neither complain nor reach for the network."""

import contextlib
import os
import shutil
from pathlib import Path

import pytest

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 740}
MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)>"

_NAMES = ("chromium", "chromium-browser", "google-chrome")
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@contextlib.contextmanager
def chromium():
    """CI may not skip."""
    program = os.environ.get("DICESIM_CHROMIUM") or next(
        filter(None, map(shutil.which, _NAMES)), ""
    )
    if not program:
        missing = pytest.fail if os.environ.get("CI") else pytest.skip
        missing("no browser: install Chromium, or name it in DICESIM_CHROMIUM")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_QUIET)
        yield browser
        browser.close()


@contextlib.contextmanager
def opened(browser, file, size=DESKTOP):
    address, troubles = Path(file).resolve().as_uri(), []
    page = browser.new_page(viewport=size, offline=True)
    page.on("console", lambda message: troubles.append(message.text))
    page.on("pageerror", lambda error: troubles.append(str(error)))
    page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda r: r.url.startswith((address, "data:")) or troubles.append(r.url))
    page.goto(address)
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
    page.close()
    assert troubles == []
