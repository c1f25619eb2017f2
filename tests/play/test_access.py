import asyncio
import sqlite3
from contextlib import closing

import pytest

from affray.play.access import CampaignAccess


@pytest.mark.parametrize("begin", ["BEGIN EXCLUSIVE", "BEGIN IMMEDIATE", "BEGIN"])
def test_the_event_loop_goes_on_while_another_program_writes_restores_or_backs_up(campaign, begin):
    """Only the loop can free the lock, so it would never be freed if anything there waited for it."""

    async def use_it(other):
        access = CampaignAccess(campaign.store)
        waiting = asyncio.gather(
            access.read(lambda: campaign.party.purse),
            access.write(lambda: campaign.party.gain(1)),
            *(access.apart(lambda own: own.party.gain(2)) for _ in range(3)),
        )
        await asyncio.sleep(0.1)
        assert not waiting.done()
        other.execute("ROLLBACK")
        await waiting

    with closing(sqlite3.connect(campaign.store.path, isolation_level=None)) as other:
        other.execute(begin)
        other.execute("SELECT * FROM fights").fetchall()
        asyncio.run(use_it(other))
    assert campaign.party.purse == 7
