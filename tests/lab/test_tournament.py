from itertools import product
from pathlib import Path

import pytest

import affray
from affray.encounters.reading import read_encounter
from affray.errors import AffrayError
from affray.lab.entrants import entrants_in_campaign, entrants_in_file
from affray.lab.tournament import tournament_summaries
from support import affray_json, seppia, ubber, written

GUARD = {"hp": 20, "attack": 11, "defence": 5, "speed": 8}


def field(*sheets, ruleset="ubber", key="entrants", **more):
    named = [{"name": name} | sheet for name, sheet in zip("ABCDEF", sheets, strict=False)]
    return written({"ruleset": ruleset, key: named} | more)


def test_a_cell_is_the_mean_of_both_seats_as_odds_gives_them():
    first, second = (
        {"str": 2, "abilities": [{"name": "Slam", "damage": "1d6", "knockdown": True}]},
        {"str": 2},
    )
    as_hero = affray.odds(read_encounter(ubber([first], [second]))).outcomes
    as_enemy = affray.odds(read_encounter(ubber([second], [first]))).outcomes
    assert as_enemy["submission"] > 0
    result = affray.tournament(field(first, second))
    assert result.matrix["A"]["B"] == pytest.approx((as_hero["victory"] + 1 - as_enemy["victory"]) / 2)
    assert result.matrix["B"]["A"] == pytest.approx(1 - result.matrix["A"]["B"])


@pytest.mark.parametrize("method", ["exact", "simulate"])
def test_twins_are_level_and_one_that_beats_all_or_none_is_named(method):
    result = affray.tournament(field({}, {"str": 3}, {"name": "A", "count": 4}, key="heroes"), method=method)
    assert [one.name for one in result.ranking] == ["B", "A 1", "A 2"]
    assert (result.beats_all, result.beats_none) == (["B"], ["A 1", "A 2"])
    assert result.matrix["A 1"]["A 2"] == pytest.approx(0.5)
    assert "Each entrant fights alone, whatever its count." in tournament_summaries(result)[0].notes


def test_flight_is_a_loss_in_either_seat_and_a_stalemate_is_a_draw():
    coward = affray.tournament(
        field(GUARD | {"hp": 900}, GUARD | {"hp": 900, "flee_below": 999}, ruleset="seppia")
    )
    assert coward.matrix["A"]["B"] == pytest.approx(1)
    walls = affray.tournament(field({"armor": 9}, {"armor": 9}, house_rules={"minimum_damage": 0}))
    assert [(one.wins, one.draws) for one in walls.ranking] == [(0, 1), (0, 1)]


def test_best_play_finds_what_standard_tactics_leave_unused():
    abilities = [{"name": "Poke", "damage": "1"}, {"name": "Smash", "damage": "2d6"}]
    file = field({"hp": 12, "abilities": abilities}, {"hp": 12})
    assert affray.tournament(file).beats_all == ["B"]
    assert affray.tournament(file, tactics={"heroes": "best", "enemies": "best"}).beats_all == ["A"]


def test_no_other_build_does_better_against_the_strongest_and_a_useless_stat_is_named():
    stats = ("attack", "defence", "stamina")
    file = field(GUARD, GUARD | {"hp": 24, "speed": 4}, ruleset="seppia")
    result = affray.tournament(file, 5, "Attack, defense,stamina", on_top=True)
    assert result.builds.settled
    assert "stamina" in result.builds.never_worth_buying
    assert [sum(build.values()) for build in result.builds.points.values()] == [5, 5]
    rival = result.entrants.sheets[1]
    for build in (each for each in product(range(6), repeat=3) if sum(each) == 5):
        sheet = GUARD | {stat: GUARD.get(stat, 0) + points for stat, points in zip(stats, build, strict=True)}
        wins = affray.tournament(field(sheet, rival, ruleset="seppia")).matrix["A"]["B"]
        assert wins <= result.matrix["A"]["B"] + 0.02


def test_builds_that_each_have_an_answer_are_said_not_to_settle():
    file = field(GUARD, GUARD | {"hp": 24, "speed": 4}, ruleset="seppia")
    result = affray.tournament(file, 5, "attack,speed,stamina", on_top=True)
    assert result.builds.never_worth_buying == ["stamina"]
    assert "did not settle" in tournament_summaries(result)[0].notes[1]


def test_a_campaign_enters_its_party_and_its_bestiary_under_its_house_rules(campaign):
    ruleset = affray.load("guard-room").ruleset
    campaign.party.add(ruleset, seppia()["heroes"])
    campaign.party.set_house_rules(ruleset, {"fumble_damage": 1})
    assert entrants_in_campaign(campaign.encounters, ruleset, ["serg"], True).names == ["Ash", "Sergeant"]
    entrants = entrants_in_file(field({"from": "Sergeant"}, GUARD, ruleset="seppia"), campaign.encounters)
    assert (entrants.sheets[0]["attack"], entrants.arena.rules.fumble_damage) == (20, 1)


@pytest.mark.parametrize(
    ("sheets", "asked", "complaint"),
    [
        ([{}], {}, "at least two entrants"),
        ([{}, {"strr": 1}], {}, "entrant 'B'.*did you mean str"),
        ([{}, {}], {"spend": 3, "on": "str,luck"}, "unknown stat 'luck'"),
        ([{}, {}], {"spend": 3}, "at least two stats"),
        ([{}, {}], {"on": "str,agi"}, "how many points"),
        ([{}, {}], {"spend": 0, "on": "str,agi"}, "from 1 to"),
        ([{}, {}], {"spend": 20, "on": "guard_on,str,agi"}, None),
        ([{}, {}], {"spend": 1_000_000, "on": "str,wis"}, "cannot be spent"),
    ],
)
def test_a_mistake_is_named_and_a_build_that_the_sheet_refuses_is_passed_over(sheets, asked, complaint):
    if complaint is None:
        assert all(
            sheet["guard_on"] <= 7 for sheet in affray.tournament(field(*sheets), **asked).entrants.sheets
        )
        return
    with pytest.raises(AffrayError, match=complaint):
        affray.tournament(field(*sheets), **asked)


def test_the_command_takes_a_spreadsheet_and_draws_the_matrix():
    Path("list.csv").write_text("Name,Strength,HP\nBig,4,20\nSmall,1,20\n")
    found = affray_json("tournament", "list.csv", "--ruleset", "ubber", "--chart", "chart.svg")
    assert (found["beats_all"], found["beats_none"], len(found["duels"])) == (["Big"], ["Small"], 2)
    assert f">{found['matrix']['Big']['Small']:.0%}<" in Path("chart.svg").read_text()
