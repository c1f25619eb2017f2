"""Lists as GMs keep them. Those in saved/ are one workbook, as LibreOffice Calc 7.4 saves it."""

import io
import json
import tomllib
from pathlib import Path
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

import affray as library
from affray.encounters.reading import read_encounter
from affray.errors import BadInput
from affray.kit import Sheet, Side, Stat
from affray.plugins.catalogue import ruleset_named, rulesets
from affray.rosters.headings import Vocabulary
from affray.rosters.reading import Into, read_roster
from affray.rosters.rows import Listed
from support import affray

SAVED = Path(__file__).with_name("saved")
WORKBOOKS = ["camp.xlsx", "camp.ods", "camp.xls"]


def read(content, ruleset="d20", **options):
    return read_roster(
        content.encode() if isinstance(content, str) else content, ruleset_named(ruleset), **options
    )


def sheets(content, **options):
    return [fighter.sheet for fighter in read(content, **options).fighters]


def cell_read(heading, cell):
    [sheet] = sheets(f'Name,{"AC" if heading == "HP" else "HP"},{heading}\nRat,5,"{cell}"')
    return sheet.get(Vocabulary(ruleset_named("d20").sheet, False).meanings(heading)[0].key)


def test_short_headings_give_the_same_odds_as_the_keys():
    roster = read(
        "Name,Side,HP,AC,Attack Bonus,Damage,Init\nKnight,hero,28,18,+5,1d8+3,+0\nBrute,enemy,30,11,+4,1d10+2,+1"
    )
    assert library.odds(read_encounter(roster.tables), "exact").outcomes["victory"] == pytest.approx(
        0.8522, abs=5e-5
    )
    assert roster.notes == ["read 'AC' as armor_class, 'Attack Bonus' as to_hit and 'Init' as initiative"]


@pytest.mark.parametrize(
    "headings",
    [
        "Creature,Team,Qty,Hit Points,Armour Class,To-Hit",
        "MONSTER NAME:,Type,Quantity,Max. HP,A.C.,attackBonus",
        "character,PC/NPC,Number,Health,AC (base),Attack",
        "name*,Faction,How many?,HP (avg),armor_class,Atk. Bonus",
    ],
)
@pytest.mark.parametrize(("hero", "enemy"), [("PC", "Monster"), ("player", "FÓE"), ("Party", "enemies")])
def test_headings_and_sides_may_be_in_everyday_words(headings, hero, enemy):
    assert read(f"{headings}\nAsh,{hero},1,20,15,+4\nRat,{enemy},3,2,10,0").tables == {
        "ruleset": "d20",
        "heroes": [{"name": "Ash", "count": 1, "hp": 20, "armor_class": 15, "to_hit": 4}],
        "enemies": [{"name": "Rat", "count": 3, "hp": 2, "armor_class": 10, "to_hit": 0}],
    }


def test_other_names_belong_to_the_ruleset():
    listed = "Name,HP,ATK,DEF,SPD\nRat,2,3,4,5"
    assert sheets(listed, ruleset="seppia") == [
        {"name": "Rat", "hp": 2, "attack": 3, "defence": 4, "speed": 5}
    ]
    assert sheets(listed, ruleset="ubber") == [{"name": "Rat", "hp": 2, "speed": 5}]

    class Own(Sheet):
        health: Stat = 0
        other_names = {"hp": "wounds"}  # noqa: RUF012
        side_names = {"heroes": "crew"}  # noqa: RUF012

    known = Vocabulary(Own, False)
    assert [known.meanings(name)[0].key for name in ("Wounds", "Hit Points", "Health")] == [
        "hp",
        "hp",
        "health",
    ]
    assert known.side_called("Crew") is known.side_called("PC") is Side.HEROES


@pytest.mark.parametrize("ruleset", rulesets(), ids=lambda ruleset: ruleset.id)
def test_each_other_name_is_of_one_key_that_the_sheet_has(ruleset):
    known = Vocabulary(ruleset.sheet, False)
    for key, names in ruleset.sheet.other_names.items():
        for name in names.split(","):
            assert [meaning.key for meaning in known.meanings(name)] == [key]


@pytest.mark.parametrize(
    ("heading", "cell", "value"),
    [
        ("HP", "45 (6d10+12)", 45),
        ("HP", "45(6d10 + 12)", 45),
        ("HP", "6d10+12 (45)", 45),
        ("HP", "45 hp", 45),
        ("HP", "45*", 45),
        ("AC", "13 (hide)", 13),
        ("AC", "13 natural armor", 13),
        ("AC", "12 (15 with mage armor)", 12),
        ("AC", "15, touch 12, flat-footed 13", 15),
        ("AC", "AC 15", 15),
        ("AC", "N/A", None),
        ("To hit", "+5 to hit", 5),
        ("Init", "− 1", -1),
        ("Init", "+2 (12)", 2),
        ("Qty", "x3", 3),
        ("Qty", "3×", 3),
        ("Secret", "no", False),
        ("Damage", "7 (1d10 + 2)", "1d10+2"),
        ("Damage", "7 (1d10 + 2) piercing damage.", "1d10+2"),
        ("Damage", "1d8+1 slashing", "1d8+1"),
        ("Damage", "1d8 – 1 (slashing)", "1d8-1"),
        ("Damage", "2d6+3 (10)", "2d6+3"),
        ("Damage", "Longsword (1d8+3)", "1d8+3"),
        ("Damage", "Bite: d6", "1d6"),
        ("Damage", "1 piercing", "1"),
        ("Damage", "1d6 + -1", "1d6-1"),
        ("Damage", "1d8+2d6+3", "1d8+2d6+3"),
        ("Damage", "1d10!", "1d10!"),
        ("Damage", "1W6+1 Hieb", "1d6+1"),
        ("Damage", "1d8+2 adv", "2d8k1+2"),
        ("Damage", "11 (2d6ro<3 + 3) slashing", "2d6ro<3+3"),
        ("Damage", "1d8+1 slashing + 1d6 fire", "1d8+1d6+1"),
        ("Damage", "17 (2d10 + 6) piercing damage plus 4 (1d8) acid damage", "2d10+1d8+6"),
    ],
)
def test_a_stat_block_cell_is_read_as_a_person_reads_it(heading, cell, value):
    assert cell_read(heading, cell) == value


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        *(
            ("HP", cell)
            for cell in ["12/40", "10-15", "2d8", "2 d8", "2k", "3 dozen", "1 200", "1,200", "5 per level"]
        ),
        *(("AC", cell) for cell in ["12 or 15", "12, or 15", "7 [12]", "12+Dex", "50%", "1e"]),
        *(
            ("Damage", cell)
            for cell in ["1-6", "1d8 or 1d10", "1d8/1d10", "1d8 (1d10)", "1d6+STR", "2 x 1d6", "1d6 x2"]
        ),
        *(
            ("Damage", cell)
            for cell in [
                "1d6 (+4 to hit)",
                "1d6 +4 to hit",
                "2 claws d6",
                "1d6 per level",
                "1d6 twice",
            ]
        ),
    ],
)
def test_a_cell_that_could_mean_two_things_is_named(heading, cell):
    with pytest.raises(BadInput, match=f"row 2, 'Rat': {heading}: "):
        cell_read(heading, cell)


def test_the_destination_says_the_side_and_takes_only_its_own():
    wolf, both = {"name": "Wolf", "hp": 11}, "Name,Side,HP\nAsh,PC,9\nWolf,foe,11"
    assert read("Name,HP\nWolf,11")[1:] == (
        [Listed(Side.ENEMIES, wolf)],
        ["no column gives a side, so all are enemies"],
    )
    assert read("Name,HP\nWolf,11", into=Into.PARTY)[1:] == ([Listed(Side.HEROES, wolf)], [])
    assert read(both, into=Into.BESTIARY)[1:] == (
        [Listed(Side.ENEMIES, wolf)],
        ["left out, as heroes: row 2"],
    )
    assert read(both, into=Into.PARTY).notes == ["left out, as enemies: row 3"]


def test_a_bestiary_keeps_tags_and_notes():
    [wolf] = read(
        'Name,Type,CR,HP,Tags,Notes\n\'-Wolf,Beast,1/4,11,"wood, 2nd act","\'=Howls.\nBites."',
        into=Into.BESTIARY,
    ).fighters
    assert wolf[1:] == (
        {"name": "-Wolf", "hp": 11},
        ("Beast", "CR 1/4", "wood", "2nd act"),
        "=Howls.\nBites.",
    )


def test_a_long_list_is_taken_without_its_bad_rows_only_if_that_is_asked():
    rows = [
        f"Beast {number},{'varies' if number in (7, 600) else number},{'lore ' * 600}"
        for number in range(1, 692)
    ]
    listed = "\n".join(["Name,HP,Lore", *rows, "Total,9000"])
    assert len(listed) > 2_000_000
    with pytest.raises(BadInput, match=r"row 8, 'Beast 7': HP: .*\nrow 601, 'Beast 600'"):
        read(listed, into=Into.BESTIARY)
    roster = read(listed, into=Into.BESTIARY, skip_bad=True)
    assert len(roster.fighters) == 689
    assert {"left out for mistakes: rows 8 and 601", "left out, as totals: row 693"} < set(roster.notes)


def test_a_column_whose_cells_belie_its_heading_is_left_out_and_named():
    roster = read(
        "No.,Name,HP,Max HP,Attacks\n" + "".join(f"{n},Rat,1,4,bite and claw\n" for n in range(1, 7))
    )
    assert roster.fighters[5].sheet == {"name": "Rat", "hp": 4}
    assert roster.notes[2] == (
        "left out: 'No.' (it numbers the rows), 'HP' ('Max HP' is read as hp) "
        "and 'Attacks' (attacks cannot be 'bite and claw')"
    )
    assert roster.notes[3].startswith(
        "at their defaults: armor_class 10, initiative, to_hit, damage 1d6, attacks 1"
    )


def test_an_empty_cell_is_named_where_its_default_is_a_figure():
    assert read("Name,Qty,HP,To hit,Damage\nRat,,1,,1\nFrog,,1,,N/A", into=Into.BESTIARY).notes[0] == (
        "empty, so damage 1d6: row 3"
    )


@pytest.mark.parametrize(
    "text", ["Name,HP\nRat,3", '[{"name": "Rat", "hp": 3}]', '// rats\n[\n{"name": "Rat", "hp": 3}]']
)
def test_a_list_may_be_pasted_with_the_backticks_around_it(text):
    assert sheets(f"```text\n{text}\n```\n") == [{"name": "Rat", "hp": 3}]


def test_the_keys_may_run_down_the_first_column():
    assert sheets("Name;Ash;Bryn\nHP;9;12\nAC;15;\nHome;Wood;Town", into=Into.PARTY) == [
        {"name": "Ash", "hp": 9, "armor_class": 15},
        {"name": "Bryn", "hp": 12},
    ]


@pytest.mark.parametrize(
    "text",
    ["Name,HP,Notes; other\nRat,3,a; b", "Name;HP;Speed (ft, walk)\nRat;3,0;1,5", '"Name"\t"HP"\nRat\t3'],
)
def test_punctuation_in_a_heading_is_no_separator(text):
    assert sheets(text) == [{"name": "Rat", "hp": 3}]


def test_a_row_with_only_a_name_is_never_taken_unseen():
    listed = "Name,HP,Armor\nUndead\nGhoul,9,2"
    assert read(listed, "ubber", into=Into.BESTIARY).notes == ["taken with only a name: row 2"]
    with pytest.raises(BadInput, match="row 2, 'Undead': it has only a name"):
        read(listed)


def test_columns_can_be_named_by_heading_or_letter():
    rat = [{"name": "Rat", "hp": 4, "armor_class": 12}]
    assert (
        sheets("Mes monstres, 2024\nNom;PV;CA\nRat;4;12", columns={"nom": "name", "PV": "HP", "CA": "ac"})
        == rat
    )
    assert sheets("Rat,4,12", columns={"A": "name", "B": "hp", "C": "armor_class"}) == rat
    assert sheets("Name,HP,AC,Init\nRat,4,12,17", columns={"Init": ""}) == rat
    for columns, message in [
        ({"CB": "hp"}, "there is no column 'CB'"),
        ({"AC": "armr_class"}, "did you mean armor_class"),
        ({"AC": "hp", "HP": "hp"}, "columns B and C are both hp"),
    ]:
        with pytest.raises(BadInput, match=message):
            read("Name,HP,AC\nRat,4,12", columns=columns)


BRUTE = {"name": "Brute", "hp": 45, "armor_class": 11}


@pytest.mark.parametrize(
    "kept",
    [
        [{"name": "Brute", "armor_class": 11, "hit_points": 45, "damage": None}],
        [{"Name": "Brute", "Armor Class": "11 (hide)", "Hit Points": "45 (6d10 + 12)"}],
        [
            {
                "name": "Brute",
                "ac": [{"ac": 11, "from": ["hide"]}],
                "hp": {"average": 45, "formula": "6d10+12"},
            }
        ],
        [{"name": "Brute", "armorClass": [{"type": "natural", "value": 11}], "hitPoints": 45.0}],
        [{"name": "Brute", "stats": {"hp": 45, "ac": 11}, "mount": {"hp": 9, "damage": "1d4"}}],
        {"count": 1, "results": [BRUTE], "sources": ["a"]},
        {"Brute": {"hp": 45, "ac": 11}},
        {"monsters": {"brute": BRUTE}},
        BRUTE,
    ],
)
def test_json_is_read_in_its_usual_shapes(kept):
    assert sheets(json.dumps(kept, indent=1)) == [BRUTE]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[{"name": "Rat",\n"hp": 3,}]', "line 2, column .*: this is not valid JSON"),
        ('[{"name": "Rat", "hp": 3, "hp": 4}]', "has 'hp' twice"),
        ('[{"name": "Rat", "hp": 3}, 7]', "item 2 of the list is no object"),
        ('{"version": 2}', "no list of objects"),
        ('[{"name": ' * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_in_json_is_named(text, message):
    with pytest.raises(BadInput, match=message):
        read(text)


def test_lists_in_json_stay_lists():
    ogre = {
        "name": "Ogre",
        "immune": ["stun"],
        "abilities": [{"name": "Slam", "knockdown": True}],
        "sneaking": True,
    }
    assert sheets(json.dumps([ogre]), ruleset="ubber") == [ogre]


@pytest.mark.parametrize("name", WORKBOOKS)
def test_a_workbook_reads_the_same_in_each_format(name):
    content = (SAVED / name).read_bytes()
    keys = ("name", "count", "hp", "armor_class", "to_hit", "damage", "secret")
    roster = read(content)
    assert [(each.side, *map(each.sheet.get, keys)) for each in roster.fighters] == [
        (Side.HEROES, "Zoë d’Arc", None, 1200, 18, 5, "1d8+3", False),
        (Side.ENEMIES, "Guard, the elder", 2, 15, 16, -1, "1d6+1", None),
        *[(Side.ENEMIES, "Rat", 3, 3, 3, 3, "3", True)] * 2,
    ]
    assert roster.notes[0] == "'Camp' is read, and not 'Mistakes'"
    with pytest.raises(BadInput, match=r"row 2, 'Bat': AC: .*'#DIV/0!'\nrow 3, 'Cat': HP: .*'2024-03-04'"):
        read(content, worksheet="mistakes")


@pytest.mark.parametrize("name", WORKBOOKS[1:])
@given(data=st.data())
def test_a_damaged_workbook_is_read_or_refused(name, data):
    content = bytearray((SAVED / name).read_bytes())
    content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
    try:
        assert read(bytes(content)).fighters
    except BadInput:
        return


def test_an_ods_file_cannot_ask_for_billions_of_cells():
    def repeating(cell):
        row = f'<table-row number-rows-repeated="1000000"><table-cell number-columns-repeated="16000">{cell}'
        rest = "</table-cell></table-row></table:table>"
        with ZipFile(SAVED / "camp.ods") as saved, ZipFile(file := io.BytesIO(), "w") as archive:
            archive.writestr(
                "content.xml", saved.read("content.xml").decode().replace("</table:table>", row + rest, 1)
            )
        return file.getvalue()

    assert len(sheets(repeating(""))) == 4
    with pytest.raises(BadInput, match="limit of 1,000,000 cells"):
        read(repeating("<p>x</p>"))


def test_the_command_takes_columns_skips_bad_rows_and_writes_utf_8():
    Path("camp.csv").write_text("Name;HP;CA\nZoë;9;12\nRat;few;10", encoding="utf-8")
    command = ("import", "camp.csv", "--ruleset", "d20", "--column", "CA=armor_class", "-o", "camp.toml")
    assert "--skip-bad" in affray(*command, status=2)
    assert affray(*command, "--skip-bad") == ""
    assert tomllib.loads(Path("camp.toml").read_bytes().decode())["enemies"] == [
        {"name": "Zoë", "hp": 9, "armor_class": 12}
    ]
    assert "already there" in affray(*command, "--skip-bad", status=2)


@pytest.mark.parametrize("cell", ["1/4", "2031-01-04", "2031-04-01", "4-Jan", "01/04/31", "4/1/2031"])
def test_a_challenge_rating_that_a_spreadsheet_took_for_a_date_is_a_fraction(cell):
    [rat] = read(f"Name,HP,CR,Source\nRat,3,{cell},2031-01-04", into=Into.BESTIARY).fighters
    assert rat.tags == ("CR 1/4", "Source 2031-01-04")


def test_a_monster_that_will_be_numbered_for_its_name_is_told_of():
    roster = read("Name,HP\nRat,3\nRat,3\nBat,2\nrat,5", into=Into.BESTIARY)
    assert roster.notes == ["numbered, as an earlier row has the same name: row 5"]
