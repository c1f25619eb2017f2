from playwright.sync_api import expect

from affray.plugins.catalogue import ruleset_named
from browsing import press
from support import affray


def test_a_ruleset_with_wounds_shows_them_between_fights_in_place_of_hp(table, campaign):
    campaign.party.add(ruleset_named("bulwark"), [{"name": "Ash", "hp": 3}])
    campaign.party.edit("Ash", {"hp": 2})
    gm = table.gm("party")
    [phone] = table.phones(gm, "Ash")
    for page in (gm, phone):
        expect(page.locator(".gauge.health")).to_have_text("Health1 of 3 wounds")
    press(gm, "Edit: Ash")
    gm.get_by_label("Health", exact=True).fill("1")
    expect(gm.get_by_text("left, out of 3: 2 of 3 wounds")).to_be_visible()
    heading, row, *_ = affray("party").splitlines()
    assert "Health" in heading
    assert "1 of 3 wounds" in row


def test_the_gms_healing_is_told_in_wounds():
    affray("start", "ford-duel")
    affray("gm", "damage", "Tamsin", "2")
    assert "The GM heals Tamsin, now 1 of 4 wounds." in affray("gm", "heal", "Tamsin", "1")
