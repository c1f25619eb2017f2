import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import affray
from affray.campaign.monsters import Monster
from affray.plugins.catalogue import ruleset_named
from browsing import banner_says, pick, press
from support import knows, seppia, source, ubber, written

SEPPIA = ruleset_named("seppia")


def in_dialog(page, label):
    return page.locator(".q-dialog").get_by_label(label, exact=True)


def test_an_encounter_is_built_from_nothing_with_derived_stats_errors_and_odds_as_you_type(table):
    gm = table.gm()
    press(gm, "New UbberRPG encounter")
    expect(gm.locator(".odds").first).to_contain_text("Add an enemy.")
    press(gm, "Add an enemy")
    expect(gm.locator(".odds").first).to_contain_text("Add a hero: the party has no UbberRPG hero yet.")
    gm.get_by_label("Name", exact=True).first.fill("Rats")
    press(gm, "Add a hero")
    hero, enemy = gm.locator(".card.heroes"), gm.locator(".card.enemies")
    hero.get_by_label("STR", exact=True).fill("lots")
    expect(hero.locator(".q-field--error")).to_contain_text("Should be a whole number")
    hero.get_by_label("STR", exact=True).fill("4")
    expect(hero.get_by_label("HP", exact=True)).to_have_attribute("placeholder", "32")
    pick(gm, hero, "Class", "knight")
    expect(hero.get_by_label("Parry", exact=True)).to_have_attribute("placeholder", "4")
    hero.get_by_role("button", name="Add ability").click()
    hero.get_by_label("Damage", exact=True).fill("1d8z")
    expect(hero.locator(".inset .q-field--error")).to_contain_text("position 4")
    hero.get_by_label("Damage", exact=True).fill("1d8")
    expect(gm.locator(".headline")).to_contain_text("100.0% victory exact")
    enemy.get_by_label("STR", exact=True).fill("8")
    expect(enemy.locator("summary")).to_have_text("Enemy 1 · 44 HP")

    gm.reload()
    with gm.expect_download() as download:
        press(gm, "Download")
    built = affray.load(download.value.path())
    assert (built.name, str(built.heroes[0].abilities[0].damage), built.enemies[0].strength) == (
        "Rats",
        "1d8",
        8,
    )
    expect(gm.locator(".headline")).to_contain_text(
        f"{affray.odds(built).outcomes['victory']:.1%} victory exact"
    )
    press(gm, "Save and fight")
    banner_says(gm, "Enemy 1 to act" if built.enemies[0].speed > built.heroes[0].speed else "Hero 1 to act")


def test_files_are_uploaded_checked_and_downloaded_as_they_were(table):
    def upload(name):
        with gm.expect_file_chooser() as chooser:
            press(gm, "Upload a file")
        chooser.value.set_files(name)

    gm = table.gm()
    upload(written(seppia([{"atack": 1}]), "bad.toml"))
    expect(gm.get_by_text("unknown key 'atack': did you mean attack?")).to_be_visible()
    cellar = Path(written(seppia(), "cellar.toml"))
    cellar.write_text("# Tonight\n" + cellar.read_text())
    upload(cellar)
    with gm.expect_download() as download:
        press(gm, "Download: cellar")
    assert download.value.path().read_text() == cellar.read_text()


def test_the_party_page(table, campaign):
    gm = table.gm("party")
    press(gm, "New Seppia hero")
    for label, typed in {"Name": "Ash", "HP": "62", "Attack": "9", "Defence": "3", "Speed": "5"}.items():
        in_dialog(gm, label).fill(typed)
    gm.mouse.click(5, 400)
    press(gm, "Undo: Closed without saving: New Seppia hero.")
    in_dialog(gm, "Speed").press("Enter")
    expect(gm.locator(".card.heroes")).to_contain_text(re.compile("Level1.*EXP0"))

    campaign.party.edit("Ash", {"hp": 32})
    expect(gm.locator(".card.heroes")).to_contain_text("32/62")
    press(gm, "Edit: Ash")
    in_dialog(gm, "HP").fill("42")
    campaign.party.edit("Ash", {"attack": 10})
    press(gm, "Save")
    expect(gm.get_by_text("Ash has been changed elsewhere")).to_be_visible()
    expect(in_dialog(gm, "Attack")).to_have_value("10")
    press(gm, "Save")
    expect(gm.locator(".card.heroes")).to_contain_text(re.compile("42/62.*Attack10"))

    press(gm, "Remove: Ash")
    gm.get_by_label("Gold", exact=True).fill("1,000")
    gm.keyboard.press("Enter")
    expect(gm.get_by_role("button", name="Undo: Gained 1,000 gold")).to_be_visible()
    gm.locator(".offer").get_by_role("button", name="Undo").click()
    press(gm, "Bench: Ash")
    expect(gm.get_by_role("button", name="Call back: Ash")).to_be_visible()
    assert (campaign.party.purse, campaign.party.hero("Ash").wounds) == (1000, 20)


def test_house_rules_have_forms_the_book_shows_them_and_a_second_tab_is_told(table, campaign):
    gm, other = table.gm("rules/seppia"), table.gm("rules/seppia")
    expect(gm.locator(".book .tag").first).to_have_text("our ruling")
    for page in (gm, other):
        press(page, "Change house rules")
    in_dialog(gm, "Fumble damage").fill("5")
    press(gm, "Save")
    expect(gm.locator(".book tr").filter(has_text="fumble_damage")).to_contain_text("house rule: 5")
    attack = other.get_by_role("group", name="Attack table")
    attack.get_by_label("Critical").fill("00-04")
    expect(attack).to_contain_text("01 is in both critical and full")
    attack.get_by_label("Full").fill("05-30")
    press(other, "Save")
    expect(other.get_by_text("The house rules have been changed elsewhere")).to_be_visible()
    press(other, "Save")
    expect(gm.locator("aside")).to_contain_text(re.compile("Fumble damage: 5.*critical 00-04, full 05-30"))
    press(gm, "Reset: Attack table")
    expect(other.locator("aside")).not_to_contain_text("critical")

    gm.get_by_role("link", name="UbberRPG").click()
    for name in ("war priest", "<b>*x*|</b>"):
        press(gm, "Change house rules")
        in_dialog(gm, "Add to classes").fill(name)
        gm.keyboard.press("Enter")
        gm.get_by_role("group", name=name.capitalize(), exact=True).get_by_label("Parry").fill("2")
        press(gm, "Save")
        expect(gm.locator(".book .tag.best").first).to_contain_text(f"{name}: damage stat str")
    assert campaign.party.house_rules(ruleset_named("ubber"))["classes"]["war_priest"] == {"parry": 2}


def test_open_pages_follow_a_change_to_the_party_the_house_rules_or_the_encounter(table, campaign):
    def all_show(victory):
        expect(cards.locator(".card").filter(has_text="Cellar")).to_contain_text(
            f"· about {victory}% victory"
        )
        expect(builder.locator(".headline")).to_contain_text(f"{victory}.0% victory exact")

    party, sure = campaign.party, {"attack_table": {"critical": "00-99"}}
    party.add(SEPPIA, seppia([{}, {"hp": 1}])["heroes"])
    party.edit("Bryn", {"hp": 0})
    party.set_house_rules(SEPPIA, sure)
    campaign.encounters.save(source(seppia([]), "Cellar"))
    cards, builder = table.gm(), table.gm()
    press(builder, "Edit: Cellar")
    all_show(100)
    for shown in (cards.locator(".card").first, builder.locator("aside")):
        expect(shown).to_contain_text("Bryn is defeated, and needs rest.")
    party.edit("Ash", {"hp": 1})
    all_show(0)
    campaign.encounters.save(source(seppia([], [{"hp": 2}]), "Cellar"), overwrite=True)
    all_show(100)
    party.set_house_rules(SEPPIA, {"attack_table": {"fumble": "00-99"}})
    all_show(0)

    press(cards, "Fight with the party: Duel on the bridge")
    expect(cards.locator(".turn h1")).to_be_visible()
    assert [hero.hp for hero in campaign.fight().game.fight.heroes] == [1]
    cards.go_back()
    expect(cards.locator(".card").first).to_contain_text(f"Fight 1 · Round 1 · {campaign.fights()[0].when}")


def test_no_work_in_the_builder_is_lost_to_a_second_tab_a_rename_a_slip_or_a_restart(table, campaign):
    def saved():
        return {each.title: campaign.encounters.read(each) for each in campaign.encounters.saved()}

    def enemy(page, label):
        return page.locator(".card.enemies").first.get_by_label(label, exact=True)

    campaign.encounters.save(source(ubber(knockdown_faces=[]), "Den"))
    gm, other = table.gm(), table.gm()
    for page in (gm, other):
        press(page, "Edit: Den")
    enemy(other, "AGI").fill("2")
    enemy(gm, "STR").fill("3")
    press(gm, "Save")
    expect(other.get_by_text("Den has been changed elsewhere since this was opened.")).to_be_visible()
    press(other, "Save")
    press(other, "Keep both")
    expect(other.get_by_label("Name", exact=True).first).to_have_value("Den 2")
    assert [(each.enemies[0].strength, each.enemies[0].agility) for each in saved().values()] == [
        (3, 0),
        (0, 2),
    ]
    assert saved()["Den"].rules.stated() == {"knockdown_faces": []}

    name = gm.get_by_label("Name", exact=True).first
    name.fill("W" * 81)
    enemy(gm, "HP").fill("2024-01-05")
    expect(gm.locator(".odds").first).to_contain_text("Finish what is marked in the name and Ogre.")
    table.restart(gm, other)
    gm.get_by_role("link", name="Encounters").click()
    gm.get_by_role("link", name="Carry on").click()
    expect(gm.locator(".q-field--error")).to_have_count(2)
    enemy(gm, "HP").fill("9")
    name.fill("Lair")
    gm.locator(".card.enemies").get_by_role("button", name="Copy").click()
    gm.locator(".card.enemies").first.get_by_role("button", name="Remove", exact=True).click()
    press(gm, "Undo: Removed Ogre.")
    expect(gm.locator(".card.enemies > summary")).to_have_text(["Ogre · 9 HP", "Ogre 2 · 9 HP"])
    press(gm, "Save")
    press(gm, "Rename it")
    expect(gm.get_by_text("Renamed the encounter Den to Lair.")).to_be_visible()
    with gm.expect_download() as download:
        press(gm, "Download")
    assert (list(saved()), download.value.suggested_filename) == (["Den 2", "Lair"], "Lair.toml")

    gm.get_by_role("link", name="Encounters").click()
    press(gm, "Forget: Lair")
    press(gm, "Rename: Den 2")
    in_dialog(gm, "Name").fill("Pit")
    gm.keyboard.press("Enter")
    press(gm, "Copy: Pit")
    press(gm, "Undo: Forgot the encounter Lair.")
    expect(gm.locator("section").first.locator("h3")).to_have_text(["Lair", "Pit", "Pit 2"])


def test_a_long_bestiary_is_searched_sorted_by_threat_and_made_into_a_fight(table, campaign):
    guard = seppia()["enemies"][0]
    campaign.party.add(SEPPIA, seppia()["heroes"])
    campaign.bestiary.add(
        SEPPIA,
        [
            Monster(guard | {"name": f"Beast {hp}", "hp": hp}, ("cave",) * (hp % 100 == 0))
            for hp in range(1, 301)
        ],
    )
    gm = table.gm("bestiary")
    expect(gm.locator(".monster")).to_have_count(40)
    gm.get_by_label("Search").fill("cave")
    pick(gm, gm, "Sort by", "Deadliest first")
    expect(gm.locator(".monster h3")).to_have_text(["Beast 300", "Beast 200", "Beast 100"])
    expect(gm.locator(".threat").last).to_contain_text("victory")
    press(gm, "Edit: Beast 100")
    in_dialog(gm, "HP").fill("30")
    in_dialog(gm, "HP").press("Enter")
    expect(gm.locator(".threat").last).to_contain_text("3 (")
    press(gm, "Build a fight: Beast 100")
    expect(gm.locator(".card.enemies > summary")).to_have_text("Beast 100 ×3 · 30 HP")
    gm.get_by_label("Find a monster").fill("serg")
    gm.keyboard.press("Enter")
    press(gm, "Add Sergeant")
    expect(gm.locator(".card.enemies > summary").last).to_contain_text("Sergeant ×2")
    press(gm, "Save and fight")
    expect(gm.locator(".turn h1")).to_be_visible()
    assert len(campaign.fight().game.fight.fighters) == 6


@pytest.mark.parametrize("sample", ["bandit-camp", "sunken-temple"])
def test_at_360_px_no_page_scrolls_sideways_every_control_has_a_name_and_no_other_host_is_asked(
    table, campaign, sample
):
    def check(page):
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, page.url
        unnamed = re.findall(
            r"- (?:button|textbox|combobox|switch|checkbox|link|img)(?:$|:| \[)",
            page.locator("body").aria_snapshot(),
            re.M,
        )
        assert unnamed == [], page.url

    def record(page):
        page.on("request", lambda request: asked.append(request.url))
        page.on("websocket", lambda socket: asked.append(socket.url))
        page.on(
            "console",
            lambda message: asked.append(message.text) if "Content Security" in message.text else None,
        )

    asked, fight = [], campaign.start(sample)
    campaign.party.add(fight.game.ruleset, [fight.game.fight.heroes[0].sheet.stated() | {"name": "W" * 80}])
    gm = table.gm("fight/1", width=360, before=record)
    [phone] = table.phones(gm, fight.game.fight.heroes[0].name, before=record)
    expect(gm.locator(".headline")).to_be_visible()
    for page in (gm, phone):
        check(page)
    for path in ("party", "bestiary", "lab", f"rules/{fight.game.ruleset.id}", ""):
        gm.goto(f"{table.link}/{path}".removesuffix("/"))
        expect(gm.locator("main h1").first).to_be_visible()
        check(gm)
    press(gm, f"Edit: {fight.name}")
    gm.locator(".card summary").first.click()
    check(gm)
    assert {url.split("/")[2] for url in asked} == {f"127.0.0.1:{table.port}"}


def test_names_and_narration_are_text_and_never_markup(table, campaign):
    name = "<img src=x id=bad>**{{1+1}}`${1}`</script>"
    campaign.encounters.save(source(ubber([{"name": name} | knows(name=name, damage=1)]) | {"name": name}))
    campaign.party.add(campaign.load("Test").ruleset, [{"name": name}])
    gm = table.gm()
    press(gm, f"Fight: {name}")
    banner_says(gm, f"{name} to act")
    [phone] = table.phones(gm, name)
    press(gm, "Narrate")
    gm.get_by_label("What happens").fill(name)
    press(gm, "Write it in the log")
    expect(phone.locator(".Narration")).to_have_text(name)
    party = table.gm("party")
    expect(party.locator("h3").first).to_have_text(name)
    assert [page.locator("#bad").count() for page in (gm, phone, party)] == [0, 0, 0]


def test_saving_asks_first_if_the_encounter_was_renamed_or_forgotten_elsewhere(table, campaign):
    encounters = campaign.encounters
    encounters.save(source(ubber(), "Den"))
    gm = table.gm()
    press(gm, "Edit: Den")
    gm.locator(".card.enemies").first.get_by_label("STR", exact=True).fill("3")
    encounters.rename(encounters.pick("Den"), "Cave")
    encounters.rename(encounters.pick("Cave"), "Lair")
    expect(gm.get_by_text("Den has been renamed to Lair elsewhere since")).to_be_visible()
    press(gm, "Save")
    press(gm, "Replace it")
    expect(gm.get_by_label("Name", exact=True).first).to_have_value("Lair")
    [saved] = encounters.saved()
    assert (saved.title, encounters.read(saved).enemies[0].strength) == ("Lair", 3)

    encounters.forget("Lair")
    press(gm, "Save")
    expect(gm.get_by_role("button", name="Save it again")).to_be_visible()
    assert encounters.saved() == []
    press(gm, "Save it again")
    expect(gm.get_by_text("has been forgotten")).to_have_count(0)
    assert [each.title for each in encounters.saved()] == ["Lair"]


def test_the_builder_and_the_lab_weigh_a_party_that_is_in_an_open_fight(table, campaign):
    campaign.party.add(SEPPIA, seppia()["heroes"])
    campaign.encounters.save(den := source(seppia([]), "Den"))
    campaign.start(den)
    gm = table.gm()
    press(gm, "Edit: Den")
    expect(gm.locator(".odds").first).to_contain_text("% victory")
    expect(gm.locator("aside").get_by_text("Ash is counted as before fight 1")).to_be_visible()
    gm.goto(table.link)
    gm.wait_for_function("window.did_handshake")
    press(gm, "Lab: Den")
    gm.wait_for_url("**/lab**")
    expect(gm.get_by_text("Ash is counted as before fight 1")).to_be_visible()
