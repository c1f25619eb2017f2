import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import affray
from browsing import banner_says, pick, press
from support import affray_json, knows, seppia, source, ubber, written


def test_an_encounter_is_built_from_nothing_with_derived_stats_errors_and_odds_as_you_type(table):
    gm = table.gm()
    press(gm, "New UbberRPG encounter")
    expect(gm.locator(".odds")).to_contain_text("there are no heroes")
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
    expect(enemy.locator("summary")).to_have_text("Enemy · 44 HP")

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
    banner_says(gm, "Enemy to act" if built.enemies[0].speed > built.heroes[0].speed else "Hero 1 to act")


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


def test_the_party_and_the_rules(table):
    gm = table.gm("party")
    press(gm, "New Seppia hero")
    for label, typed in {"Name": "Ash", "HP": "30", "Attack": "9", "Defence": "3", "Speed": "5"}.items():
        gm.locator(".q-dialog").get_by_label(label, exact=True).fill(typed)
    press(gm, "Save")
    press(gm, "Bench: Ash")
    gm.get_by_label("Gold").fill("50")
    press(gm, "Gain")
    expect(gm.locator(".headline")).to_have_text("50 gold")
    assert [(hero["name"], hero["benched"]) for hero in affray_json("party")["heroes"]] == [("Ash", True)]

    gm.get_by_role("link", name="Rules").click()
    expect(gm.locator(".book .tag").first).to_have_text("our ruling")
    press(gm, "Change house rules")
    gm.get_by_label("Fumble damage").fill("5")
    press(gm, "Save")
    expect(gm.locator(".book tr").filter(has_text="fumble_damage")).to_contain_text("house rule")
    expect(gm.locator("aside")).to_contain_text("fumble_damage = 5")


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
    for path in ("party", "lab", f"rules/{fight.game.ruleset.id}", ""):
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
