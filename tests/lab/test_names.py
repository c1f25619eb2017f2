"""A fighter is not its name: whatever is varied, tuned or written is one sheet."""

import re
import tomllib

import pytest
from designs import duel, own_rules
from hypothesis import given, settings
from hypothesis import strategies as st

import affray
from affray.encounters.reading import read_encounter
from affray.errors import Ambiguous, BadInput
from affray.lab.changes import text_with_values, varied, with_changes
from affray.lab.parameters import find_parameter, parameters_in
from affray.lab.variations import read_variations, suggested_values
from support import knows, seppia, toml_of, ubber

TWINS = seppia(
    [{"hp": 60, "speed": 14}], [{"hp": 10, "attack": 12}, {"name": "Guard", "hp": 40, "attack": 19}]
)
MIRROR = seppia([{"name": "Knight", "hp": 34}], [{"name": "Knight", "hp": 50, "attack": 15}])


def all_hp(encounter):
    return [sheet.hp for sheet in encounter.heroes + encounter.enemies + encounter.secret]


def named(heroes, enemies):
    def sheets(side):
        return [{"name": each} if isinstance(each, str) else each for each in side]

    return read_encounter({"ruleset": "ubber", "heroes": sheets(heroes), "enemies": sheets(enemies)})


@pytest.mark.parametrize(
    ("heroes", "enemies", "unclear", "meanings"),
    [
        (["Ash"], ["Guard", "guard"], "Guard.hp", {"Guard 1.hp": [1], "guard 2.hp": [2]}),
        (["Knight"], ["Knight"], "Knight.hp", {"heroes.Knight.hp": [0], "enemies.Knight.hp": [1]}),
        (
            ["Ash"],
            [{"name": "Rat", "count": 2}, "Rat"],
            "Rat.hp",
            {"Rat 1-2.hp": [1], "Rat 3.hp": [2]},
        ),
        (
            ["Ash"],
            [{"name": "Hag", "secret": True}, "Hag"],
            "Hag.hp",
            {"Hag 1.hp": [1], "secret.Hag.hp": [2]},
        ),
        (["Enemies"], ["Rat", "Bat"], "enemies.hp", {"heroes.Enemies.hp": [0], "all enemies.hp": [1, 2]}),
    ],
)
def test_a_name_that_could_mean_either_is_asked_about_and_each_answer_means_one(
    heroes, enemies, unclear, meanings
):
    encounter = named(heroes, enemies)
    with pytest.raises(Ambiguous, match=f"could mean {' or '.join(map(repr, meanings))}"):
        affray.sweep(encounter, [f"{unclear}=1..3"])
    for name, places in meanings.items():
        assert [at for at, hp in enumerate(all_hp(varied(encounter, {name: 7}))) if hp == 7] == places


def test_a_fighter_named_like_the_rules_hides_no_house_rule():
    changed = with_changes(named(["Rules"], ["Derived"]), ["rules.hp=7", "derived.hp=8"])
    assert all_hp(changed) == [7, 8]
    changed = with_changes(changed, ["rules.escape_speed=3", "ties=target"])
    assert (changed.rules.escape_speed, changed.rules.ties.key) == (3, "target")


def test_abilities_are_told_apart_as_sheets_are():
    abilities = [{"name": name, "damage": 1} for name in ("Fire ball", "Fireball", "St. Elmo")]
    encounter = named([{"name": "Ash", "abilities": abilities}], ["Rat"])
    with pytest.raises(Ambiguous, match=r"'Ash.Fire ball 1.uses' or 'Ash.Fireball 2.uses'"):
        find_parameter(encounter, "Ash.Fireball.uses")
    changed = varied(encounter, {"Ash.Fireball 2.uses": 4, "Ash.St. Elmo.uses": 5})
    assert [ability.uses for ability in changed.heroes[0].abilities] == [None, 4, 5]


_NAMES = ["Rat", "rat", "Rat 1", "Rat 1-2", "Rat #1", "rules", "enemies", "all enemies", "enemies.Rat", "a=b"]
_SHEETS = st.fixed_dictionaries({"name": st.sampled_from(_NAMES), "count": st.integers(1, 2)})


@settings(max_examples=40)
@given(st.lists(_SHEETS, min_size=1, max_size=3), st.lists(st.tuples(_SHEETS, st.booleans()), max_size=3))
def test_however_fighters_are_named_each_sheet_has_a_name_that_changes_and_writes_it_alone(heroes, enemies):
    enemies = [*(sheet | {"secret": secret} for sheet, secret in enemies), {"name": "Rat"}]
    tables = {"ruleset": "ubber", "heroes": heroes, "enemies": enemies}
    encounter, changed = read_encounter(tables), []
    for name in [each.name for each in parameters_in(encounter) if each.addresses[0][2:] == ("armor",)]:
        in_memory = with_changes(encounter, [f"{name}=7"])
        assert (
            read_encounter(tomllib.loads(text_with_values(toml_of(tables), encounter, {name: 7})))
            == in_memory
        )
        sheets = in_memory.heroes + in_memory.enemies + in_memory.secret
        changed += [at for at, sheet in enumerate(sheets) if sheet.armor == 7]
    assert sorted(changed) == list(range(len(heroes) + len(enemies)))


def test_each_twins_stats_are_weighed_apart():
    worth = {one.what: one.difference() for one in affray.stat_worth(read_encounter(TWINS))}
    apart = TWINS | {"enemies": [TWINS["enemies"][0], TWINS["enemies"][1] | {"name": "Other"}]}
    expected = {one.what: one.difference() for one in affray.stat_worth(read_encounter(apart))}
    assert (worth["Guard 1.hp"], worth["Guard 2.hp"]) == (expected["Guard.hp"], expected["Other.hp"])
    assert -0.05 < worth["Guard 1.hp"] < 0


@pytest.mark.parametrize("tables", [TWINS, MIRROR])
def test_tuning_scales_each_enemy_from_its_own_hp_and_leaves_the_heroes(tables):
    encounter = read_encounter(tables)
    tuning = affray.tune(encounter, 0.75)
    tuned = read_encounter(tomllib.loads(text_with_values(toml_of(tables), encounter, tuning.values)))
    scale = tuned.enemies[-1].hp / encounter.enemies[-1].hp
    assert all_hp(tuned) == [encounter.heroes[0].hp, *(round(one.hp * scale) for one in encounter.enemies)]
    assert (scale != 1, affray.odds(tuned).outcomes) == (True, tuning.outcomes)


def test_checks_tell_twins_apart():
    shadowed = {"name": "Ogre", "abilities": [{"name": "A", "damage": 4}, {"name": "B", "damage": 3}]}
    tables = ubber([{"hp": 60}], [{"armor": 5}, shadowed])
    said = {finding.kind: finding.message for finding in affray.check(read_encounter(tables), fights=500)}
    assert said["unused_ability"].startswith("Ogre 2 never used B")
    assert said["damage_floored"].startswith("Ogre 1's armor")


def test_a_designers_own_spelling_of_a_key_is_swept_compared_and_written():
    own_rules(("guard", "defense"), ("minimum_damage", "armour"))
    tables = duel(enemy={"Defence": 6})
    encounter = read_encounter(tables)
    for name in ("Bandit.defense", "Bandit.defence"):
        weak, strong = affray.sweep(encounter, [f"{name}=5,9"])
        assert weak.outcomes["victory"] > strong.outcomes["victory"]
    assert "Bandit.defense" in [one.what for one in affray.stat_worth(encounter)]
    assert with_changes(encounter, ["armour=3"]).rules.armour == 3
    text = text_with_values(toml_of(tables), encounter, {"Bandit.defense": 8})
    assert text == toml_of(duel(enemy={"Defence": 8}))


def test_a_written_encounter_is_the_one_that_was_tuned():
    tables = ubber([knows(damage=1)], [{}, {}])
    encounter = read_encounter(tables)
    values = {"Imp.count": 0, "Ash.Move.uses": 2, "rules.classes.none.guard": "dodge", "scene.light": "dim"}
    written, expected = (
        tomllib.loads(text_with_values(toml_of(tables), encounter, values)),
        varied(encounter, values),
    )
    assert read_encounter(written) == expected
    assert (len(expected.enemies), expected.heroes[0].guard.key) == (1, "dodge")


@pytest.mark.parametrize("sample", ["bridge-duel", "ogre-den", "troll-bridge"])
def test_every_value_that_is_suggested_is_legal(sample):
    encounter = affray.load(sample)
    for parameter in parameters_in(encounter):
        if suggested := suggested_values(parameter):
            [(_, values)] = read_variations(encounter, f"{parameter.name}={suggested}")
            for value in {values[0], values[-1]}:
                try:
                    varied(encounter, {parameter.name: value})
                except BadInput as error:  # only together with another key's value
                    assert re.search("works out at|cannot also harm|arrive later", str(error))  # noqa: PT017


def test_a_key_that_takes_words_is_swept_through_all_of_them():
    encounter = read_encounter(ubber([{"hp": 6}], [{"hp": 6}], classes={"monk": {"guard": "dodge"}}))
    cells = affray.sweep(encounter, ["Ash.class"])
    assert [cell.values["Ash.class"] for cell in cells] == list(encounter.rules.classes)
    assert suggested_values(find_parameter(encounter, "Ash.guard_on")) == "1..7"


def test_an_owner_that_is_not_there_is_named_as_the_mistake():
    with pytest.raises(BadInput, match="nothing here is called 'Gard 2': did you mean Guard 2"):
        find_parameter(read_encounter(TWINS), "Gard 2.hp")


def test_a_summons_is_varied_by_its_own_name_or_through_its_summoner():
    barrow = affray.load("barrow-caller")
    for name in ("Skeleton.hp", "Caller.Skeleton.hp"):
        assert varied(barrow, {name: 3}).enemies[1].summons[0].hp == 3
    with pytest.raises(BadInput, match="'skeleton 2' shares its sheet: vary 'Skeleton'"):
        find_parameter(barrow, "skeleton 2.might")
    with pytest.raises(BadInput, match=r"could mean 'Ash\.Move\.damage' or 'Ogre\.Move\.damage'"):
        find_parameter(read_encounter(ubber([knows(damage=1)], [knows(damage=2)])), "Move.damage")
