import csv
import io
import re
import tomllib
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from affray import load
from affray.encounters.reading import read_encounter
from affray.errors import BadInput
from affray.plugins.catalogue import ruleset_named
from affray.rosters.reading import read_roster
from support import affray

HEADINGS = ["name", "side", "count", "hp", "attack", "defence", "speed", "armor", "secret"]
ROWS = [
    HEADINGS,
    ["Zoë d’Arc", "hero", None, 40, 12, 6, 14, 2, None],
    ["Guard, the elder", "enemy", 2, 15, 11, 5, 8, None, None],
    ["'Ere's Bob", "enemy", None, 9, 7, 1, 3, None, True],
]
TABLES = {
    "ruleset": "seppia",
    "heroes": [{"name": "Zoë d’Arc", "hp": 40, "attack": 12, "defence": 6, "speed": 14, "armor": 2}],
    "enemies": [
        {"name": "Guard, the elder", "count": 2, "hp": 15, "attack": 11, "defence": 5, "speed": 8},
        {"name": "'Ere's Bob", "secret": True, "hp": 9, "attack": 7, "defence": 1, "speed": 3},
    ],
}


def as_csv(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(rows, change=lambda workbook: None):
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        workbook.active.append(row)
    change(workbook)
    workbook.save(file)
    return file.getvalue()


def read(content, ruleset="seppia", **options):
    return read_roster(content, ruleset_named(ruleset), **options)


def whole(content):
    roster = read(content)
    return roster.tables, roster.notes


def each_cell(change, kind=object):
    return [[change(cell) if cell and isinstance(cell, kind) else cell for cell in row] for row in ROWS]


def each_number(change):
    return each_cell(lambda cell: cell if cell is True else change(cell), int)


def with_cell(key, value):
    return [
        HEADINGS,
        [value if heading == key else cell for heading, cell in zip(HEADINGS, ROWS[1], strict=True)],
        *ROWS[2:],
    ]


LAYOUTS = {
    "clean": ROWS,
    "title": [["Friday's game; bring dice, snacks"], [], ["Name", "of the camp"], *ROWS],
    "empty rows": [ROWS[0], [], ROWS[1], [None] * 9, ["  "], *ROWS[2:], []],
    "offset": [[], *([None, *row] for row in ROWS)],
    "reversed": [row[::-1] for row in ROWS],
    "headings again": [*ROWS[:2], HEADINGS, *ROWS[2:]],
    "spelling": [
        ["NAME", "Side", "Count", "HP", "Attack", "Defense", "Speed", "Armour", "Secret"],
        *ROWS[1:],
    ],
    "sides": each_cell(lambda cell: {"hero": "HEROES", "enemy": "Enemy"}.get(cell, cell)),
    "spaces": each_cell(lambda cell: f" {cell}\u00a0"),
    "dashes": [[cell or "–" for cell in row] for row in ROWS],
    "12.0": each_number(float),
    "12,0": each_number("{},0".format),
    "1.2E+01": each_number("{:.1E}".format),
    "title with commas": [["Foes, friends, and others"], ["May, June"], *ROWS],
    "decomposed": with_cell("name", "Zoe\u0308 d’Arc"),
}
FORMATS = {
    "commas": as_csv,
    "semicolons": lambda rows: as_csv(rows, delimiter=";"),
    "tabs": lambda rows: as_csv(rows, delimiter="\t", lineterminator="\n"),
    "all quoted": lambda rows: as_csv(rows, quoting=csv.QUOTE_ALL, lineterminator="\r"),
    "xlsx": as_xlsx,
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("saved_as", FORMATS)
def test_any_layout_in_any_format_gives_the_same_as_a_clean_file(layout, saved_as):
    assert whole(FORMATS[saved_as](LAYOUTS[layout])) == (TABLES, [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_the_usual_encodings_need_no_naming(encoding):
    assert read(as_csv(ROWS, encoding)).tables == TABLES


@pytest.mark.parametrize(("name", "encoding"), [("Иван Грозный", "cp1251"), ("勇者アベル", "shift-jis")])
def test_another_encoding_is_never_misread_in_silence_and_can_be_named(name, encoding):
    content = as_csv(with_cell("name", name), encoding)
    try:
        told = read(content).notes[0]
    except BadInput as error:
        told = str(error)
    assert " 2: " in told
    assert "Windows-1252" in told
    roster = read(content, encoding=encoding)
    assert (roster.tables["heroes"][0]["name"], roster.notes) == (name, [])


def test_columns_that_are_left_out_are_named():
    rows = [[*HEADINGS, "Wepon", None], *([*row, 3, "x"] for row in ROWS[1:])]
    notes = [
        "left out: 'Wepon' (did you mean weapon?) and column K",
        "at their defaults: weapon, level 1, exp, resistance, magic_attack, stamina and flee_below",
    ]
    assert whole(as_csv(rows)) == whole(as_xlsx(rows)) == (TABLES, notes)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            as_csv(with_cell("hp", "1.000")),
            "row 2, 'Zoë d’Arc': hp: '1.000' may have thousands or decimals",
        ),
        (as_csv(with_cell("hp", "12.5")), "row 2, .* should be a whole number, not '12.5'"),
        (as_csv([["Title"], [], *with_cell("hp", None)]), "row 4, .* hp: it is empty"),
        (
            as_xlsx([[], *with_cell("armor", "#DIV/0!")]),
            "row 3, .* armor: should be a whole number, not '#DIV/0!'",
        ),
        (as_csv(with_cell("side", "NPC")), "row 2, .* side: should be hero or enemy, not 'NPC'"),
        (as_csv(with_cell("name", "\x1b[2J")), "row 2, .* name: .* has a control character"),
        (as_csv(ROWS).replace(b"Bob", b"Bob\0"), "row 4, .* name: .* has a control character"),
        (as_csv([*ROWS, ["Rat", None, 2, 64]]), "row 5, 'Rat': side: should be hero or enemy, and is empty"),
        (as_csv([*ROWS, ["Rat", "enemy", 1, 1, 200, 1, 1, 1, 0, 1]]), "row 5, 'Rat': it has more cells"),
        (
            as_csv([[*HEADINGS, "Defense"], *([*row, 1] for row in ROWS[1:])]),
            "columns F and J are both defence",
        ),
        (as_csv([row[:3] + row[4:] for row in ROWS]), "no column is read as hp"),
        (as_csv([ROWS[0], ROWS[1], ROWS[3]]), "every enemy is secret"),
        (as_csv(ROWS) + b'"Rat,enemy\r\nBat,enemy\r\n', "line 5: a cell's quotation marks do not pair up"),
        (as_csv(ROWS[:1]), "there are no fighters"),
        (as_csv(ROWS[1:]), "no column is read as name, hp, attack"),
        (b"", "the file is empty"),
        (as_xlsx(ROWS)[:-40], "a damaged one"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "a damaged one"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_is_named_with_its_row(content, message):
    with pytest.raises(BadInput, match=message):
        read(content)


def test_the_worksheet_with_the_roster_is_found_and_two_need_a_choice():
    def add_others(workbook, state):
        workbook.create_sheet("Read me", 0).append(["Name", "HP"])
        other = workbook.create_sheet("Last week")
        other.sheet_state = state
        for row in (HEADINGS, ROWS[2]):
            other.append(row)

    assert read(as_xlsx(ROWS, lambda workbook: add_others(workbook, "hidden"))).tables == TABLES
    both = as_xlsx(ROWS, lambda workbook: add_others(workbook, "visible"))
    with pytest.raises(BadInput, match="'Sheet' and 'Last week' each have a list"):
        read(both)
    assert read(both, worksheet="last week").tables == {"ruleset": "seppia", "enemies": TABLES["enemies"][:1]}


def test_a_cell_merged_down_counts_for_each_row():
    assert read(as_xlsx(ROWS, lambda workbook: workbook.active.merge_cells("B3:B4"))).tables == TABLES


def test_words_dice_and_lists_in_cells():
    rows = [
        ["Name", "Side", "Class", "STR", "Magic Armour", "Immune", "Abilities"],
        ["Ogre", "enemy", "Knight", 6, 1, "Stun; sleep", '[{ name = "Slam", damage = "1D6 + 2" }]'],
    ]
    ogre = {"name": "Ogre", "class": "knight", "str": 6, "magic_armor": 1, "immune": ["stun", "sleep"]}
    assert read(as_csv(rows), "ubber").tables["enemies"] == [
        ogre | {"abilities": [{"name": "Slam", "damage": "1d6+2"}]}
    ]


def test_the_command_prints_a_file_in_which_text_stays_text():
    names = [
        "007",
        "true",
        "1.50",
        "[Boss]",
        "=1+1",
        'a" # b',
        "c:\\new",
        '"""',
        "[[enemies]] hp = 1",
        "[red]x",
    ]
    rows = [["name", "side", "hp", "notes"], *([name, "enemy", 5, "?"] for name in names)]
    Path("odd.csv").write_bytes(as_csv(rows))
    printed = affray("import", "odd.csv", "--ruleset", "d20")
    assert tomllib.loads(printed) == {
        "ruleset": "d20",
        "enemies": [{"name": name, "hp": 5} for name in names],
    }
    Path("odd.toml").write_text(printed, encoding="utf-16")  # as `>` does in Windows PowerShell
    assert [enemy.name for enemy in load("odd.toml").enemies] == names


def test_the_command_refuses_with_the_cause():
    Path("camp.csv").write_bytes(as_csv(ROWS))
    command = ("import", "camp.csv", "--ruleset", "seppia", "--encoding")
    assert "camp.csv: unknown encoding 'elvish'" in affray(*command, "elvish", status=2)
    assert re.search(
        "camp.csv: line 2: this is not ascii text\n.*--encoding", affray(*command, "ascii", status=2)
    )
    assert "lost.csv: cannot be read" in affray("import", "lost.csv", "--ruleset", "d20", status=2)
    with pytest.raises(BadInput, match="affray import"):
        load("camp.csv")


NAMES = st.text("abZé'’\",;|\\~`=#[ 1Ж勇", min_size=1, max_size=12).map(lambda name: " ".join(name.split()))


@given(
    st.lists(st.tuples(NAMES.filter(bool), st.integers(1, 10**6)), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
)
def test_any_fighters_come_back_as_they_were_saved(fighters, delimiter):
    rows = [["name", "side", "hp"], *([name, "enemy", hp] for name, hp in fighters)]
    enemies = read(as_csv(rows, delimiter=delimiter), "d20").tables["enemies"]
    assert [(enemy["name"], enemy["hp"]) for enemy in enemies] == fighters


@pytest.mark.parametrize(
    "clean", [as_csv(ROWS), as_csv(ROWS, "utf-16"), as_xlsx(ROWS)], ids=["csv", "utf-16", "xlsx"]
)
@given(data=st.data())
def test_a_damaged_file_is_read_or_refused(clean, data):
    at = data.draw(st.integers(0, len(clean)))
    content = clean[:at] + data.draw(st.binary(max_size=4)) + clean[at + data.draw(st.integers(0, 4)) :]
    try:
        tables = read(content).tables
    except BadInput:
        return
    assert "enemies" not in tables or read_encounter(tables).enemies


def test_a_formula_gives_its_saved_value_and_is_refused_if_it_has_none():
    unsaved = as_xlsx(ROWS, lambda workbook: workbook.active.cell(2, 8, "=1+1"))
    with pytest.raises(BadInput, match="cell H2 has a formula with no saved value"):
        read(unsaved)
    saved = io.BytesIO()
    with ZipFile(io.BytesIO(unsaved)) as before, ZipFile(saved, "w") as after:
        for part in before.namelist():
            after.writestr(part, re.sub(rb"</f><v(></v| ?/)>", b"</f><v>2</v>", before.read(part)))
    assert whole(saved.getvalue()) == whole(as_xlsx(ROWS))
