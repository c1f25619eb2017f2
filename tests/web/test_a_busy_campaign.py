import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from browsing import banner_says, choose
from support import seppia, source


def test_pages_answer_while_another_program_locks_the_campaign_and_no_press_is_lost(table, campaign):
    campaign.start(source(seppia()))
    gm = table.gm("fight/1")
    with closing(sqlite3.connect(campaign.store.path, isolation_level=None, timeout=30)) as other:
        other.execute("BEGIN EXCLUSIVE")
        choose(gm, "wait")
        expect(gm.get_by_text("Another program is using the campaign")).to_be_visible()
        party = table.gm("party")
        expect(party.get_by_role("status")).to_contain_text("This page will fill in")
    banner_says(gm, "Guard to act")
    expect(party.get_by_role("heading", name="The party")).to_be_visible()
