"""Each limit on a file, from both sides."""

import io
import time
import zipfile
from pathlib import Path

import openpyxl
import pytest

import affray
from affray import limits
from affray.encounters.reading import read_encounter
from affray.encounters.toml_text import read_toml
from affray.errors import BadInput
from affray.plugins.catalogue import ruleset_named
from affray.rosters.reading import Into, read_roster
from support import seppia, toml_of, ubber

RAT = [{"name": "Rat", "hp": 3}]
SHEET = "xl/worksheets/sheet1.xml"


def enemies_in(content):
    return read_roster(content, ruleset_named("d20")).tables["enemies"]


def refused_at_once(read, given, message):
    started = time.process_time()
    with pytest.raises(BadInput, match=message):
        read(given)
    assert time.process_time() - started < 2


def workbook_parts(**cells):
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    workbook.active.append(["name", "side", "hp"])
    workbook.active.append(["Rat", "enemy", 3])
    for place, value in cells.items():
        workbook.active[place] = value
    workbook.save(file)
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def with_rows(xml):
    parts = workbook_parts()
    return parts | {SHEET: parts[SHEET].replace(b"</sheetData>", xml + b"</sheetData>")}


def test_the_size_of_an_encounter_file():
    content = toml_of(seppia()).encode().ljust(limits.FILE_BYTES)
    Path("large.toml").write_bytes(content)
    assert affray.load("large.toml").enemies[0].name == "Guard"
    Path("large.toml").write_bytes(content + b" ")
    refused_at_once(affray.load, "large.toml", "limit of 1,000,000 bytes")


def test_the_size_of_a_roster():
    content = b"name,side,hp,lore\nRat,enemy,3\n".ljust(limits.LIST_BYTES, b" ").replace(
        b" " * 1000, b" " * 999 + b"\n"
    )
    assert enemies_in(content) == RAT
    refused_at_once(enemies_in, content + b"\n", "limit of 10,000,000 bytes")


def rats(rows):
    return b"name,side,hp\n" + b"Rat,enemy,3\n" * rows


def test_the_fighters_in_a_roster():
    assert enemies_in(rats(limits.FIGHTERS)) == RAT * limits.FIGHTERS
    refused_at_once(enemies_in, rats(limits.FIGHTERS + 1), "the limit is 500 in a fight")


def test_the_rows_and_columns_of_a_list():
    def monsters_in(content):
        return read_roster(content, ruleset_named("d20"), into=Into.BESTIARY).fighters

    def wide(columns):
        return b"name,hp" + b",lore" * (columns - 2) + b"\nRat,3"

    assert len(monsters_in(rats(limits.ROWS_IN_A_LIST))) == limits.ROWS_IN_A_LIST
    for rows in (limits.ROWS_IN_A_LIST + 1, 800_000):
        refused_at_once(monsters_in, rats(rows), "limit of 10,000 rows")
    assert len(monsters_in(wide(limits.COLUMNS_IN_A_LIST))) == 1
    for columns in (limits.COLUMNS_IN_A_LIST + 1, 500_000):
        refused_at_once(monsters_in, wide(columns), "limit of 500 columns")


@pytest.mark.parametrize("listed", [list, ",".join], ids=["list", "words"])
def test_the_items_in_a_list(listed):
    def immune_to(words):
        return read_encounter(ubber([{"immune": listed(words)}])).heroes[0].immune

    assert len(immune_to(["stun"] * limits.ITEMS_IN_A_LIST)) == limits.ITEMS_IN_A_LIST
    for words in (["stun"] * (limits.ITEMS_IN_A_LIST + 1), ["x"] * 400_000):
        refused_at_once(immune_to, words, "limit of 1,000 items")


def test_a_file_full_of_mistakes():
    enemies = [{"name": "Rat", "immune": "x," * limits.ITEMS_IN_A_LIST}] * 450
    refused_at_once(read_encounter, ubber() | {"enemies": enemies}, "'x' is not known")


NESTED = {
    "lists": lambda depth: "a = " + "[" * depth + "]" * depth,
    "tables": lambda depth: "a = " + "{a=" * depth + "1" + "}" * depth,
    "dotted key": lambda depth: "a." * depth + "a = 1",
    "quoted key": lambda depth: '"a".' * depth + "a = 1",
    "heading": lambda depth: "[" + ".".join("a" * depth) + "]",
    "mixed": lambda depth: "[a.a]\na.a = " + "[" * (depth - 3) + "]" * (depth - 3),
}


@pytest.mark.parametrize("kind", NESTED)
def test_nesting(kind):
    assert "a" in read_toml(NESTED[kind](limits.NESTING))
    for depth in (limits.NESTING + 1, 240_000):
        refused_at_once(read_toml, NESTED[kind](depth), "the limit is 20 levels")


@pytest.mark.parametrize("quote", ['"', "'", '"""', "'''"])
def test_brackets_and_dots_in_text_are_no_nesting(quote):
    text = "[{." * 30
    assert read_toml(f"a = {quote}{text}{quote} # {text}") == {"a": text}


def test_the_unpacked_size_of_a_workbook():
    parts = workbook_parts()
    room = limits.WORKBOOK_BYTES - sum(map(len, parts.values()))
    assert enemies_in(packed(parts | {SHEET: parts[SHEET] + b" " * room})) == RAT
    too_large = packed(parts | {SHEET: parts[SHEET] + b" " * (room + 1)})
    refused_at_once(enemies_in, too_large, "limit of 40,000,000 bytes")


def test_a_shared_text_counts_for_each_cell_that_shows_it():
    def workbook(uses):
        parts = with_rows(b'<row><c r="E3"/></row>' + b'<row><c/><c/><c/><c t="s"><v>0</v></c></row>' * uses)
        return packed(parts | {"xl/sharedStrings.xml": b"<sst><si><t>" + b"x" * 100_000 + b"</t></si></sst>"})

    assert enemies_in(workbook(90)) == RAT
    refused_at_once(enemies_in, workbook(400), "limit of 40,000,000 bytes")


def test_the_cells_of_a_workbook():
    assert enemies_in(packed(workbook_parts(J100000="stray"))) == RAT
    for place in ("J100001", "XFD1048576"):
        far = packed(workbook_parts(**{place: "stray"}))
        refused_at_once(enemies_in, far, f"cell {place} takes the workbook past the limit of 1,000,000 cells")


def test_a_far_cell_is_found_without_its_address_and_an_empty_one_does_not_count():
    unaddressed = with_rows(b'<row r="1000000">' + b"<c/>" * 9_000 + b"<c><v>1</v></c></row>")
    refused_at_once(enemies_in, packed(unaddressed), "limit of 1,000,000 cells")
    assert enemies_in(packed(with_rows(b'<row r="1048576"><c r="XFD1048576" s="0"/></row>'))) == RAT
