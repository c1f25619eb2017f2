from playwright.sync_api import expect

from affray.referee import steps
from browsing import banner_says, choose, press
from support import knows, source, ubber


def test_a_total_is_typed_for_dice_that_are_added_up(table, campaign):
    campaign.start(source(ubber([knows(damage="3d6")], [{"hp": 50}])), own_dice=True).do(steps.auto())
    gm = table.gm("fight/1", width=360)
    gm.locator(".roll-form input").fill("11")
    press(gm, "Use it as the total")
    expect(gm.locator(".line .die")).to_have_text(["11"])


def test_on_a_phone_fate_dice_are_typed_and_a_die_that_explodes_is_asked_for_again(table, campaign):
    campaign.start(source(ubber([knows(damage="1d6!+4dF")], [{"hp": 50}])))
    gm = table.gm("fight/1")
    [ash] = table.phones(gm, "Ash")
    choose(ash, "Move Ogre")
    banner_says(ash, "Roll 1d6!+4dF for damage")
    entry = ash.locator(".roll-form input")
    expect(entry).to_have_attribute("inputmode", "text")
    entry.fill("6 - 0 + +")
    press(ash, "Use this roll")
    banner_says(ash, "Roll 1d6 for damage, as 1d6!+4dF goes on after 6, -1, 0, 1, 1")
    expect(entry).to_have_value("")
    ash.reload()
    entry.fill("2")
    press(ash, "Use this roll")
    expect(gm.locator(".line .die")).to_have_text(["6", "2", "−", "0", "+", "+"])
    assert (
        campaign.fight().game.fight.enemies[0].hp
        == 50 - 9 - campaign.fight().game.fight.heroes[0].sheet.strength
    )
