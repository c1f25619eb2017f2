import json
import re

import pytest
from playwright.sync_api import expect
from scenarios import SCENARIOS, two_fights

from affray.referee import hand
from browsing import banner_says, choose, close_dialog, pick, press, type_roll
from support import affray, affray_json, knows, seppia, source, ubber


def hp_of(page, name):
    return (
        page.locator(".order .card")
        .filter(has=page.locator(f'.name:text-is("{name}")'))
        .locator(".health .figure")
    )


def test_a_sample_is_being_rolled_within_two_clicks_and_has_live_odds(table):
    gm = table.gm()
    press(gm, "Fight: Duel on the bridge")
    expect(gm.locator(".headline")).to_contain_text("69.9% victory exact")
    expect(gm.locator('[data-option="flee"]')).to_contain_text("victory 37% · survives 78%")
    expect(gm.locator(".best")).to_have_count(1)
    choose(gm, "attack Toll Keeper")
    line = gm.get_by_role("log").locator("details").first
    expect(line.locator(".die.red").first).to_be_visible()
    line.locator("summary").click()
    expect(line.locator(".working")).to_contain_text("Ash attacks Toll Keeper")
    expect(gm.get_by_role("img", name="The chance of victory, from 70%")).to_be_visible()


def test_a_whole_seppia_fight_with_a_gm_and_two_players(table, campaign):
    campaign.start(source(seppia([{"exp": 95}, {"speed": 9}], [{"hp": 22}])))
    gm = table.gm("fight/1")
    ash, bryn = table.phones(gm, "Ash", "Bryn")
    banner_says(bryn, "Ash to act")
    expect(bryn.locator(".option")).to_have_count(0)

    choose(ash, "attack Guard")
    type_roll(ash, "Roll d00 for attack", "100")
    expect(ash.get_by_text("the range is 00 to 99")).to_be_visible()
    type_roll(ash, "Roll d00 for attack", "99")
    expect(hp_of(bryn, "Ash")).to_have_text("85/100")
    press(gm, "Undo")
    expect(bryn.locator(".line.undone")).to_contain_text("fumble")

    gm.get_by_role("switch", name="Type in real dice").click()
    expect(gm.get_by_role("switch", name="Type in real dice")).to_be_checked()
    choose(ash, "attack Guard")
    type_roll(ash, "Roll d00 for attack", "0 7")
    type_roll(gm, "Guard rolls d00 for defence", "61")
    expect(hp_of(gm, "Guard")).to_have_text("11/22")
    expect(hp_of(ash, "Guard")).to_have_text("hurt")

    bryn.reload()
    choose(bryn, "wait")
    banner_says(gm, "Guard to act")
    gm.keyboard.type("1b")
    type_roll(gm, "Guard rolls d00 for attack", "10")
    banner_says(bryn, "Roll d00 for defence")
    table.restart(gm, ash, bryn)
    type_roll(bryn, "Roll d00 for defence", "05")

    banner_says(gm, "Ash to act")
    choose(gm, "attack Guard")
    type_roll(gm, "Ash rolls d00 for attack", "00")
    type_roll(gm, "The GM rolls d00 for gold", "42")
    type_roll(ash, "Roll 3d6 for level up stats", "1 1 5")
    banner_says(ash, "Roll 1d10 for level up hp")
    press(ash, "Roll it")
    for page in (gm, ash, bryn):
        banner_says(page, "Victory")
        expect(page.locator(".rewards")).to_contain_text("Ash reaches level 2: 1+1+5, attack +2, speed +1.")
    press(gm, "Enrol these heroes in the party")
    press(gm, "See the party")
    expect(gm.locator(".headline")).to_have_text("420 gold")


def test_a_whole_ubber_fight_with_a_gm_and_two_players(table, campaign):
    heroes = [{"class": "knight", "hp": 12}, {"str": 9} | knows(damage="2d6")]
    campaign.encounters.save(source(ubber(heroes, [{"speed": 11} | knows(damage=3, knockdown=True)]), "Den"))
    campaign.start("Den")
    gm = table.gm()
    ash, bryn = table.phones(gm, "Ash", "Bryn")
    affray("gm", "end")
    press(gm, "Fight: Den")
    type_roll(ash, "Roll 1d6 for guard", "1")

    affray("gm", "dice", "gm")
    banner_says(gm, "Ogre to act")
    expect(gm.get_by_role("log")).to_contain_text("no guard")
    choose(gm, "Move Ash")
    type_roll(gm, "The GM rolls 1d6 for knockdown", "6")
    choose(bryn, "hide")
    banner_says(ash, "Roll 1d6 for guard")
    banner_says(gm, "Ash rolls 1d6 for guard")
    gm.keyboard.press("Control+z")
    choose(bryn, "wait")
    type_roll(ash, "Roll 1d6 for guard", "1")
    choose(gm, "grapple Ash")
    expect(bryn.locator(".order")).to_contain_text("held by Ogre")

    bryn.reload()
    table.restart(gm, ash, bryn)
    expect(ash.locator(".option")).to_have_count(2)
    choose(ash, "escape")
    type_roll(ash, "Roll 1d6 for escaping", "1")
    choose(bryn, "Move Ogre")
    type_roll(bryn, "Roll 2d6 for damage", "6+5")
    for page in (gm, ash, bryn):
        banner_says(page, "Victory")


def test_a_double_click_and_a_stale_press_act_once(table, campaign):
    campaign.start(source(seppia()))
    gm = table.gm("fight/1")
    gm.locator('[data-option="wait"]').dblclick(delay=60)
    banner_says(gm, "Guard to act")
    gm.locator('[data-option="wait"]').evaluate("button => { button.click(); button.click() }")
    expect(gm.get_by_text("moved on")).to_be_visible()
    assert [line["text"] for line in affray_json("show")["log"] if line["event"] == "Waited"] == [
        "Ash waits.",
        "Guard waits.",
    ]


class Browser:
    def __init__(self, table):
        self.table, self.gm = table, table.gm()

    def page_of(self, fight):
        if not self.gm.url.endswith(f"/fight/{fight}"):
            self.gm.goto(f"{self.table.link}/fight/{fight}")
            self.gm.wait_for_function("window.did_handshake")
        return self.gm

    def restart(self):
        self.table.restart(self.gm)

    def act(self, fight, words):
        choose(self.page_of(fight), words)

    def undo(self, fight):
        banner_says(self.page_of(fight), "Ash to act")
        self.gm.keyboard.press("Control+z")
        banner_says(self.gm, "Bryn to act")

    def order(self, fight, hero, words):
        [phone] = self.table.phones(self.page_of(fight), hero)
        expect(phone.locator(".banner")).to_contain_text("Cellar")
        phone.get_by_role("switch", name="Ask me for my rolls", checked=True).click()
        press(phone, "Give an order ahead")
        choose(phone, words)
        expect(phone.locator(".turn")).to_contain_text(f"Your order: {words}")

    def hurt_enemies(self, fight, amount):
        press(self.page_of(fight), "Damage or heal several")
        press(self.gm, "All enemies")
        self.gm.get_by_label("Amount").fill(amount)
        press(self.gm, "Damage")

    def let_enemies_play_themselves(self, fight):
        self.page_of(fight).get_by_role("switch", name="Enemies play themselves").click()


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_through_the_browser(table, campaign, scenario):
    two_fights(campaign)
    scenario(Browser(table))


def test_quick_undos_all_count_and_each_turn_starts_at_its_first_action(table, campaign):
    campaign.start(source(ubber([{}, {}], [{"count": 60, "speed": 1}])))
    gm = table.gm("fight/1", width=1280, height=800)
    for next_up in ("Bryn", "Ogre 1", "Ogre 2"):
        choose(gm, "wait")
        banner_says(gm, f"{next_up} to act")
        expect(gm.locator(".option").first).to_be_in_viewport()
    gm.get_by_role("button", name="Undo").evaluate("button => [1, 2, 3].forEach(() => button.click())")
    banner_says(gm, "Ash to act")
    gm.keyboard.press("Control+Shift+Z")
    banner_says(gm, "Bryn to act")


def test_on_a_phone_a_typed_die_counts_and_no_roll_is_made_unasked(table, campaign):
    campaign.start(source(seppia([{"exp": 95}], [{"hp": 1}])))
    [ash] = table.phones(table.gm("fight/1"), "Ash")
    expect(ash.get_by_role("switch", name="Ask me for my rolls")).to_be_checked()
    choose(ash, "attack Guard")
    ash.locator(".roll-form input").fill("00")
    press(ash, "Roll it")
    banner_says(ash, "Roll 3d6 for level up stats")
    expect(ash.locator(".line .tag").first).to_have_text("typed")
    ash.locator(".roll-form input").fill("1 1 5")
    press(ash, "Use this roll")
    banner_says(ash, "Roll 1d10 for level up hp")
    press(ash, "Use this roll")
    expect(ash.get_by_text("or press Roll it")).to_be_visible()
    assert affray_json("show")["waits_for"]["dice"] == "1d10"


def test_a_dialog_writes_over_nothing_unseen_and_shows_what_it_will_do(table, campaign):
    campaign.start("hydra-marsh", seed=1)
    gm = table.gm("fight/1")
    dialog = gm.locator(".q-dialog")
    press(gm, "Hydra")
    dialog.get_by_label("New value").fill("100")
    campaign.fight().do(hand.damage(who="Hydra", amount=8))
    press(gm, "Set")
    expect(gm.get_by_text("Hydra changed while this was open")).to_be_visible()
    expect(dialog.locator(".health .figure")).to_have_text("170/178")
    press(gm, "Set")
    expect(hp_of(gm, "Hydra")).to_have_text("100/178")

    press(gm, "Hydra")
    pick(gm, dialog, "Stat", "Abilities…")
    dialog.locator(".inset").first.get_by_label("Name", exact=True).fill("Snap")
    press(gm, "Change the sheet")
    expect(dialog).to_have_count(0)
    assert campaign.fight().game.fight.enemies[0].sheet.abilities[0].name == "Snap"

    press(gm, "Add a fighter")
    dialog.get_by_label("Name", exact=True).fill("Hydra")
    expect(dialog).to_contain_text("As an enemy: Hydra, with 178 HP")
    press(gm, "Add as an enemy")
    expect(hp_of(gm, "Hydra 2")).to_have_text("178/178")

    press(gm, "Copy for a forum")
    expect(dialog.get_by_label("The post")).to_have_value(re.compile("Hydra 2 joins"))
    campaign.fight().do(hand.narrate(text="Meanwhile."))
    press(gm, "Mark as posted")
    expect(gm.get_by_text("Marked as posted")).to_be_visible()
    assert [line["text"] for line in json.loads(affray("export", "--new", "--format", "json"))["log"]] == [
        "Meanwhile."
    ]


def test_all_of_the_gms_hand_the_dice_tray_and_a_forum_post(table, campaign):
    campaign.start(source(ubber(enemies=[{}, {"secret": True}])))
    gm = table.gm("fight/1")
    dialog = gm.locator(".q-dialog")

    def through(opener, *presses, **fields):
        press(gm, opener)
        for label, typed in fields.items():
            dialog.get_by_label(label.replace("_", " "), exact=True).fill(typed)
        last_line = gm.locator(".line").last.text_content()
        for label in presses:
            press(gm, label)
        expect(dialog).to_have_count(0)
        # The page is redrawn a moment after the dialog closes, and a press before that is refused as stale.
        expect(gm.locator(".line").last).not_to_have_text(last_line)

    through("Ogre", "Damage", Amount="7")
    through("Ogre", "Heal", Amount="2d1")
    through("Ogre", "Pin", Note="limps", Rounds="3")
    expect(gm.locator(".order")).to_contain_text("limps (3 rounds)")
    through("Ogre", "Unpin limps")
    through("Ash", "Move")
    through("Ash", "Set", New_value="9")
    through("Ogre", "Poison…", "Give poison")
    through("Ogre", "Charm…", "Give charm")
    through("Ogre", "Hidden")
    through("Ogre", "Cure charm")
    through("Add a fighter", "Another Ogre")
    through("Add a fighter", "Add as a hero", Name="Zed")
    through("Ogre 2", "Remove from the fight")
    through("Narrate", "Write it in the log", What_happens="It is dark.")
    press(gm, "Scene")
    pick(gm, dialog, "Light", "dark")
    press(gm, "Change the scene")
    expect(dialog).to_have_count(0)
    press(gm, "Reveal Imp")
    expect(gm.locator(".order")).to_contain_text("Imp")
    through("Surprise", "Only the heroes")
    through("Improvise", "Spend the turn", What_it_does="sings")
    shown = affray_json("show")
    assert (shown["round"], shown["scene"]["light"]) == (2, "dark")
    assert [(fighter["name"], fighter["hp"], fighter["conditions"]) for fighter in shown["fighters"]] == [
        ("Ash", 9, []),
        ("Zed", 20, []),
        ("Ogre", 15, ["hidden", "poisoned (3 turns)"]),
        ("Imp", 20, []),
    ]

    press(gm, "Dice tray")
    dialog.get_by_label("Dice", exact=True).fill("3d1+2")
    gm.keyboard.press("Enter")
    expect(dialog.locator(".headline strong")).to_have_text("5")
    dialog.get_by_label("Sneak").fill("5")
    dialog.get_by_label("Perception").fill("2")
    press(gm, "Roll stealth")
    expect(dialog).to_contain_text(re.compile(r"stays unseen: 33\.3%.*looks for the sneak"))
    close_dialog(gm)

    press(gm, "Copy for a forum")
    expect(dialog.get_by_label("The post")).to_have_value(
        re.compile(r"It is dark\..*\| Ogre \| enemies \| scratched", re.S)
    )
    close_dialog(gm)
    through("End the fight", "Fled")
    banner_says(gm, "The heroes have fled")
