import multiprocessing
import os
import random
import time

import pytest

from affray import Campaign
from affray.errors import Stale
from affray.plugins.catalogue import ruleset_named
from affray.referee import steps
from support import seppia, source

pytestmark = pytest.mark.skipif(
    not hasattr(os, "fork"), reason="starting 200 processes is quick only with fork"
)
SURE_WIN = source(seppia([], [{"hp": 44}], attack_table={"critical": "00-99"}, exp_per_level=10**6))
WAIT = steps.act(move="wait")


def keep_playing(confirmations):
    """Each fight is Ash's attack, the guard's wait, and Ash's attack that wins."""
    with Campaign() as campaign:
        while True:
            fights = campaign.fights()
            if not fights or fights[-1].outcome:
                campaign.start(SURE_WIN)
            else:
                fight = campaign.fight()
                fight.do(steps.auto() if fight.game.actor.is_hero else WAIT)
            os.write(confirmations, b".")


def commands_in(campaign):
    return campaign.store.row("SELECT count(*) FROM entries WHERE fight > 0 AND parent IS NOT NULL")[0]


def test_200_kills_lose_no_confirmed_action_and_leave_no_half_action(campaign_path):
    with Campaign() as campaign:
        campaign.party.add(ruleset_named("seppia"), seppia()["heroes"])
        campaign.start(SURE_WIN)
    chance, stored, interrupted_writes = random.Random(1), 1, 0
    for _ in range(200):
        reading, writing = os.pipe()
        writer = multiprocessing.get_context("fork").Process(target=keep_playing, args=[writing])
        writer.start()
        os.close(writing)
        with os.fdopen(reading, "rb", buffering=0) as confirmations:
            assert confirmations.read(1)
            time.sleep(chance.uniform(0, 0.015))
            writer.kill()
            writer.join()
            confirmed = 1 + len(confirmations.read())
        interrupted_writes += campaign_path.with_name("campaign.db-journal").exists()
        with Campaign() as campaign:
            before, stored = stored, commands_in(campaign)
            assert confirmed <= stored - before <= confirmed + 1
            fights, [ash] = campaign.fights(), campaign.party.heroes()
            won = sum(fight.outcome == "victory" for fight in fights)
            assert (won, ash.sheet.get("exp", 0)) == (stored // 4, 10 * won)
            assert ash.fight == (None if fights[-1].outcome else fights[-1].id)
            assert campaign.fight().game.fight.enemies[0].hp == [0, 44, 11, 11][stored % 4]
    with Campaign() as campaign:
        assert campaign.store.row("PRAGMA integrity_check")[0] == "ok"
        assert campaign.party.purse == sum(
            campaign.fight(one.id).game.fight.gold for one in campaign.fights()
        )
    assert interrupted_writes > 0


def race(barrier, wins):
    with Campaign() as campaign:
        for _ in range(40):
            fight = campaign.fight()
            barrier.wait()
            try:
                fight.do(WAIT)
                wins.put(True)
            except Stale:
                wins.put(False)
            barrier.wait()


def test_two_processes_that_race_never_both_spend_one_turn():
    with Campaign() as campaign:
        campaign.start(source(seppia()))
    context = multiprocessing.get_context("fork")
    barrier, wins = context.Barrier(2, timeout=60), context.Queue()
    racers = [context.Process(target=race, args=[barrier, wins]) for _ in range(2)]
    for racer in racers:
        racer.start()
    assert sum(wins.get(timeout=60) for _ in range(80)) == 40
    for racer in racers:
        racer.join()
    with Campaign() as campaign:
        waits = [line.text for line in campaign.fight().view().log if line.event == "Waited"]
    assert waits == ["Ash waits.", "Guard waits."] * 20
