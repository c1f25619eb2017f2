import re

from playwright.sync_api import expect
from test_lab import entry, search

import affray
from browsing import press


def test_one_press_starts_a_suggested_fight_and_a_tournament_ranks_its_entrants(table, campaign):
    sample = affray.load("guard-room")
    campaign.party.add(sample.ruleset, [hero.stated() for hero in sample.heroes])
    gm = table.gm("bestiary")
    press(gm, "Suggest a fight")
    result = gm.get_by_label("Result")
    search(gm, "Difficulty", "chance", "A chance of victory")
    entry(gm, "From").fill("guard, sergeant")
    press(gm, "Suggest fights")
    expect(result).to_contain_text("For Ash and Bryn: victory of 70%")
    assert result.locator("img").evaluate("image => image.naturalWidth") > 500
    first = result.locator(".panel").first
    name = first.locator("h2").inner_text().partition(": ")[2]
    press(gm, f"Keep: {name}")
    expect(first).to_contain_text(f"Kept as {name}")
    assert abs(affray.odds(campaign.load(name)).outcomes["victory"] - 0.7) < 0.025

    campaign.party.edit("Ash", {"attack": 13})
    expect(result).to_contain_text("Out of date")
    expect(result.get_by_role("button", name="Fight it")).to_have_count(0)
    press(gm, "Run it again")
    expect(result).not_to_contain_text("Out of date")
    result.get_by_role("button", name="Fight it").first.dblclick()
    expect(gm).to_have_url(re.compile("/fight/1$"))
    assert len(campaign.fights()) == 1

    gm.goto(f"{table.link}/lab/tournament-")
    search(gm, "Encounter", "six", "The six classes")
    entry(gm, "Points to spend").fill("2")
    entry(gm, "On").fill("str, wis")
    press(gm, "Play the tournament")
    expect(result).to_contain_text("Never worth buying in these duels: wis")
    expect(result.locator("img")).to_have_count(2)

    search(gm, "Encounter", "bridge", "Duel on the bridge")
    entry(gm, "Points to spend").fill("2")
    entry(gm, "On").fill("attack, hp")
    search(gm, "The points", "add", "add to the stats")
    press(gm, "Play the tournament")
    expect(result).to_contain_text("The strongest builds for 2 more points")
    search(gm, "Entrants", "party", "The party (Seppia)")
    for label, typed in (("Monsters", "chief"), ("Points to spend", ""), ("On", "")):
        entry(gm, label).fill(typed)
    press(gm, "Play the tournament")
    expect(result).to_contain_text("The party: the ranking")
    expect(result).to_contain_text("Chief")
