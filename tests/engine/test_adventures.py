import tomllib
from pathlib import Path

import pytest

import affray
from affray.dice.stream import seed_for_one_fight, seed_of_stage
from affray.encounters.adventure import as_one
from affray.encounters.reading import read_encounter
from affray.encounters.writing import as_text
from affray.engine.adventures.journey import Compiled, Journey, Plan
from affray.engine.adventures.numbers import numbers_that_matter_to_setting_up
from affray.engine.effort import Effort
from affray.engine.job import Job
from affray.engine.odds import work_out
from affray.errors import BadRules, SlowRules, TooLarge
from affray.kit import Outcome
from affray.kit.defaults import do_nothing
from affray.plugins.catalogue import rulesets
from affray.referee import steps

KEEP = Path(__file__).parents[2] / "benchmarks" / "encounters" / "seppia-adventure.toml"
RULES = Path(__file__).with_name("rules")


def keep(**changes):
    return tomllib.loads(KEEP.read_text()) | changes


@pytest.fixture(autouse=True)
def importable_rules(monkeypatch):
    """Their code stays in one place, so that it is compiled once."""
    monkeypatch.syspath_prepend(RULES)


def growing(reward, initiative="initiative"):
    changed = f"dataclasses.replace(RULESET, reward={reward}, initiative={initiative})"
    Path(f"{initiative}.py").write_text(f"import dataclasses\nfrom growing import *\nRULESET = {changed}\n")
    affray.use_rules(f"{initiative}.py")
    rat = {"name": "Rat", "might": 2, "count": 2}
    return {
        "ruleset": "growing",
        "heroes": [{"name": "Ash", "might": 3}, {"name": "Bryn", "might": 4, "hp": 9}],
        "steps": [
            {"enemies": [rat], "repeat": 2},
            {"enemies": [rat | {"prefers": "Bryn"}], "house_rules": {"hp_for_might": 2}},
            {"rest": True},
            {"enemies": [rat, {"name": "Boar", "might": 3, "arrives_in_round": 2}]},
        ],
    }


def simulated(adventure, runs, compiled):
    bound = numbers_that_matter_to_setting_up(adventure.ruleset)
    journey = Journey(Plan(adventure, Effort(seed=7), compiled, bound, {}), Job())
    journey.play(0, runs)
    parties = journey.parties
    for run in range(runs):
        heroes = (parties.adventurer(hero * parties.room + run) for hero in range(len(adventure.adventurers)))
        party = {name: (as_one(sheet) | {"name": name}, *health) for name, sheet, health in heroes}
        yield Outcome(parties.outcome[run]), party, parties.gold[run]


def refereed(tables, run):
    def dice(stage):
        return seed_for_one_fight(seed_of_stage(7, stage), run)

    Path("day.toml").write_text(as_text(tables))
    with affray.Campaign(f"run-{run}.db") as campaign:
        campaign.party.add(affray.load("day.toml").ruleset, tables["heroes"])
        fight = campaign.start("day.toml", dice(0), party=True)
        while True:
            while not fight.game.is_finished:
                fight.do(steps.auto())
            if not (step := campaign.adventures.next_step(fight)):
                break
            fight = campaign.adventures.go_on(fight, dice(step.number - 1))
        party = {hero.name: (hero.sheet, hero.wounds, hero.defeated) for hero in campaign.party.heroes()}
        return fight.game.outcome, party, campaign.party.purse


def assert_same_parties(tables, runs, compiled=Compiled.ALL):
    found = list(simulated(read_encounter(tables), runs, compiled))
    assert found == [refereed(tables, run) for run in range(runs)]
    assert any(defeated for _, party, _ in found for *_, defeated in party.values())
    return [sheet for _, party, _ in found for sheet, *_ in party.values()]


def test_the_old_keep_goes_as_a_separate_simulation_of_it_did():
    odds = affray.odds(affray.load(KEEP))
    assert [stage.won for stage in odds.stages] == pytest.approx([0.9982, 0.9511, 0.8300, 0.5979], abs=0.004)
    assert [stage.reached for stage in odds.stages] == [1, *(stage.won for stage in odds.stages[:-1])]
    assert (odds.outcomes["victory"], odds.fights) == (odds.stages[-1].won, 100_000)
    assert affray.Odds.from_json(odds.as_json()) == odds


def test_a_campaign_and_the_compiled_run_reach_the_same_party_from_the_same_dice():
    assert {sheet.get("level", 1) for sheet in assert_same_parties(keep(), 6)} >= {1, 2, 3}


def test_heroes_that_share_a_sheet_grow_and_fall_apart():
    tables = keep()
    tables["heroes"] = [tables["heroes"][0] | {"count": 3, "hp": 15, "prefers": "Warden"}]
    tables["steps"][0]["enemies"][0]["prefers"] = "Ash 2"
    assert_same_parties(tables, 3)


@pytest.mark.parametrize(
    "ruleset", [each for each in rulesets() if each.reward is not do_nothing], ids=lambda each: each.id
)
def test_our_own_rewards_compile_and_agree_with_a_campaign(ruleset):
    tables = affray.load(ruleset.sample_files[0]).as_tables()
    tables["steps"] = [
        {"enemies": [each for each in tables.pop("enemies") if not each.get("secret")], "repeat": 3}
    ]
    assert list(simulated(read_encounter(tables), 2, Compiled.ALL)) == [
        refereed(tables, run) for run in range(2)
    ]


def test_a_hero_is_late_only_for_its_first_fight():
    ash, bryn = keep()["heroes"]
    runs = simulated(read_encounter(keep(heroes=[ash | {"arrives_in_round": 4}, bryn])), 40, Compiled.ALL)
    assert not any("arrives_in_round" in party["Ash"][0] for _, party, _ in runs)


def test_what_is_derived_follows_each_fights_house_rules_and_each_raised_number():
    sheets = assert_same_parties(growing("raises_numbers"), 8)
    assert {"hp" in sheet for sheet in sheets if sheet["name"] == "Ash"} == {True, False}


def test_a_reward_may_be_any_python_and_the_fights_are_still_compiled():
    tables = growing("rewrites_sheets")
    assert any(sheet.get("title") for sheet in assert_same_parties(tables, 5, Compiled.FIGHTS))
    adventure = read_encounter(tables)
    assert list(simulated(adventure, 30, Compiled.FIGHTS)) == list(simulated(adventure, 30, Compiled.NOTHING))
    won = sum(outcome is Outcome.VICTORY for outcome, *_ in simulated(adventure, 30, Compiled.NOTHING))
    assert affray.odds(adventure, fights=30, seed=7).outcomes["victory"] == won / 30


def test_a_mistake_in_a_reward_is_reported_with_its_line():
    with pytest.raises(BadRules, match=r"growing\.py.*\d+(.|\n)*luck"):
        affray.odds(read_encounter(growing("names_no_number")), fights=50)


def test_rules_that_do_not_compile_give_the_same_odds():
    tables = growing("raises_numbers")
    compiled = affray.odds(read_encounter(tables), fights=40)
    growing("raises_numbers", "initiative_by_way_of_text")
    with pytest.warns(SlowRules):
        assert affray.odds(read_encounter(tables), fights=40) == compiled


def test_a_reward_that_outgrows_compiled_code_goes_on_in_python():
    adventure = read_encounter(keep(house_rules={"exp_per_level": 1, "base_exp": 200}))
    assert affray.odds(adventure, fights=3).fighters[1].growth["level"] > 400


def test_the_odds_are_the_same_on_any_number_of_threads():
    adventure = affray.load(KEEP)
    assert affray.odds(adventure, fights=60_001, threads=1) == affray.odds(
        adventure, fights=60_001, threads=3
    )


def test_an_adventure_of_one_fight_has_that_fights_odds():
    fight = affray.load("sunken-temple")
    tables = fight.as_tables()
    tables["steps"] = [{"enemies": tables.pop("enemies")}]
    for tactics in ({}, {"heroes": "careless"}):
        alone, whole = (
            affray.odds(each, "simulate", fights=500, tactics=tactics)
            for each in (fight, read_encounter(tables))
        )
        assert (whole.outcomes, whole.nobody_falls) == (alone.outcomes, alone.nobody_falls)
        assert whole.fighters == alone.fighters[: len(whole.fighters)]
        assert (whole.mean_rounds, whole.mean_rounds_margin) == pytest.approx(
            (alone.mean_rounds, alone.mean_rounds_margin)
        )


def test_any_outcome_but_victory_ends_the_run():
    tables = keep()
    tables["heroes"] = [hero | {"flee_below": 30} for hero in tables["heroes"]]
    odds = affray.odds(read_encounter(tables), fights=2_000, round_limit=12)
    assert odds.outcomes["fled"] > 0 < odds.outcomes["stalemate"]
    for outcome in ("fled", "stalemate", "defeat"):
        assert odds.outcomes[outcome] == pytest.approx(
            sum(each.reached * each.outcomes[outcome] for each in odds.stages)
        )


def test_a_last_rest_heals_those_who_won():
    odds = affray.odds(read_encounter(keep(steps=[*keep()["steps"], {"rest": True}])), fights=500)
    assert [hero.standing for hero in odds.fighters] == [odds.outcomes["victory"]] * 2


def test_each_fights_own_best_play_beats_standard_tactics_where_targets_matter():
    sniper = {"name": "Sniper", "hp": 21, "attack": 26, "defence": 2, "speed": 9}
    wall = {"name": "Wall", "hp": 20, "attack": 1, "defence": 14, "speed": 1}
    adventure = read_encounter(keep(steps=[{"enemies": [sniper, wall], "repeat": 2}]))
    effort = Effort(fights=4_000, learning=0.05)
    usual, best = (
        work_out(adventure.played_by({"heroes": level}), effort, 1, Job()) for level in ("standard", "best")
    )
    assert best.outcomes["victory"] > usual.outcomes["victory"] + 0.2
    assert (bool(best.learned_from), best.levels["heroes"]) == (True, "best")


def test_an_adventure_is_not_solved_exactly():
    with pytest.raises(TooLarge, match="cannot be solved exactly"):
        affray.odds(affray.load(KEEP), "exact")
