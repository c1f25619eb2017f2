from playwright.sync_api import expect

import affray
from browsing import press


def fill(scope, **values):
    for label, value in values.items():
        scope.get_by_label(label, exact=True).first.fill(str(value))


def test_an_adventure_is_built_on_the_page_and_played_step_by_step(table):
    gm = table.gm()
    press(gm, "New adventure")
    press(gm, "Seppia")
    expect(gm.locator(".odds").first).to_contain_text("Add an enemy to step 1.")
    press(gm, "Add a hero")
    fill(gm.locator(".card.heroes"), HP=900, Attack=90, Defence=9, Speed=9)
    press(gm, "Add an enemy")
    fill(gm.locator(".card.enemies"), HP=1, Attack=1, Defence=1, Speed=1)
    press(gm, "Add an encounter")
    press(gm, affray.load("bridge-duel").name)
    press(gm, "Add a rest")
    press(gm, "Earlier: step 3")
    fill(gm.locator(".adventure-step").last, Repeat=2)
    expect(gm.locator(".odds").first).to_contain_text("Fight 3")

    gm.reload()
    with gm.expect_download() as download:
        press(gm, "Download")
    assert [stage.follows_rest for stage in affray.load(download.value.path()).stages] == [False, True, False]

    press(gm, "Save and fight")
    gm.get_by_text("Heroes play themselves").click()
    gm.get_by_text("Enemies play themselves").click()
    expect(gm.locator(".next-step")).to_contain_text("a rest, then fight 2 of 3")
    press(gm, "Rest, and go on")
    expect(gm.locator(".next-step")).to_contain_text("fight 3 of 3")

    press(gm, "Stop here")
    expect(gm.get_by_role("link", name="Go on")).to_have_count(1)
    press(gm, "Lab: New adventure")
    expect(gm.get_by_role("heading", name="Where parties are lost")).to_be_visible()
    expect(gm.get_by_role("navigation", name="Tools").get_by_role("button")).to_have_count(7)
    expect(gm.get_by_role("button", name="Moves")).to_have_count(0)
