import os

import pytest
from playwright.sync_api import sync_playwright

from browsing import RunningTable, find_browser


@pytest.fixture(scope="module")
def browser():
    if not find_browser():
        missing = "no Chromium on PATH: install it, or name a browser in AFFRAY_BROWSER"
        (pytest.fail if os.environ.get("AFFRAY_REQUIRE_BROWSER") else pytest.skip)(missing)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser())


@pytest.fixture
def table(browser):
    running = RunningTable(browser)
    yield running
    running.close()
