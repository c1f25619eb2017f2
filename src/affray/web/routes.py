"""The pages, and the frame round the GM's."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.responses import PlainTextResponse
from nicegui import app, background_tasks, ui

from affray.errors import AffrayError
from affray.web.gate import Gate
from affray.web.pages import builder, encounters, fight, invite, lab, party, rules, seat
from affray.web.screen import Screen
from affray.web.table import Table
from affray.web.widgets import box, button, text

STATIC = Path(__file__).with_name("static")
NAVIGATION = {"": "Encounters", "party": "Party", "lab": "Lab", "rules": "Rules"}
GM_PAGES: dict[str, Callable[..., None]] = {
    "": encounters.page,
    "build": builder.page,
    "fight": fight.page,
    "lab": lab.page,
    "party": party.page,
    "rules": rules.page,
}


def application(table: Table) -> tuple[FastAPI, Gate]:
    @ui.page("/gm/{secret}")
    @ui.page("/gm/{secret}/{page}")
    @ui.page("/gm/{secret}/{page}/{what}")
    async def gm_page(secret: str, page: str = "", what: str = "") -> None:
        screen = Screen(table, secret)
        frame(screen, page)
        with box(".page"):
            try:
                GM_PAGES.get(page, encounters.page)(screen, what)
            except AffrayError as error:
                text("p.panel.mistake", str(error))

    @ui.page("/seat/{secret}")
    async def seat_page(secret: str) -> None:
        with box(".page"):
            seat.page(Screen(table, secret))

    def nothing_to_see(request: Request, error: Any) -> PlainTextResponse:
        """NiceGUI's own error page would show the exception."""
        status = getattr(error, "status_code", 500)
        return PlainTextResponse(
            "There is no such page." if status == 404 else "Something went wrong.", status
        )

    app.add_exception_handler(404, nothing_to_see)
    app.add_exception_handler(Exception, nothing_to_see)
    app.add_static_files("/static", STATIC, max_cache_age=0)
    app.on_startup(lambda: background_tasks.create(table.keep_watch()))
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
    return outer, Gate(outer, table.seats)


def frame(screen: Screen, page: str) -> None:
    with box("header.masthead"):
        text("span.brand", "Affray")
        with box("nav.grow").props("aria-label=Pages"):
            for path, title in NAVIGATION.items():
                link = text("a", title)
                link.props.update(
                    {"href": screen.link(path), "aria-current": "page" if path == page else "false"}
                )
        button("Invite players", screen.does(invite.invite, screen))
