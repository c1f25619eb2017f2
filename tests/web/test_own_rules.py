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
