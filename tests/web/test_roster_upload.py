from pathlib import Path

import openpyxl
from playwright.sync_api import expect

import affray
from browsing import press


def upload(gm, name):
    with gm.expect_file_chooser() as chooser:
        press(gm, "Upload a file")
    chooser.value.set_files(name)


def downloaded(gm):
    with gm.expect_download() as download:
        press(gm, "Download")
    return affray.load(download.value.path())


def test_a_roster_is_uploaded_into_the_builder(table):
    workbook = openpyxl.Workbook()
    for row in (
        ["Friday's game"],
        ["Name", "Side", "HP", "Armour Class", "Loot"],
        ["<b>Kira</b>", "Hero", 30, 17],
        ["Goblin", "Enemy", 11, 13, "a spoon"],
    ):
        workbook.active.append(row)
    workbook.save("road.xlsx")
    gm = table.gm()
    upload(gm, "road.xlsx")
    press(gm, "Seppia")
    expect(gm.get_by_text("no column is read as attack, defence or speed")).to_be_visible()
    press(gm, affray.load("troll-bridge").ruleset.name)
    expect(gm.get_by_text("Left out: 'Loot'")).to_be_visible()
    expect(gm.get_by_text("<b>Kira</b> · 30 HP")).to_be_visible()
    built = downloaded(gm)
    assert (built.name, built.heroes[0].armor_class, built.enemies[0].hp) == ("road", 17, 11)

    Path("wolves.csv").write_text("name;side;str\nВолк;enemy;3\n", encoding="cp1251")  # noqa: RUF001
    gm = table.gm()
    upload(gm, "wolves.csv")
    gm.get_by_label("Encoding").fill("cp1251")
    press(gm, "UbberRPG")
    assert downloaded(gm).enemies[0].name == "Волк"
