import time
from pathlib import Path

from playwright.sync_api import expect

from browsing import choose, press
from support import affray, edit


def test_a_designers_ruleset_has_the_whole_table_which_picks_up_each_saved_edit(table):
    affray("new", "ruleset", "mine")
    gm = table.gm()
    affray("rules", "add", "mine.py")
    press(gm, "Edit: A first fight")
    expect(gm.get_by_label("Skill").first).to_have_value("1")
    press(gm, "Save and fight")
    expect(gm.locator(".headline")).to_contain_text("exact")

    edit(Path("mine.py"), "def attack(fight, actor, target):", "def attack(fight, actor, target)")
    expect(gm.locator(".turn")).to_contain_text("expected ':'")
    edit(Path("mine.py"), "actor, target)", "actor, target):")
    edit(
        Path("mine.py"),
        "    if fight.roll",
        '    fight.tell(f"{actor} swings at {target}.")\n    if fight.roll',
    )
    edit(Path("mine.py"), "if fight.roll", "if actor.is_hero and fight.roll")
    expect(gm.locator(".headline")).to_contain_text("100.0% victory")
    choose(gm, "attack Bandit")
    expect(gm.get_by_role("log")).to_contain_text("Ash swings at Bandit")


def test_pages_answer_while_an_edited_ruleset_is_slow_to_load(table):
    affray("new", "ruleset", "mine")
    affray("rules", "add", "mine.py")
    gm = table.gm("party")
    expect(gm.get_by_role("button", name="New Mine hero")).to_be_visible()
    slow = """
import os, time
open("loading", "w").close()
while not os.path.exists("go on"):
    time.sleep(0.01)
raise ValueError("loaded at last")
"""
    Path("slow.py").write_text(Path("mine.py").read_text() + slow)
    Path("slow.py").replace("mine.py")
    try:
        deadline = time.monotonic() + 60
        while not Path("loading").exists():
            assert time.monotonic() < deadline
            time.sleep(0.01)
        gm.goto(table.link)
        expect(gm.get_by_role("button", name="New Mine encounter")).to_be_visible()
    finally:
        Path("go on").touch()
    expect(gm.get_by_text("loaded at last")).to_be_visible()
