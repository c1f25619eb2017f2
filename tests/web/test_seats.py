import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from affray.errors import CannotStore
from affray.web.seats import Seats


def in_a_loop(work):
    """On a thread of its own, since the browser tests leave a loop running on this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, work).result()


def test_links_are_written_off_the_event_loop_and_none_is_lost(campaign_path, monkeypatch):
    seats, writers, dump = Seats(campaign_path), [], json.dump
    monkeypatch.setattr(json, "dump", lambda *given: writers.append(threading.get_ident()) or dump(*given))

    async def invite():
        await asyncio.gather(seats.invite(["ash"]), seats.invite(["ash", "bryn"]), seats.replace("gm"))
        return threading.get_ident()

    assert in_a_loop(invite()) not in writers
    assert len(writers) == 3
    assert all(Seats(campaign_path).link(seat) == seats.link(seat) for seat in ("ash", "bryn", "gm"))


def test_a_link_that_cannot_be_saved_is_not_replaced(campaign_path):
    seats = Seats(campaign_path)
    before = seats.link("gm")
    seats.path.mkdir(parents=True)
    with pytest.raises(CannotStore, match="No link was changed"):
        in_a_loop(seats.replace("gm"))
    assert seats.link("gm") == before
