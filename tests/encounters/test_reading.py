from pathlib import Path

import pytest

import affray
from affray.encounters.reading import read_encounter
from affray.errors import BadInput
from affray.plugins.catalogue import ruleset_named, rulesets, samples
from affray.plugins.manual import manual
from support import PROJECT, Scripted, knows, seppia, toml_of, ubber, written


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        (seppia([{"atack": 3}]), "hero 'Ash': unknown key 'atack': did you mean attack?"),
        (seppia(enemies=[{"hp": 0}]), "enemy 'Guard': hp: should be at least 1, not 0"),
        (seppia([{"hp": "lots"}]), "hero 'Ash': hp: should be a whole number, not 'lots'"),
        (seppia([{"hp": 2.5}]), "hero 'Ash': hp: should be a whole number, not 2.5"),
        (seppia([{"hp": True}]), "hero 'Ash': hp: should be a whole number, not true"),
        (seppia([{"hp": 10**30}]), "hero 'Ash': hp: should be at most 1,000,000"),
        (seppia([{"defense": 1}]), "hero 'Ash': defence is given twice"),
        (seppia([{"name": " "}]), "hero number 1: name: should have from 1 to 80 characters"),
        (seppia([{"name": "A\x1b[2J"}]), "has a control character"),
        (seppia([{"secret": True}]), "hero 'Ash': secret: only an enemy can be secret"),
        (seppia(enemies=[{"secret": True}]), "every enemy is secret"),
        (seppia(enemies=[{"count": 500}]), "the limit is 500"),
        (seppia(enemies=[]), "there are no enemies"),
        (seppia(fumble=3), "house_rules: unknown key 'fumble': did you mean fumble_damage?"),
        (seppia() | {"scene": {"light": "dim"}}, "scene: unknown key 'light'"),
        (seppia() | {"heros": []}, "unknown key 'heros': did you mean heroes?"),
        (seppia() | {"heroes": [{"name": "Ash"}]}, "hero 'Ash': hp: this key is required"),
        (seppia() | {"heroes": {"name": "Ash"}}, "heroes: should be a list"),
        (seppia() | {"ruleset": "sepia"}, "unknown ruleset 'sepia': did you mean seppia?"),
        ({"enemies": []}, "ruleset is missing"),
        (ubber([{"class": "night"}]), "hero 'Ash': class: unknown class 'night': did you mean knight?"),
        (ubber([{"all_abilities": []}]), "unknown key 'all_abilities'"),
        (
            ubber([knows(inflicts="posion")]),
            "abilities: 'Move': inflicts: 'posion' is not known: did you mean poison?",
        ),
        (ubber([knows(damage="1d6z")]), "abilities: 'Move': damage: cannot read 'z' at position 4"),
        (ubber([{"abilities": [{"name": "A"}, {"name": "a"}]}]), "two are named A"),
        (ubber(scene={"light": "murky"}), "scene: light: 'murky' is not known: choose from broad_daylight,"),
        (ubber(knockdown_faces=[7]), "house_rules: knockdown_faces: number 1: should be at most 6"),
        (ubber(light_mods={"dimm": 1}), "did you mean dim?"),
        (ubber(derived={"hp": {"bse": 1}}), "derived: hp: unknown key 'bse': did you mean base?"),
    ],
)
def test_a_mistake_is_named_with_the_file_the_fighter_the_key_and_what_would_be_right(tables, message):
    with pytest.raises(BadInput) as refusal:
        affray.load(written(tables))
    assert str(refusal.value).startswith("fight.toml: ")
    assert message in str(refusal.value)


def test_every_fighters_mistakes_are_listed_at_once():
    with pytest.raises(BadInput) as refusal:
        read_encounter(seppia([{"hp": -1, "speed": "x"}], [{"spede": 1}]))
    assert len(str(refusal.value).splitlines()) == 3


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"ruleset = seppia", "not valid TOML: Invalid value .at line 1"),
        (b"a = " + b"[" * 5000, "nested too deeply"),
        (b"#" * 1_000_001, "limit of 1,000,000 bytes"),
    ],
    ids=["syntax", "nesting", "size"],
)
def test_a_file_that_cannot_be_read(content, message):
    Path("bad.toml").write_bytes(content)
    with pytest.raises(BadInput, match=message):
        affray.load("bad.toml")


def test_a_missing_file_gets_the_nearest_file_or_sample():
    with pytest.raises(BadInput, match="did you mean guard-room"):
        affray.load("gaurd-room")


def test_keys_and_words_in_any_case_and_either_spelling():
    typed = ubber([{"CLASS": "Knight", "STR": "4", "Magic Armour": 2}], scene={"Light": "Pitch Black"})
    clean = ubber([{"class": "knight", "str": 4, "magic_armor": 2}], scene={"light": "pitch_black"})
    Path("fight.toml").write_bytes(toml_of(typed).replace("\n", "\r\n").encode("utf-8-sig"))
    assert affray.load("fight.toml") == read_encounter(clean, "fight")


def test_those_who_share_a_name_are_numbered_and_a_lone_one_is_not():
    enemies = [{"name": "Guard", "count": 2}, {"name": "Guard 2"}, {"name": "Captain"}, {"name": "Guard"}]
    fight = Scripted(ubber() | {"enemies": enemies}).game.fight
    assert [enemy.name for enemy in fight.enemies] == ["Guard 1", "Guard 3", "Guard 2", "Captain", "Guard 4"]


@pytest.mark.parametrize("name", samples())
def test_each_sample_is_a_fight_worth_playing(name):
    odds = affray.odds(affray.load(name), "simulate", fights=5_000)
    assert 0.55 < odds.outcomes["victory"] < 0.8
    assert 4 < odds.mean_rounds < 13


@pytest.mark.parametrize("ruleset", rulesets(), ids=lambda ruleset: ruleset.id)
def test_the_docs_have_each_rule_book_as_the_command_prints_it(ruleset):
    page = PROJECT / "docs" / f"{ruleset.id}.md"
    assert page.read_text(encoding="utf-8") == manual(ruleset), f"run: affray rules {ruleset.id} > {page}"


def test_the_rule_book_gives_the_figure_in_force_in_its_prose_and_in_its_tables():
    book = manual(
        ruleset_named("seppia"), {"Fumble Damage": 5, "attack_table": {"full": "00-49", "miss": "50-99"}}
    )
    attack, defence = book.split("Then, on `full`")
    for shown in (
        "`fumble_damage` (`house rule: 5`)",
        "| `full` (`house rule: 00-49`)",
        "| `half` (`house rule: never`)",
    ):
        assert shown in attack
    assert "| `full` (" not in defence
    book = manual(ruleset_named("ubber"), {"classes": {"knight": {"parry": 1}}})
    assert "| `knight` (`house rule: damage stat str, guard parry, guard on 2, parry 1`)" in book
