"""Whatever one page waits for, a fight goes on at the others."""

import time
from pathlib import Path

from playwright.sync_api import expect

from browsing import banner_says, choose
from support import affray, seppia, source

RULES = """
import time
from multiprocessing import current_process
from pathlib import Path
from threading import get_ident

from pydantic import model_validator

from affray import kit


class Sheet(kit.Sheet):
    @model_validator(mode="after")
    def wait_at_the_gate(self):
        gate = Path(__file__).with_name("gate")
        while self.name == "Sloth" and (gate / "shut").exists() and not current_process().daemon:
            (gate / str(get_ident())).touch()
            time.sleep(0.01)
        return self


def poke(fight, actor, target):
    fight.hurt(target, 1)


RULESET = kit.Ruleset(id="slow", name="Slow", sheet=Sheet, actions=[poke])
"""


def test_a_fight_goes_on_while_encounters_a_bestiary_and_a_list_are_being_read(table, campaign):
    def is_held_up(times):
        deadline = time.monotonic() + 30
        while len(list(gate.iterdir())) <= times and time.monotonic() < deadline:
            time.sleep(0.01)
        return len(list(gate.iterdir())) == times + 1

    (gate := Path("gate")).mkdir()
    Path("slow.py").write_text(RULES)
    affray("rules", "add", "slow.py")
    fighters = {"heroes": [{"name": "Ash", "hp": 1}], "enemies": [{"name": "Sloth", "hp": 1}]}
    campaign.encounters.save(source({"ruleset": "slow", "name": "Slow going"} | fighters))
    campaign.start(source(seppia()))
    expect(table.gm("rules/slow").get_by_role("heading", name="Slow", exact=True)).to_be_visible()
    gm = table.gm("fight/1")
    (gate / "shut").touch()
    try:
        encounters = table.gm()
        assert is_held_up(1)
        bestiary = table.gm("bestiary/slow")
        assert is_held_up(2)
        bestiary.locator("input[type=file]").set_input_files(
            {"name": "list.csv", "mimeType": "text/csv", "buffer": b"name,hp\nSloth,3\n"}
        )
        assert is_held_up(3)
        choose(gm, "wait")
        banner_says(gm, "Guard to act")
    finally:
        (gate / "shut").unlink()
    expect(encounters.get_by_role("heading", name="Slow going")).to_be_visible()
    expect(bestiary.get_by_role("heading", name="list.csv")).to_be_visible()
