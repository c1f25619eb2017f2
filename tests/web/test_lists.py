from pathlib import Path

import openpyxl
from playwright.sync_api import expect

import affray
from affray.plugins.catalogue import ruleset_named
from browsing import pick, press


def upload(gm, button, name):
    with gm.expect_file_chooser() as chooser:
        press(gm, button)
    chooser.value.set_files(name)
    expect(gm.get_by_role("heading", name=name)).to_be_visible()
    gm.wait_for_function("window.did_handshake")


def test_a_list_is_looked_over_mended_and_opened_in_the_builder(table):
    workbook = openpyxl.Workbook()
    for row in (
        ["Friday's game"],
        ["Name", "Side", "HP", "CA", "Damage", "Loot"],
        ["<b>Kira</b>", "PC", 30, 17, "7 (1d8 + 3) slashing"],
        ["Goblin", "Foe", "some", 13, "1d6", "a spoon"],
        ["Rat", "Foe", "1 or 2", 10, 1],
        ["Innkeeper", "NPC", 4],
    ):
        workbook.active.append(row)
    workbook.save("road.xlsx")
    gm = table.gm()
    upload(gm, "Upload a file", "road.xlsx")
    expect(gm.get_by_text("Left out: 'CA' and 'Loot'.")).to_be_visible()
    expect(gm.get_by_text("→ 1d8+3")).to_be_visible()
    pick(gm, gm, "CA", "armor_class")
    expect(gm.get_by_text("Left out: 'Loot'.")).to_be_visible()

    goblin = gm.get_by_label("HP, row 4")
    expect(goblin).to_have_attribute("aria-invalid", "true")
    goblin.fill("11")
    goblin.press("Tab")
    expect(goblin).not_to_have_attribute("aria-invalid", "true")
    expect(gm.get_by_label("CA, row 4")).to_be_focused()
    press(gm, "Leave out: row 6")
    expect(gm.get_by_text("Left out, by choice: row 6.")).to_be_visible()
    gm.reload()
    gm.wait_for_function("window.did_handshake")
    expect(goblin).to_have_value("11")

    press(gm, "Open in the builder")
    expect(gm.get_by_text("should be a whole number, not '1 or 2'").first).to_be_visible()
    gm.wait_for_url("**/build/*")
    expect(gm.get_by_text("Left out: 'Loot'")).to_be_visible()
    with affray.Campaign() as campaign:
        [draft] = campaign.drafts.unsaved()
    assert draft.tables["heroes"] == [{"name": "<b>Kira</b>", "hp": 30, "armor_class": 17, "damage": "1d8+3"}]
    assert [(enemy["name"], enemy["hp"]) for enemy in draft.tables["enemies"]] == [
        ("Goblin", 11),
        ("Rat", "1 or 2"),
    ]


def test_long_lists_go_to_the_bestiary_and_a_party_to_the_party(table):
    def monsters(hp):
        rows = [
            f"Beast {number},{'varies' if number == 250 else hp},12,Beast,{'lore ' * 900}"
            for number in range(300)
        ]
        Path("beasts.csv").write_text("\n".join(["Monster,Hit Points,AC,Type,Lore", *rows]), encoding="utf-8")

    gm = table.gm()
    for hp, presses in ((5, []), (6, ["Replace them"])):
        monsters(hp)
        gm.goto(table.link)
        gm.wait_for_function("window.did_handshake")
        upload(gm, "Upload a file", "beasts.csv")
        expect(gm.get_by_label("Hit Points, row 252")).to_be_in_viewport()
        for label in ("Add 299 to the bestiary, without 1 bad row", *presses):
            press(gm, label)
        gm.wait_for_url("**/bestiary/d20")
        with affray.Campaign() as campaign:
            own = campaign.bestiary.own(ruleset_named("d20"))
        assert (len(own), own[0].sheet["hp"], own[0].tags) == (299, hp, ("Beast",))

    gm.wait_for_function("window.did_handshake")
    with affray.Campaign() as campaign:
        campaign.party.add(ruleset_named("d20"), [{"name": "Kira", "hp": 30}])
    gm.get_by_label("Search").fill("beast 123")
    press(gm, "Build a fight: Beast 123")
    press(gm, "Save and fight")
    gm.wait_for_url("**/fight/1")

    Path("us.csv").write_text("Имя;Strength;Agility\nВолк;3;2\n", encoding="cp1251")  # noqa: RUF001
    gm = table.gm("party")
    upload(gm, "Import a list", "us.csv")
    gm.get_by_label("Encoding").fill("cp1251")
    gm.keyboard.press("Enter")
    expect(gm.get_by_text("No column is read as name")).to_be_visible()
    pick(gm, gm, "Имя", "name")
    press(gm, "Add 1 to the party")
    gm.wait_for_url("**/party")
    with affray.Campaign() as campaign:
        assert ("ubber", "Волк") in [(hero.ruleset, hero.name) for hero in campaign.party.heroes()]
