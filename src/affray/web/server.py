"""Starting the table."""

import asyncio
import gc
import secrets
import signal
import sys
import threading
import webbrowser
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from affray.campaign.campaign import Campaign
from affray.errors import BadInput
from affray.play.seats import GM
from affray.play.worker import Worker
from affray.web.listener import LOOPBACK, Listener, bind
from affray.web.seats import Seats


def serve(path: Path | None, port: int | None, browser: bool, share: bool, new_link: bool) -> None:
    with Campaign(path) as campaign:
        seats = Seats(campaign.store.path)
        if seats.port and is_running(seats):
            if share or new_link or port not in (None, seats.port):
                raise BadInput(
                    f"this campaign's table is already running, on port {seats.port}: stop it first"
                )
            announce(seats.port, seats, browser, "This campaign's table is already running.")
            return
        bound = bind(port, seats.port)
        seats.port = bound.getsockname()[1]
        seats.save(new_gm_link=new_link)
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # to stop as tidily as for Ctrl-C
        with Worker(niceness=5) as worker, Worker(niceness=15) as lab_worker, suppress(KeyboardInterrupt):
            worker.start()
            from affray.web.routes import application  # slow to import: the worker is starting meanwhile
            from affray.web.table_server import TableServer

            server = TableServer(campaign, seats, worker, lab_worker)
            app, gate = application(server)
            server.listener = listener = Listener(gate, bound)
            keep_pauses_short()

            async def run() -> None:
                async with app.router.lifespan_context(app):
                    serving = asyncio.create_task(listener.server.serve([bound]))
                    while not listener.server.started and not serving.done():
                        await asyncio.sleep(0.01)
                    if share:
                        await listener.share(True)
                    announce(
                        listener.port,
                        seats,
                        browser,
                        "That is the GM's link: keep it to yourself. Ctrl-C stops.",
                    )
                    await serving

            asyncio.run(run())


def keep_pauses_short() -> None:
    """For a press, which would otherwise wait for the garbage collector, or for a thread's long work."""
    gc.freeze()  # all that was imported, which takes a tenth of a second to look through
    gc.set_threshold(20_000)  # more than a redraw makes, so that little of one lives to be looked at
    sys.setswitchinterval(0.0005)  # the loop waits this long for a busy thread after every query


def announce(port: int, seats: Seats, browser: bool, note: str) -> None:
    link = f"http://{LOOPBACK}:{port}{seats.link(GM)}"
    print(link, flush=True)
    print(note, file=sys.stderr)
    if browser:
        threading.Thread(
            target=webbrowser.open, args=[link]
        ).start()  # some browsers do not return until closed


def is_running(seats: Seats) -> bool:
    challenge = secrets.token_hex()
    with (
        suppress(OSError, HTTPException),
        closing(HTTPConnection(LOOPBACK, seats.port, timeout=1)) as connection,
    ):
        connection.request("GET", f"/proof/{challenge}")
        return connection.getresponse().read(100) == seats.proof(challenge).encode()
    return False
