"""The pages, and the frame round the GM's."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.responses import PlainTextResponse
from nicegui import app, background_tasks, ui

from affray.errors import AffrayError
from affray.play.access import IN_USE
from affray.web.gate import Gate
from affray.web.pages import bestiary, builder, encounters, fight, invite, lab, party, roster, rules, seat
from affray.web.tab import Tab
from affray.web.table_server import TableServer
from affray.web.widgets import box, button, text

STATIC = Path(__file__).with_name("static")
SECONDS_TO_FILL = 0.5
NAVIGATION = {"": "Encounters", "party": "Party", "bestiary": "Bestiary", "lab": "Lab", "rules": "Rules"}
GM_PAGES: dict[str, Callable[..., None]] = {
    "": encounters.page,
    "bestiary": bestiary.page,
    "build": builder.page,
    "fight": fight.page,
    "import": roster.page,
    "lab": lab.page,
    "party": party.page,
    "rules": rules.page,
}


def application(server: TableServer) -> tuple[FastAPI, Gate]:
    @ui.page("/gm/{secret}")
    @ui.page("/gm/{secret}/{page}")
    @ui.page("/gm/{secret}/{page}/{what}")
    async def gm_page(secret: str, page: str = "", what: str = "") -> None:
        tab = Tab(server, secret)
        frame(tab, page)
        await fill(tab, lambda: GM_PAGES.get(page, encounters.page)(tab, what))

    @ui.page("/seat/{secret}")
    async def seat_page(secret: str) -> None:
        tab = Tab(server, secret)
        await fill(tab, lambda: seat.page(tab))

    def nothing_to_see(request: Request, error: Any) -> PlainTextResponse:
        """NiceGUI's own error page would show the exception."""
        status = getattr(error, "status_code", 500)
        return PlainTextResponse(
            "There is no such page." if status == 404 else "Something went wrong.", status
        )

    app.add_exception_handler(404, nothing_to_see)
    app.add_exception_handler(Exception, nothing_to_see)
    app.add_static_files("/static", STATIC, max_cache_age=0)
    app.on_startup(lambda: background_tasks.create(server.poll()))
    app.on_startup(lambda: background_tasks.create(server.watch_rules()))
    styles = (f'<link rel="stylesheet" href="/static/{path.name}">' for path in sorted(STATIC.glob("*.css")))
    ui.add_head_html("".join(styles) + '<script defer src="/static/keys.js"></script>', shared=True)
    outer = FastAPI(openapi_url=None)
    ui.run_with(
        outer,
        title="Affray",
        favicon=STATIC / "icon.svg",
        dark=None,
        language="en-GB",
        tailwind=False,
        reconnect_timeout=10,
        binding_refresh_interval=None,
        show_welcome_message=False,
    )
    return outer, Gate(outer, server.seats)


async def fill(tab: Tab, build: Callable[[], None]) -> None:
    """If another program has the campaign, the page is sent saying so, and fills in afterwards."""
    page, can_be_sent = box(".page"), asyncio.Event()

    def say_it_waits() -> None:
        text("p.panel", f"{IN_USE} This page will fill in when it has finished.").props("role=status")
        can_be_sent.set()

    def build_afresh() -> None:
        page.clear()
        build()

    async def build_when_free() -> None:
        with page:
            try:
                await tab.server.access.read(build_afresh, say_it_waits)
            except AffrayError as error:
                text("p.panel.mistake", str(error))
            finally:
                can_be_sent.set()

    building = background_tasks.create(build_when_free())
    await can_be_sent.wait()
    if building.done():
        building.result()
    if tab.readings:  # so that the page comes whole, unless that would keep it back
        await asyncio.wait(tab.readings, timeout=SECONDS_TO_FILL)


def frame(tab: Tab, page: str) -> None:
    with box("header.masthead"):
        text("span.brand", "Affray")
        with box("nav.grow").props("aria-label=Pages"):
            for path, title in NAVIGATION.items():
                link = text("a", title)
                link.props.update(
                    {"href": tab.link(path), "aria-current": "page" if path == page else "false"}
                )
        button("Invite players", tab.does(invite.invite, tab))
