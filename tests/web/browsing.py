"""A table run by the command, and pages on it in a real browser."""

import os
import shutil
from urllib.parse import urlsplit

from playwright.sync_api import expect

from forking import Started

expect.set_options(timeout=60_000)


def find_browser():
    """The headless shell is Chromium without its own window, and does the same in half the time."""
    first = os.environ.get("AFFRAY_BROWSER", "chromium-headless-shell")
    names = [first, "chromium", "chromium-browser", "google-chrome", "msedge"]
    return next(filter(None, map(shutil.which, names)), None)


class RunningTable:
    def __init__(self, browser=None):
        self.browser, self.contexts, self.errors = browser, [], []
        self.start()

    def start(self, *options):
        self.server = Started("affray", "serve", "--no-browser", *(options or ["--port", "0"]))
        self.process, self.link = self.server.process, self.server.first_line()
        self.port = urlsplit(self.link).port

    def restart(self, *pages):
        """The pages come back by themselves."""
        link = self.link
        for page in pages:
            page.wait_for_function("window.did_handshake")
            page.evaluate("window.fromBeforeTheRestart = true")
        self.process.kill()
        self.server.finished()
        self.start("--campaign", os.environ["AFFRAY_CAMPAIGN"])
        assert self.link == link
        for page in pages:
            page.wait_for_function("!window.fromBeforeTheRestart && window.did_handshake")

    def close(self):
        for context in self.contexts:
            context.close()
        self.process.terminate()
        complaints = self.server.finished(timeout=30).stderr
        assert "Traceback" not in complaints, complaints
        assert self.errors == []

    def open(self, link, width=1366, height=768, before=lambda page: None, **options):
        self.contexts.append(self.browser.new_context(viewport={"width": width, "height": height}, **options))
        page = self.contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", self.errors.append)
        before(page)
        page.goto(link)
        page.wait_for_function("window.did_handshake")
        return page

    def gm(self, path="", **options):
        return self.open(f"{self.link}/{path}".removesuffix("/"), **options)

    def links(self, gm, *names):
        """As the GM hands them out, but for this machine's own address."""
        press(gm, "Invite players")
        paths = [
            urlsplit(gm.get_by_label(f"Link for {name}", exact=True).get_attribute("href")).path
            for name in names
        ]
        close_dialog(gm)
        return [f"http://127.0.0.1:{self.port}{path}" for path in paths]

    def phones(self, gm, *names, **options):
        return [self.open(link, width=360, height=740, **options) for link in self.links(gm, *names)]


def press(page, label):
    page.get_by_role("button", name=label, exact=True).click()


def close_dialog(page):
    press(page, "Close")
    expect(page.locator(".q-dialog")).to_have_count(0)


def choose(page, option):
    page.locator(f'[data-option="{option}"]').click()


def pick(page, scope, label, choice):
    scope.locator(".q-select").filter(has=page.locator(f'.q-field__label:text-is("{label}")')).click()
    page.get_by_role("option", name=choice, exact=True).click()


def banner_says(page, words):
    expect(page.locator(".turn h1")).to_have_text(words)


def type_roll(page, prompt, dice):
    """By keyboard alone: the field has the focus already."""
    banner_says(page, prompt)
    expect(page.locator(".roll-form input")).to_be_focused()
    page.keyboard.type(dice)
    page.keyboard.press("Enter")
