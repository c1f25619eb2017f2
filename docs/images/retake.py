"""Retake the manual's pictures from the product as it stands. It needs Chromium and pngquant on the PATH.

python3 run.py python docs/images/retake.py
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from playwright.sync_api import Browser, Page, expect, sync_playwright

IMAGES = Path(__file__).parent
AFFRAY = str(Path(sys.executable).with_name("affray"))
CARDS_IN_A_ROW = ["The hydra's marsh", "Ambush at night", "The ogre's den"]
FIGHT, SEED, HERO_UP = "sunken-temple", "3", "Hale"
# One of the two guardians is wounded, since no action is marked best while two targets tie.
STEPS = [("gm", "damage", "Temple Guardian 1", "8"), *[("do", "auto", "turn")] * 10]
GAP = 12

expect.set_options(timeout=600_000)  # the first odds wait for the rules to be compiled


def affray(*arguments: str) -> None:
    subprocess.run([AFFRAY, *arguments], check=True, stdout=subprocess.DEVNULL)


def opened(browser: Browser, link: str, width: int, height: int) -> Page:
    page = browser.new_page(viewport={"width": width, "height": height})
    page.goto(link)
    page.wait_for_function("window.did_handshake")
    return page


def take_ranges(gm: Page) -> None:
    cards = [gm.locator(".card", has_text=name) for name in CARDS_IN_A_ROW]
    for card in cards:
        expect(card).not_to_contain_text("…")
    first = cards[0].bounding_box()
    row = {
        "x": 0,
        "y": first["y"] - GAP,
        "width": gm.viewport_size["width"],
        "height": first["height"] + 2 * GAP,
    }
    gm.screenshot(path=IMAGES / "ranges.png", clip=row, full_page=True, animations="disabled")


def take_table(gm: Page) -> None:
    affray("start", FIGHT, "--seed", SEED)
    for step in STEPS:
        affray(*step)
    gm.get_by_text("Resume", exact=True).click()
    expect(gm.locator(".turn h1")).to_have_text(f"{HERO_UP} to act")
    expect(gm.locator(".turn").get_by_text("best", exact=True)).to_be_visible()
    gm.mouse.move(0, 0)
    gm.wait_for_timeout(20_000)  # for the odds to sharpen, and the chart to fill in
    gm.screenshot(path=IMAGES / "table.png")


def take_phone(browser: Browser, gm: Page) -> None:
    gm.get_by_role("button", name="Invite players").click()
    link = gm.get_by_label(f"Link for {HERO_UP}", exact=True).get_attribute("href")
    phone = opened(browser, urljoin(gm.url, urlsplit(link).path), 390, 780)
    expect(phone.locator(".turn h1")).to_have_text("Your turn")
    phone.screenshot(path=IMAGES / "phone.png")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        os.environ.update(
            AFFRAY_CAMPAIGN=f"{scratch}/campaign.db", XDG_STATE_HOME=scratch, XDG_CONFIG_HOME=scratch
        )
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        serve = [AFFRAY, "serve", "--no-browser", "--port", "0"]
        with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
            try:
                gm = opened(browser, server.stdout.readline().strip(), 1280, 860)
                take_ranges(gm)
                take_table(gm)
                take_phone(browser, gm)
            finally:
                server.terminate()
    subprocess.run(["pngquant", "--force", "--strip", "--ext", ".png", *IMAGES.glob("*.png")], check=True)


if __name__ == "__main__":
    main()
