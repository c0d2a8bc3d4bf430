"""A real browser, which reaches for nothing but the pages that it is given."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import sync_playwright

from test.support.needs import CHROMIUM

LANDSCAPE, PORTRAIT = {"width": 1024, "height": 600}, {"width": 1080, "height": 1920}
_QUIET = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.*"]
_PATIENCE_MS = 90_000


@contextmanager
def browser_page() -> Iterator[Any]:
    with sync_playwright() as playwright:
        is_root = os.geteuid() == 0  # for whom Chromium's sandbox does not start
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM, args=_QUIET, chromium_sandbox=not is_root
        )
        page = browser.new_page(viewport=LANDSCAPE, has_touch=True)  # type: ignore[arg-type]
        page.set_default_timeout(_PATIENCE_MS)
        yield page
        browser.close()
