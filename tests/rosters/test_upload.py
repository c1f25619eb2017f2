import pytest

from affray.plugins.catalogue import ruleset_named
from affray.rosters.reading import Into
from affray.rosters.upload import Upload


def uploaded(text, is_chosen=False):
    rules = {system: system.house_rules() for system in map(ruleset_named, ("seppia", "ubber", "d20"))}
    upload = Upload("list.csv", text.encode(), next(iter(rules)), Into.ENCOUNTER)
    upload.read_as_the_likeliest(rules, is_chosen)
    return upload


def sheets_now(upload):
    upload.read(upload.ruleset.house_rules())
    return [fighter.sheet for fighter in upload.reading.fighters]


@pytest.mark.parametrize(
    ("headings", "system"),
    [
        ("Name,HP,AC,Speed,STR,DEX,CON,INT,WIS,CHA,Class", "d20"),
        ("Name,HP,Attack,Defense,Speed,Armor", "seppia"),
        ("Name,HP,Class,STR,AGI,INT,WIS,Armor,Speed", "ubber"),
    ],
)
def test_the_likeliest_system_is_offered(headings, system):
    assert uploaded(f"{headings}\nRat,3").ruleset.id == system


@pytest.mark.parametrize(
    ("headings", "system"),
    [
        ("Name,HP,AC,Attack Bonus,Damage,Speed", "d20"),
        ("Monster,AC,Hit Points,Atk Bns,Dmg/hit,# Att,Init.,Speed", "d20"),
        ("Name,HP,AC,Attack,Defence,Damage,Attacks,Speed", "seppia"),
        ("Name,HP,Attack,Dfnc,Speed", "seppia"),
    ],
)
def test_the_chosen_system_gives_way_only_for_a_list_that_is_plainly_anothers(headings, system):
    assert uploaded(f"{headings}\nRat,3", is_chosen=True).ruleset.id == system


def test_a_key_given_to_one_column_is_taken_from_another():
    upload = uploaded("Name,HP,Vigour\nRat,3,9")
    upload.choose(2, "hp")
    assert sheets_now(upload) == [{"name": "Rat", "hp": 9}]


def test_a_row_with_too_many_cells_can_be_typed_right():
    upload = uploaded("Name,HP\nRat, grey,3")
    assert sheets_now(upload) == []
    upload.typed[2] = {1: "3"}
    assert sheets_now(upload) == [{"name": "Rat", "hp": 3}]


def test_a_file_that_cannot_be_read_has_a_problem_and_no_reading():
    assert (uploaded("").reading, uploaded("").problem) == (None, "the file is empty")
