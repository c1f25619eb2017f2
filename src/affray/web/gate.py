"""What every request passes before NiceGUI sees it."""

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from affray import limits
from affray.play.seats import GM
from affray.web.seats import Seats

LARGEST_REQUEST = limits.LIST_BYTES + 10_000
NO_ENTRY = (
    "This link does not open the table. Ask the GM for yours; the GM's is printed where Affray was started."
)
HEADERS = {
    "content-security-policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; "
    "frame-ancestors 'none'",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


class Gate:
    def __init__(self, app: ASGIApp, seats: Seats) -> None:
        self.app, self.seats = app, seats

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        answer = self.own_answer(scope)
        if answer and scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await (answer or self.app)(scope, receive, send_with_headers)

    def own_answer(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if not is_this_machine(host) or headers.get("origin", f"//{host}").partition("//")[2] != host:
            return PlainTextResponse("The table answers only to its own address.", 403)
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > LARGEST_REQUEST:
            return PlainTextResponse(f"This is past the limit of {limits.LIST_BYTES:,} bytes.", 413)
        area, secret, *_ = f"{scope['path']}/".removeprefix("/").split("/")
        if area == "proof":
            return PlainTextResponse(self.seats.proof(secret))
        if area in ("_nicegui", "_nicegui_ws", "static", "favicon.ico"):
            return None
        seat = self.seats.seat_of(secret)
        return None if seat and area == ("gm" if seat == GM else "seat") else PlainTextResponse(NO_ENTRY, 403)


def is_this_machine(host: str) -> bool:
    """Any other name is someone else's, pointed here so that their page can read ours."""
    own = socket.gethostname().lower().removesuffix(".local")
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name in ("localhost", own, f"{own}.local") or bool(ip_address(name))
    except ValueError:
        return False
