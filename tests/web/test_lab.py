import re

from playwright.sync_api import expect

from browsing import banner_says, choose, pick, press
from support import seppia, source


def test_each_tool_of_the_lab(table, campaign):
    campaign.encounters.save(source(seppia([{"hp": 20, "speed": 13}], [{"hp": 30}]), "Duel"))
    gm = table.gm("lab")
    result = gm.get_by_label("Result")
    press(gm, "Check")
    expect(result).to_contain_text("one short of attacking Guard twice")
    press(gm, "Stats' worth")
    expect(result.locator("td").first).to_have_text("Ash.speed")
    press(gm, "Our rulings")
    expect(result).to_contain_text("An attack roll of 30")
    press(gm, "Sweep")
    expect(result).to_contain_text("The odds, by Guard.hp")
    assert result.locator("img").evaluate("image => image.naturalWidth") > 500
    pick(gm, gm, "In which", "Ash.speed")
    gm.get_by_label("Is", exact=True).fill("14")
    press(gm, "Compare")
    expect(result).to_contain_text("more likely in the second")
    press(gm, "Report")
    with gm.expect_download() as download:
        press(gm, "Save report.html")
    assert "how long it lasts" in download.value.path().read_text(encoding="utf-8")
    press(gm, "Tune")
    press(gm, "Keep as a new encounter")
    expect(gm.get_by_text("Saved the encounter Duel tuned")).to_be_visible()
    gm.get_by_label("Values", exact=True).fill("0..3")
    press(gm, "Sweep")
    expect(result).to_contain_text("should be at least 1")


def test_a_running_sweep_does_not_stall_a_fight_or_its_odds_and_can_be_cancelled(table, campaign):
    campaign.start("bandit-camp")
    lab, gm = table.gm("lab"), table.gm("fight/1")
    lab.get_by_label("Values", exact=True).fill("1..9000")
    press(lab, "Sweep")
    expect(lab.get_by_label("Result")).to_contain_text("of 9,000")
    expect(lab.get_by_role("progressbar", name="Sweeping")).to_be_visible()
    choose(gm, "wait")
    banner_says(gm, "Chief to act")
    expect(gm.locator('[data-option="wait"]')).to_contain_text("victory")
    press(lab, "Cancel")
    expect(lab.get_by_label("Result")).to_contain_text("Cancelled")
    press(lab, "Check")
    expect(lab.get_by_label("Result")).to_contain_text("Nothing is wrong")


def test_in_the_builder_tuning_is_one_button(table):
    gm = table.gm()
    press(gm, "Edit: The ogre's den")
    press(gm, "Tune the enemies")
    expect(gm.locator("aside")).to_contain_text("for a target of 75.0%")
    expect(gm.locator(".headline")).to_contain_text(re.compile(r"7[3-6]\.\d% victory exact"))
