"""The lab at every level of play: the range, what good play is, what moves are worth, and the checks on them."""

import json
import tomllib

import pytest

import affray
from affray.encounters.digest import digest_of
from affray.encounters.reading import read_encounter
from affray.errors import BadInput
from affray.lab.changes import text_with_values, varied
from affray.lab.compare import comparison_summary
from affray.lab.good_play import range_play_summary
from affray.lab.moves import move_worth, moves_summaries
from affray.lab.ranges import range_summary
from affray.lab.summary import basis_notes, fighters_summary
from affray.lab.sweep import sweep_summary
from affray.lab.tune import tuning_summary
from support import TRICKS, affray_json, knows, seppia, toml_of, ubber, written
from support import affray as command

HEROES, ENEMIES = {"heroes": "best"}, {"enemies": "best"}
TWO_AT_ONCE = seppia(
    [{"hp": 10, "attack": 6, "defence": 5, "speed": 16}],
    [{"hp": 8, "attack": 9, "speed": 16}, {"hp": 8, "attack": 9, "defence": 0, "speed": 9}],
)
PAIR = seppia([{"hp": 8}, {"hp": 12}], [{"hp": 20}])
LEARNED = "Best play was learned, so the true best is at least this good."


def standoff(minimum_damage):
    """At 0, only a fumble hurts anyone."""
    hero, enemy = {"hp": 34, "defence": 11, "speed": 14}, {"hp": 34, "defence": 16}
    return seppia([hero], [enemy], minimum_damage=minimum_damage)


def two_foes(hp):
    """Standard tactics go for the harmless one, which has less HP."""
    return ubber([{"hp": hp} | knows(damage=6)], [{"hp": 12} | knows(damage=6), {"hp": 11} | knows(damage=1)])


def two_moves(second):
    abilities = [{"name": "Sword", "damage": "1d6+2"}, {"name": "Knife"} | second]
    return ubber([{"hp": 10, "abilities": abilities}], [{"hp": 14}])


def victory(odds):
    return odds.outcomes["victory"]


def findings(tables, **options):
    return {finding.kind: finding.message for finding in affray.check(read_encounter(tables), **options)}


def test_odds_gives_the_standard_figure_then_the_range_and_what_good_play_is():
    printed = command("odds", written(TWO_AT_ONCE))
    in_order = [
        "victory  26.09%",
        "Nobody falls in 26.09% of fights.",
        "heroes careless          34.7%",
        "heroes at their best     41.7%",
        "enemies at their best    26.1%",
        "They take out Thug first in 84% of fights, where standard tactics begin with Guard.",
        "The enemies can do little or no better",
    ]
    assert sorted(in_order, key=printed.index) == in_order


def test_odds_at_some_levels_works_out_only_those():
    encounter, file = read_encounter(TWO_AT_ONCE), written(TWO_AT_ONCE)
    result = affray_json("odds", file, "--heroes", "best", "--enemies", "careless")
    assert result == affray.odds(encounter, tactics=HEROES | {"enemies": "careless"}).as_json()
    printed = command("odds", "bridge-duel", "--heroes", "best", "--enemies", "best")
    assert ("They use flee more" in printed, "The range" in printed) == (True, False)
    assert "against 69.9% and 30.1% if they alone keep to standard tactics" in printed


def test_good_play_names_no_first_target_that_standard_tactics_take_out_as_often():
    abilities = [{"name": "Knife", "damage": 3}, {"name": "Sword", "damage": "1d12"}]
    foes = [{"hp": 1} | knows(damage=4), {"hp": 14} | knows(damage=2)]
    printed = command("odds", written(ubber([{"hp": 8, "speed": 20, "abilities": abilities}], foes)))
    assert ("At their best, the heroes" in printed, "They take out" in printed) == (True, False)


def test_an_open_fights_odds_can_assume_a_level():
    command("start", written(TWO_AT_ONCE), "--seed", 1)
    result = affray_json("odds", "--fight", 1, "--heroes", "best")
    best = max(result["actions"], key=lambda action: action["outcomes"]["victory"])
    assert best["action"] == "attack Thug"
    assert [result["outcomes"]["victory"], best["outcomes"]["victory"]] == pytest.approx([0.416899866964] * 2)


def test_sweep_compare_and_tune_take_a_level():
    encounter = read_encounter(TWO_AT_ONCE)
    tougher = varied(encounter, {"Thug.hp": 12})
    best = victory(affray.odds(tougher, tactics=HEROES))
    [cell] = affray_json("sweep", written(TWO_AT_ONCE), "--vary", "Thug.hp=12", "--heroes", "best")
    assert (
        cell["outcomes"]["victory"]
        == best
        == victory(affray.compare(encounter, tougher, tactics=HEROES).second)
    )
    tuning = affray.tune(encounter, best, "Thug.hp=8,12,30", tactics=HEROES)
    assert tuning.values == {"Thug.hp": 12}
    assert tuning.range["standard"] == affray.odds(tougher)
    assert victory(tuning.range["heroes_best"]) == victory(tuning)


def test_tuning_can_aim_at_nobody_falling_and_always_gives_its_range():
    encounter, vary = read_encounter(PAIR), "Guard.hp=1..30"
    cells = affray.sweep(encounter, [vary])
    nearest = min(cells, key=lambda cell: abs(cell.nobody_falls - 0.6))
    tuning = affray_json("tune", written(PAIR), "--vary", vary, "--target", "60%", "--aim", "nobody-falls")
    assert tuning["values"] == nearest.values != affray.tune(encounter, 0.6, vary).values
    assert list(tuning["range"]) == ["standard", "heroes_careless", "heroes_best", "enemies_best"]
    assert tuning["range"]["standard"]["nobody_falls"] == nearest.nobody_falls
    assert "Nobody falls" in sweep_summary(cells).rows[0]
    assert (
        "of 1.0% that nobody falls cannot"
        in tuning_summary(affray.tune(encounter, 0.01, "Guard.hp=5,6", aim="nobody_falls")).title
    )
    with pytest.raises(BadInput, match="did you mean nobody_falls"):
        affray.tune(encounter, aim="nobody fals")


def test_learned_figures_say_what_they_are_and_are_not():
    encounter = read_encounter(TWO_AT_ONCE)
    one, both = (
        affray.odds(encounter, "simulate", fights=500, tactics=each) for each in (HEROES, HEROES | ENEMIES)
    )
    assert (LEARNED in basis_notes([one]), LEARNED in basis_notes([both])) == (True, False)
    assert "may be higher or lower" in " ".join(basis_notes([both]))
    assert "It learned less than usual" in " ".join(basis_notes([one]))
    assert "learn" not in " ".join(basis_notes([affray.odds(encounter, tactics=HEROES)]))
    assert range_summary({"heroes_best": one}).rows[1][0] == "heroes at their best (learned)"


def test_a_difference_between_learned_figures_allows_for_the_learning():
    encounter, options = read_encounter(PAIR), {"method": "simulate", "fights": 40_000}
    usual, learned = (
        affray.compare(encounter, encounter, tactics=each, **options) for each in (None, HEROES)
    )
    assert usual.margin() < 0.01 < 0.02 < learned.margin()
    assert "nobody falls" in [row[0] for row in comparison_summary(learned).rows]


def test_a_move_is_worth_what_best_play_loses_without_it():
    with_sword, with_knife = (
        ubber([{"hp": 10} | knows(damage=damage)], [{"hp": 14}]) for damage in ("1d6+2", "1d6+1")
    )
    found = move_worth(read_encounter(two_moves({"damage": "1d6+1"})), tactics=HEROES)
    sword, knife = (
        victory(affray.odds(read_encounter(each), tactics=HEROES)) for each in (with_sword, with_knife)
    )
    assert (found[0].move, found[0].worth) == ("Sword", pytest.approx(sword - knife))
    [summary] = moves_summaries(found)
    assert any("never use" in note and "Knife" in note for note in summary.notes)


def test_each_sides_moves_are_weighed_unless_one_is_at_its_best():
    moves = affray_json("compare", written(standoff(0)), "--moves")["moves"]
    worth = {(one["side"], one["move"]): one["worth"] for one in moves}
    usual = victory(affray.odds(read_encounter(standoff(0))))
    assert worth["heroes", "wait"] == pytest.approx(1 - usual, abs=1e-3)
    assert worth["enemies", "wait"] == pytest.approx(usual, abs=1e-3)
    assert worth["heroes", "attack"] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    ("kind", "encounter", "tripping", "near", "words"),
    [
        ("tactics_decide", two_foes, 18, 40, "100.0% with the heroes at their best"),
        ("one_move_wins", standoff, 0, 1, "by using wait"),
        (
            "one_move_wins",
            lambda sneak: ubber(
                [{"hp": 6, "guard": "dodge", "guard_on": 5, "sneak": sneak, "speed": 20}],
                [{"hp": 12, "perception": 0}],
            ),
            20,
            0,
            "the heroes win 100.0%",
        ),
        (
            "worthless_move",
            two_moves,
            {"damage": "1d6+1"},
            {"damage": 9, "uses": 1},
            "For Ash, Knife is never",
        ),
        (
            "doomed_hero",
            lambda hp: ubber([{"hp": hp}, {"hp": 12}], [{"hp": 14, "speed": 20}]),
            1,
            9,
            "Ash nearly always falls",
        ),
    ],
)
def test_each_check_on_best_play_has_an_encounter_that_trips_it_and_a_near_one_that_does_not(
    kind, encounter, tripping, near, words
):
    assert words in findings(encounter(tripping))[kind]
    assert kind not in findings(encounter(near))


def test_a_crowd_of_doomed_heroes_is_not_listed_one_by_one():
    tables = ubber(
        [{"hp": 1, "count": 6}, {"hp": 30}], [{"hp": 40, "speed": 20} | knows(damage=2, targets=6)]
    )
    found = affray.check(read_encounter(tables), method="simulate", fights=200)
    doomed = [finding.message for finding in found if finding.kind == "doomed_hero"]
    assert (len(doomed), doomed[-1].endswith("The same goes for 3 more.")) == (3, True)


def test_an_ability_that_only_best_play_uses_is_unused_only_by_standard_tactics():
    tables = two_moves({"damage": 9, "uses": 1})
    assert "unused_ability" in findings(tables)
    assert "unused_ability" not in findings(tables, tactics=HEROES)


@pytest.mark.parametrize("level", ["careless", "best"])
def test_a_report_has_the_range_and_the_lengths_at_its_own_level(level):
    report = affray.report(read_encounter(TWO_AT_ONCE), tactics={"heroes": level})
    mean = sum(rounds * fights for rounds, fights in enumerate(report.lengths)) / sum(report.lengths)
    assert mean == pytest.approx(report.odds.mean_rounds, rel=0.06)
    assert (
        victory(report.odds) == victory(report.range[f"heroes_{level}"]) > victory(report.range["standard"])
    )
    assert json.loads(json.dumps(report.as_json()))["range"]["heroes_best"]["habits"]["first_out"][2] > 0.8


def test_good_play_names_the_moves_that_are_used_more_and_less():
    encounter = read_encounter(two_moves({"damage": "1d6+3"}))
    told = " ".join(range_play_summary(encounter, affray.report(encounter).range).notes)
    assert ("They use Knife more" in told, "They use Sword less" in told, "take out" in told) == (
        True,
        True,
        False,
    )


def test_the_lab_counts_summoned_fighters_apart_and_weighs_answers_as_moves():
    affray.use_rules(TRICKS)
    heroes = [{"name": "Slime", "hp": 1, "splits": 1}, {"name": "Ash", "hp": 7, "tokens": 2}]
    encounter = read_encounter(
        {"ruleset": "tricks", "heroes": heroes, "enemies": [{"name": "Ogre", "hp": 20}]}
    )
    report = affray.report(encounter)
    doomed = [
        finding.message.split(" nearly")[0] for finding in report.findings if finding.kind == "doomed_hero"
    ]
    assert (doomed, report.odds.fighters[2].falls > 0.95) == (["Slime"], True)
    assert "Slime 3" in [row[0] for row in fighters_summary(report.odds, encounter.ruleset).rows]
    assert {one.move: one.worth for one in move_worth(encounter, tactics=HEROES)}["defence: parry"] > 0.01


def test_a_secret_enemy_that_arrives_by_itself_is_tuned_in_its_own_place():
    tables = ubber(enemies=[{"secret": True, "arrives_in_round": 2}, {}])
    text = text_with_values(toml_of(tables), read_encounter(tables), {"Ogre.hp": 7})
    assert [enemy.get("hp") for enemy in tomllib.loads(text)["enemies"]] == [7, None]


def test_a_level_is_part_of_what_a_result_was_worked_out_from():
    encounter = read_encounter(PAIR)
    assert len({digest_of(encounter.played_by(each)) for each in (None, HEROES, ENEMIES)}) == 3
