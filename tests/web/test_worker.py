import asyncio
import os
import signal
import sys
from pathlib import Path

import pytest
from dying import dies_the_first_times
from playwright.sync_api import expect

from affray.play.worker import Failure, Worker
from browsing import choose


def test_a_worker_that_dies_says_so_and_tries_each_task_once_more(tmp_path):
    async def answer(times):
        tally, heard = tmp_path / "tally", asyncio.Queue()
        tally.write_text("")
        worker.ask("channel", heard.put_nowait, dies_the_first_times, tally, times)
        return await asyncio.wait_for(heard.get(), 120)

    async def answers():
        return [await answer(2), await answer(1)]

    deaths = []
    with Worker(niceness=0) as worker:
        worker.on_death = lambda: deaths.append(1)
        failure, result = asyncio.run(answers())
    assert isinstance(failure, Failure)
    assert "stopped twice" in failure
    assert (result, len(deaths)) == ("done", 3)


@pytest.mark.skipif(sys.platform != "linux", reason="it finds the worker under /proc")
def test_the_gm_is_told_when_the_process_for_odds_dies_and_odds_come_again(table, campaign):
    campaign.start("bridge-duel")
    gm = table.gm("fight/1")
    expect(gm.locator(".headline")).to_contain_text("69.9% victory exact")
    server = table.process.pid
    for child in Path(f"/proc/{server}/task/{server}/children").read_text().split():
        if b"spawn_main" in Path(f"/proc/{child}/cmdline").read_bytes():
            os.kill(int(child), signal.SIGKILL)
    expect(gm.get_by_text("The process for odds stopped")).to_be_visible()
    choose(gm, "wait")
    expect(gm.locator(".current .headline")).not_to_contain_text("69.9%")
    expect(gm.locator(".current .headline")).to_contain_text("victory exact")
