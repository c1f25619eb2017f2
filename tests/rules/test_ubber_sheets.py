import pytest

from affray.encounters.reading import read_encounter
from affray.errors import BadInput
from support import knows, ubber


def sheet_of(keys, **house_rules):
    return read_encounter(ubber([keys], **house_rules)).heroes[0]


def test_each_stat_comes_from_its_main_stat():
    sheet = sheet_of({"str": 2, "agi": 3, "int": 11, "wis": 5})
    assert (sheet.hp, sheet.grapple, sheet.grapple_break) == (26, 6, 2)
    assert (sheet.speed, sheet.grapple_escape, sheet.sneak) == (13, 3, 6)
    assert (sheet.spell_damage, sheet.spell_potency, sheet.magic_armor) == (11, 3, 5)
    assert (sheet.willpower, sheet.perception, sheet.armor) == (25, 5, 0)


def test_a_sheet_may_state_any_stat_outright_even_as_zero():
    sheet = sheet_of({"class": "knight", "agi": 3, "speed": 0, "hp": 7, "parry": 0, "guard": "dodge"})
    assert (sheet.speed, sheet.hp, sheet.parry, sheet.guard.key, sheet.guard_on) == (0, 7, 0, "dodge", 2)


def test_a_house_formula_changes_its_own_row_only():
    formula = {"base": 5, "stat": "wis", "times": 3, "divided_by": 2}
    sheet = sheet_of({"wis": 3, "str": 1}, derived={"hp": formula, "grapple": {"base": 9}})
    assert (sheet.hp, sheet.grapple, sheet.speed) == (9, 10, 10)


def test_a_formula_cannot_give_a_fighter_no_hp():
    with pytest.raises(BadInput, match="hero 'Ash': hp works out at 0"):
        sheet_of({}, derived={"hp": {"base": 0}})


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("slayer", ("str", "parry", 3, 2)),
        ("knight", ("str", "parry", 2, 4)),
        ("brawler", ("str", "dodge", 3, 0)),
        ("elementalist", ("int", "parry", 2, 3)),
        ("arcanist", ("int", "parry", 2, 3)),
        ("rogue", ("agi", "dodge", 3, 0)),
        ("none", ("str", "none", 3, 0)),
    ],
)
def test_the_classes(name, columns):
    sheet = sheet_of({"class": name})
    assert (sheet.damage_stat.key, sheet.guard.key, sheet.guard_on, sheet.parry) == columns


def test_a_house_rule_adds_a_class_or_changes_part_of_one():
    classes = {"Monk": {"damage_stat": "agi", "guard": "dodge"}, "knight": {"parry": 9}}
    monk, knight = (sheet_of({"class": name}, classes=classes) for name in ("monk", "Knight"))
    assert (monk.damage_stat.key, monk.guard.key, monk.guard_on) == ("agi", "dodge", 3)
    assert (knight.guard.key, knight.guard_on, knight.parry) == ("parry", 2, 9)


def test_only_enemies_grapple_by_default_and_nobody_sneaks_or_strips():
    encounter = read_encounter(ubber())
    flags = [(sheet.grapples, sheet.sneaking, sheet.strips) for sheet in encounter.heroes + encounter.enemies]
    assert flags == [(False, False, False), (True, False, False)]


def test_an_abilitys_defaults_and_the_attack_that_comes_after():
    move, attack = sheet_of(knows()).all_abilities
    assert (move.damage, move.knockdown, move.inflicts) == (None, False, None)
    assert (move.lands_on, move.turns, move.poison, move.uses) == (4, 3, 2, 2)
    assert (attack.name, str(attack.damage), attack.uses) == ("Attack", "1d6", None)
    assert sheet_of(knows(damage=0)).all_abilities[0].uses is None


def test_abilities_are_magic_by_default_only_if_the_damage_stat_is_int():
    def kinds(keys):
        return [ability.kind.key for ability in sheet_of(keys).all_abilities]

    assert kinds(knows() | {"class": "rogue"}) == ["physical", "physical"]
    assert kinds(knows() | {"damage_stat": "int"}) == ["magic", "magic"]
    assert kinds(knows(kind="physical") | {"class": "arcanist"}) == ["physical", "magic"]


@pytest.mark.parametrize("key", ["turns", "poison", "uses"])
def test_turns_poison_and_uses_are_at_least_one(key):
    with pytest.raises(BadInput, match=f"hero 'Ash': abilities: 'Move': {key}: should be at least 1"):
        sheet_of(knows(**{key: 0}))
