from playwright.sync_api import expect

from browsing import banner_says, choose, press, type_roll
from support import source

DUEL = {
    "ruleset": "bulwark",
    "heroes": [{"name": "Ash", "hp": 9, "nerve": 3, "speed": 2}],
    "enemies": [{"name": "Knight", "hp": 9, "nerve": 1}, {"name": "Hag", "secret": True}],
}


def test_questions_levels_and_arrivals_at_the_table(table, campaign):
    campaign.start(source(DUEL), seed=1, own_dice=True)
    gm = table.gm("fight/1")
    [link] = table.links(gm, "Ash")
    ash, second_tab = (table.open(link, width=360, height=740) for _ in range(2))

    choose(ash, "strike Knight")
    type_roll(ash, "Roll 1d6! for the clash", "5")
    type_roll(gm, "Knight rolls 1d6! for the clash", "3")
    banner_says(gm, "Knight's choice: reaction")
    banner_says(ash, "Over to the GM")
    expect(ash.locator(".answers")).to_have_count(0)
    gm.keyboard.press("2")

    choose(gm, "strike Ash")
    type_roll(gm, "Knight rolls 1d6! for the clash", "5")
    type_roll(ash, "Roll 1d6! for the clash", "3")
    banner_says(second_tab, "Your choice: reaction")
    table.restart(gm, ash, second_tab)
    ash.get_by_role("button", name="Always: block", exact=True).dblclick()
    banner_says(second_tab, "Your turn")
    expect(gm.locator(".log summary", has_text="Ash spends 1 nerve to block")).to_have_count(1)
    press(second_tab, "Take back Ash's standing answer for reaction: block")
    press(gm, "Undo")
    banner_says(ash, "Your choice: reaction")
    choose(ash, "take it")
    banner_says(gm, "Ash to act")

    press(gm, "Arrivals")
    gm.get_by_label("Round", exact=True).fill("3")
    press(gm, "Set: Hag")
    expect(gm.get_by_role("button", name="Bring in Hag (due in round 3)")).to_be_visible()
    press(gm, "Heroes: careless")
    expect(gm.locator(".odds")).to_contain_text("with the heroes careless")
    gm.get_by_role("switch", name="Heroes play themselves").click()
    expect(gm.locator(".turn h1")).to_contain_text("Ash rolls")
    assert "Hag" not in ash.content()
