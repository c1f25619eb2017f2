import re

from playwright.sync_api import expect

import affray
from browsing import banner_says, choose, pick, press
from support import knows, seppia, source, ubber

DUEL = seppia([{"hp": 20, "speed": 13}], [{"hp": 30}]) | {"name": "Duel"}
TWO_AT_ONCE = seppia(
    [{"hp": 10, "attack": 6, "defence": 5, "speed": 16}],
    [{"hp": 8, "attack": 9, "speed": 16}, {"hp": 8, "attack": 9, "defence": 0, "speed": 9}],
)


def search(page, label, typed, choice):
    replaced = label == "Encounter" and page.locator(".tool-form > *").first.element_handle()
    page.get_by_role("combobox", name=label, exact=True).fill(typed)
    page.get_by_role("option", name=choice, exact=True).click()
    expect(page.get_by_role("listbox")).to_have_count(0)  # as it closes, it takes the focus back
    if replaced:  # each encounter has a form of its own, and typing must wait for it
        replaced.wait_for_element_state("hidden")


def entry(page, label):
    return page.get_by_role("textbox", name=label, exact=True)


def test_the_lab_opens_on_a_report_and_each_tool_follows_from_it(table, campaign):
    campaign.encounters.save(source(DUEL, "Duel"))
    campaign.encounters.save(source(ubber([knows(damage="1d4") | {"hp": 5}], [{"hp": 5}]), "Scuffle"))
    gm = table.gm("lab", width=950, height=800)
    result = gm.get_by_label("Result")
    expect(result).to_contain_text("one short of attacking Guard twice")
    expect(result).to_contain_text("Ash.speed")
    with gm.expect_download() as download:
        press(gm, "Save report.html")
    assert "how long it lasts" in download.value.path().read_text(encoding="utf-8")
    press(gm, "Our rulings")
    expect(result).to_contain_text("An attack roll of 30")

    press(gm, "Sweep")
    entry(gm, "Values").fill("0..3")
    press(gm, "Run the sweep")
    expect(result).to_contain_text("should be at least 1")
    entry(gm, "Values").fill("1..230")
    entry(gm, "Values").press("Enter")
    expect(result.get_by_role("heading", name="The odds, by Guard.hp")).to_be_in_viewport()
    gm.reload()
    expect(result.locator("tr")).to_have_count(231)
    expect(entry(gm, "Values")).to_have_value("1..230")
    assert result.locator("img").evaluate("image => image.naturalWidth") > 500

    press(gm, "Compare")
    search(gm, "With", "scuf", "Scuffle")
    expect(gm.get_by_placeholder("no change to Scuffle")).to_be_visible()
    search(gm, "In which", "move.dam", "Ash.Move.damage")
    expect(entry(gm, "Is")).to_have_value("1d4")
    entry(gm, "Is").fill("9")
    press(gm, "Compare them")
    expect(result).to_contain_text("Duel, then Scuffle, with Ash.Move.damage=9")

    search(gm, "Encounter", "scuf", "Scuffle")
    expect(result).to_be_empty()
    press(gm, "Sweep")
    search(gm, "Vary", "guard_on", "Ash.guard_on")
    expect(entry(gm, "Values")).to_have_value("1..7")
    press(gm, "Tune")
    search(gm, "Change", "move.dam", "Ash.Move.damage")
    entry(gm, "Values to try").fill("1, 1d4, 9")
    entry(gm, "A chance of").fill("100%")
    press(gm, "Find the values")
    expect(result.locator("tr").nth(1)).to_have_text("Ash.Move.damage1d49")
    expect(result).to_contain_text("enemies at their best")
    press(gm, "Keep as a new encounter")
    expect(result).to_contain_text("Kept as Scuffle tuned")
    gm.reload()
    expect(gm.get_by_role("combobox", name="Encounter")).to_have_value("Scuffle")
    assert [saved.name for saved in campaign.encounters.saved()] == ["Duel", "Scuffle", "Scuffle tuned"]
    press(gm, "Fight it")
    expect(gm).to_have_url(re.compile("/fight/1$"))


def test_a_result_is_redone_or_marked_when_what_it_came_from_changes_elsewhere(table, campaign):
    def victory():
        return f"Victory: {affray.odds(campaign.load('Duel')).outcomes['victory']:.1%}"

    ruleset = affray.load("guard-room").ruleset
    campaign.party.add(ruleset, DUEL["heroes"])
    campaign.encounters.save(source(DUEL | {"heroes": []}, "Duel"))
    report, tuning = table.gm("lab"), table.gm("lab")
    press(tuning, "Tune")
    changes = [
        lambda: campaign.party.edit("Ash", {"attack": 14}),
        lambda: campaign.party.set_house_rules(ruleset, {"double_attack_gap": 5}),
        lambda: campaign.encounters.save(source(seppia([], [{"hp": 50}]), "Duel"), overwrite=True),
    ]
    for change in changes:
        before = victory()
        expect(report.get_by_label("Result")).to_contain_text(before)
        press(tuning, "Find the values")
        expect(tuning.get_by_role("button", name="Keep as a new encounter")).to_be_visible()
        change()
        assert victory() != before
        expect(tuning.get_by_label("Result")).to_contain_text("Out of date")
        expect(tuning.get_by_role("button", name="Keep as a new encounter")).to_have_count(0)
    expect(report.get_by_label("Result")).to_contain_text(victory())
    campaign.encounters.forget("Duel")
    expect(report.get_by_label("Result")).not_to_contain_text("Duel")
    report.get_by_role("switch", name="With the party").click()
    expect(report.get_by_label("Result")).to_contain_text("Save report.html")
    expect(report.get_by_label("Result")).not_to_contain_text("Bryn")


def test_a_running_sweep_outlasts_its_page_does_not_stall_a_fight_and_can_be_cancelled(table, campaign):
    campaign.start("bandit-camp")
    gm = table.gm("lab")
    press(gm, "Sweep")
    entry(gm, "Values").fill("1..3000")
    press(gm, "Run the sweep")
    expect(gm.get_by_role("progressbar", name="Sweeping")).to_be_visible()
    gm.goto(f"{table.link}/fight/1")
    choose(gm, "wait")
    banner_says(gm, "Chief to act")
    expect(gm.locator('[data-option="wait"]')).to_contain_text("victory")
    gm.get_by_role("link", name="Lab").click()
    expect(gm.get_by_label("Result")).to_contain_text("of 3,000")
    press(gm, "Cancel")
    expect(gm.get_by_label("Result")).to_contain_text("Cancelled")
    press(gm, "Report")
    expect(gm.get_by_label("Result")).to_contain_text("Nothing is wrong")


def test_the_range_is_one_bar_on_a_card_and_in_the_builder_and_the_lab_takes_a_level(table, campaign):
    campaign.encounters.save(source(TWO_AT_ONCE, "Pair"))
    spoken = "standard tactics 26%, heroes careless 35%, heroes at their best 42%, enemies at their best 26%"
    gm = table.gm()
    bar = gm.get_by_role("img", name=f"The range of victory: {spoken}")
    expect(bar).to_be_visible()
    assert spoken in gm.request.get(table.link).text()  # a new page has it without asking again
    press(gm, "Edit: Pair")
    gm.get_by_text("What good play is").click()
    expect(gm.get_by_text("They take out Thug first in 84% of fights")).to_be_visible()
    expect(bar).to_be_visible()

    gm.get_by_role("link", name="Lab").click()
    result = gm.get_by_label("Result")
    expect(result).to_contain_text("victory is from 26.1% to 41.7%")
    press(gm, "Moves")
    press(gm, "Weigh the moves")
    expect(result).to_contain_text("What each move is worth to the enemies")
    pick(gm, gm, "The heroes play", "their best")
    expect(result).to_contain_text("Out of date")
    press(gm, "Report")
    expect(result).to_contain_text("Victory: 41.7%")


def test_in_the_builder_tuning_is_one_button(table):
    gm = table.gm()
    press(gm, "Edit: The ogre's den")
    press(gm, "Tune the enemies")
    press(gm, "Save and fight")  # the lab's process has yet to start
    expect(gm.get_by_text("still being tuned")).to_be_visible()
    expect(gm.locator("aside")).to_contain_text("for a target of 75.0%")
    expect(gm.locator(".headline")).to_contain_text(re.compile(r"7[3-6]\.\d% victory exact"))
