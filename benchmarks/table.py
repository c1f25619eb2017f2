"""The table in real Chromium. Its browsers share the machine's cores with the server."""

import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from measure import AFFRAY, ENCOUNTERS, report
from playwright.sync_api import Page, sync_playwright

from affray import Campaign
from affray.encounters.files import Source
from affray.referee import steps

CLICKS = 60

# The time of the first frame after the newest line of the log changed.
WATCH_LOG = """() => {
    const log = document.querySelector("[role=log]");
    new MutationObserver(() => requestAnimationFrame(() => (window.updated ??= Date.now()))).observe(log, { childList: true });
}"""
NEXT_UPDATE = "async () => { while (!window.updated) await new Promise((go) => setTimeout(go, 20)); return window.updated }"
CLICK = "(which) => { const at = Date.now(); document.querySelector(which).click(); return at }"
CLICK_AND_WAIT_FOR_ODDS = """async () => {
    const pause = () => new Promise((go) => setTimeout(go, 2));
    const at = performance.now(), before = document.querySelector("[role=log]").textContent;
    document.querySelector("[data-keys='0']").click();
    while (document.querySelector("[role=log]").textContent === before || !document.querySelector(".odds .current")) await pause();
    return [performance.now() - at, document.querySelector(".headline .note").textContent];
}"""


@contextmanager
def running_table(campaign: Path) -> Iterator[tuple[str, object]]:
    environment = os.environ | {"AFFRAY_CAMPAIGN": str(campaign), "XDG_STATE_HOME": str(campaign.parent)}
    command = [AFFRAY, "serve", "--no-browser", "--port", "0"]
    server = subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    )
    with server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def open_page(link: str, width: int = 1366) -> Page:
            page = browser.new_page(viewport={"width": width, "height": 768})
            page.goto(link)
            page.wait_for_function("window.did_handshake")
            return page

        try:
            yield server.stdout.readline().strip(), open_page
        finally:
            server.terminate()


def long_fight(a_side: int) -> Source:
    sheet = f'count = {a_side}, hp = 50000, str = 3, abilities = [{{ name = "Cut", damage = "1d8", inflicts = "poison" }}]'
    return Source(
        "Long",
        f'ruleset = "ubber"\nheroes = [{{ name = "Hero", {sheet} }}]\nenemies = [{{ name = "Foe", {sheet} }}]',
    )


def click_to_every_screen() -> None:
    for name, a_side, turns in [
        ("8 fighters", 4, 0),
        ("80 fighters", 40, 0),
        ("8 fighters, a 5,000-line log", 4, 5_000),
    ]:
        with tempfile.TemporaryDirectory() as folder:
            with Campaign(Path(folder, "campaign.db")) as campaign, campaign.store.transaction():
                fight = campaign.start(long_fight(a_side), seed=1)
                for _ in range(turns):
                    fight.do(steps.auto())
            with running_table(campaign.store.path) as (link, open_page):
                gm = open_page(f"{link}/fight/1")
                gm.get_by_role("button", name="Invite players").click()
                gm.locator(".invitation a").first.wait_for()
                seats = gm.locator(".invitation a").evaluate_all(
                    "links => links.map((link) => link.pathname)"
                )
                gm.get_by_role("button", name="Close").click()
                pages = [
                    gm,
                    *(open_page(link.partition("/gm/")[0] + seat, 360) for seat in [*seats[:4], seats[-1]]),
                ]
                subprocess.run(
                    [AFFRAY, "gm", "dice", "all", "--rolled", "--campaign", campaign.store.path],
                    capture_output=True,
                )
                gm.locator(".headline").wait_for()
                for page in pages:
                    page.evaluate(WATCH_LOG)
                waits = []
                for _ in range(CLICKS):
                    for page in pages:
                        page.evaluate("window.updated = null")
                    clicked = gm.evaluate(CLICK, ".option")
                    time.sleep(0.4)
                    waits.append(max(page.evaluate(NEXT_UPDATE) for page in pages) - clicked)
        slowest = statistics.quantiles(waits, n=20)[-1]
        report(
            f"{name}, 6 browsers",
            f"median {statistics.median(waits):.0f} ms, 95th percentile {slowest:.0f} ms",
        )


def click_to_headline_odds() -> None:
    for name in ("seppia-party", "ubber-party"):
        with tempfile.TemporaryDirectory() as folder:
            with Campaign(Path(folder, "campaign.db")) as campaign:
                campaign.start(ENCOUNTERS / f"{name}.toml", seed=1)
            with running_table(campaign.store.path) as (link, open_page):
                gm = open_page(f"{link}/fight/1")
                gm.locator(".headline").wait_for()
                results = []
                for _ in range(20):
                    time.sleep(0.3)
                    results.append(gm.evaluate(CLICK_AND_WAIT_FOR_ODDS))
        waits, margins = zip(*results, strict=True)
        widest = max(margins, key=lambda margin: margin.removeprefix("exact"))
        report(
            name, f"median {statistics.median(waits):.0f} ms, slowest {max(waits):.0f} ms, within {widest}"
        )


BENCHMARKS = [click_to_every_screen, click_to_headline_odds]
