import re
from pathlib import Path

import pytest

import affray
from affray.encounters.digest import digest_of
from affray.encounters.reading import read_encounter
from affray.errors import BadInput
from affray.lab import executor
from affray.lab.compare import comparison_summary, rulings_summary, stats_summary
from affray.lab.sweep import sweep_summary
from affray.lab.tune import tuning_summary
from support import affray as command
from support import affray_json, knows, seppia, ubber, written

DUEL = seppia([{"hp": 25}], [{"hp": 20}])
BRAWL = ubber([{"hp": 12, "str": 2}], [{"hp": 10} | knows(damage="1d4", knockdown=True)])
WORKED_OUT = {}


@pytest.fixture
def odds_are_remembered(monkeypatch):
    """Searches for different targets try the same values, and would solve each many times over."""

    def remembered(encounter, effort, *how, work_out=executor.work_out):
        if (key := (digest_of(encounter), effort)) not in WORKED_OUT:
            WORKED_OUT[key] = work_out(encounter, effort, *how)
        return WORKED_OUT[key]

    monkeypatch.setattr(executor, "work_out", remembered)


@pytest.mark.usefixtures("odds_are_remembered")
@pytest.mark.parametrize("target", [0.3, 0.6, 0.75, 0.9])
@pytest.mark.parametrize(
    ("tables", "name", "values"),
    [
        (DUEL, "Guard.hp", range(1, 81)),
        (DUEL, "Guard.speed", range(33)),
        (DUEL, "Ash.flee_below", range(30)),
        (DUEL, "rules.fumble_damage", range(61)),
        (BRAWL, "Ogre.hp", range(1, 41)),
        (BRAWL, "Ogre.grapple", range(17)),
    ],
)
def test_tuning_finds_what_trying_every_value_does(tables, name, values, target):
    encounter = read_encounter(tables)
    nearest = min(abs(cell.outcomes["victory"] - target) for cell in affray.sweep(encounter, {name: values}))
    tuning = affray.tune(encounter, target, f"{name}={values[0]}..{values[-1]}")
    assert abs(tuning.outcomes["victory"] - target) == pytest.approx(nearest, abs=1e-9)
    assert abs(affray.tune(encounter, target, name).outcomes["victory"] - target) <= nearest + 1e-9


def test_where_odds_are_sampled_tuning_still_finds_the_nearest():
    encounter, options = affray.load("bandit-camp"), {"fights": 4_000, "seed": 2}
    cells = affray.sweep(encounter, {"Bandit.hp": range(1, 60)}, **options)
    nearest = min(cells, key=lambda cell: abs(cell.outcomes["victory"] - 0.5))
    tuning = affray.tune(encounter, "50%", "Bandit.hp", **options)
    assert (tuning.values, tuning.reached) == (nearest.values, True)
    assert tuning.tried < 30


@pytest.mark.parametrize(
    ("vary", "target", "why"), [("Guard.speed", "70", "step over it"), ("Guard.level", "5%", "give from")]
)
def test_tuning_says_when_the_target_cannot_be_reached(vary, target, why):
    printed = command("tune", written(DUEL), "--vary", vary, "--target", target)
    assert re.search(f"cannot be reached.*{why}", printed, re.S)


def test_with_nothing_named_all_enemies_are_scaled_and_the_new_file_keeps_its_comments():
    text = """# Tonight
ruleset = "ubber"
heroes = [{ name = "Ash", str = 6 }]

[[Enemies]]
name = "Hag"
secret = true

[[Enemies]]
name = "Rat"
HP = 4  # small

[[Enemies]]
name = "Wolf"
"""
    Path("fight.toml").write_text(text)
    tuning = affray_json("tune", "fight.toml", "--target", "60%", "--write", "tuned.toml")
    rat, wolf = tuning["values"]["Rat.hp"], tuning["values"]["Wolf.hp"]
    assert (tuning["reached"], rat) == (True, round(wolf / 5))
    assert Path("tuned.toml").read_text() == text.replace("HP = 4", f"HP = {rat}") + f"hp = {wolf}\n"
    assert affray_json("odds", "tuned.toml", "--fights", 10_000)["outcomes"] == tuning["outcomes"]


def test_two_encounters_or_two_sets_of_house_rules_are_compared():
    first, second = (
        affray.odds(read_encounter(DUEL | {"house_rules": {"fumble_damage": n}})) for n in (0, 30)
    )
    by_rules = affray_json(
        "compare", written(DUEL), "--against", "fumble_damage=0", "--with", "rules.fumble_damage=30"
    )
    assert by_rules["difference"]["victory"] == second.outcomes["victory"] - first.outcomes["victory"]
    assert (by_rules["margin"], by_rules["beyond_margin"]) == (0, True)
    assert not affray_json("compare", "bandit-camp", "bandit-camp", "--with", "Ash.hp=43", "--fights", 500)[
        "beyond_margin"
    ]
    assert "less likely in the second, by more than the margin" in command(
        "compare", "bandit-camp", "--with", "Bandit.count=5"
    )


def test_a_point_of_each_stat_that_the_rules_read_is_weighed():
    tables = seppia([{"hp": 25, "speed": 13}], [{"hp": 20}])
    worth = {one.what: one.difference() for one in affray.stat_worth(read_encounter(tables))}
    assert next(iter(worth)) == "Ash.speed"
    assert (worth["Ash.attack"] > 0 > worth["Guard.attack"], "Ash.stamina" in worth) == (True, False)
    assert "Ash.str" in [one.what for one in affray.stat_worth(read_encounter(BRAWL))]


def test_only_rulings_that_come_up_matter():
    def mattering(tables):
        return [one.what for one in affray.ruling_weight(read_encounter(tables)) if one.is_beyond_margin()]

    assert mattering(DUEL) == ["An attack roll of 30 is a half blow"]
    assert "A tie goes against the one who rolls" in mattering(BRAWL)


def test_the_report_is_one_file_with_every_chart_and_names_as_text():
    command("report", written(BRAWL | {"name": "<script>Den"}))
    report = Path("fight-report.html").read_text(encoding="utf-8")
    assert (report.count("<svg"), report.count('href="data:image/png'), "<script" in report) == (5, 5, False)
    assert set(re.findall(r'(?:src|href)="(\w+):', report)) == {"data"}
    assert sum(affray_json("report", "fight.toml", "--fights", 500)["lengths"].values()) == 500


def test_two_things_are_tuned_together_as_well_as_by_trying_every_pair():
    encounter, vary = read_encounter(DUEL), ["Guard.hp=15..40", "Guard.attack=9..16"]
    nearest = min(abs(cell.outcomes["victory"] - 0.4) for cell in affray.sweep(encounter, vary))
    tuning = affray_json("tune", written(DUEL), "--vary", vary[0], "--vary", vary[1], "--target", "40%")
    assert list(tuning["values"]) == ["Guard.hp", "Guard.attack"]
    assert abs(tuning["outcomes"]["victory"] - 0.4) == pytest.approx(nearest)


def test_where_not_every_pair_can_be_tried_the_change_is_shared_between_them():
    tuning = affray.tune(affray.load("bandit-camp"), 0.2, ["Bandit.hp", "Ash.hp"], fights=2_000)
    assert tuning.reached
    assert tuning.values["Bandit.hp"] > tuning.before["Bandit.hp"]
    assert tuning.values["Ash.hp"] < tuning.before["Ash.hp"]


def test_a_fight_that_never_ends_is_not_tuned_unless_what_varies_can_end_it():
    troll = {"to_hit": 5, "armor_class": 15, "damage": "1d8+3", "regeneration": 10}
    heroes, enemies = [troll | {"name": "Ash", "hp": 60}], [troll | {"name": "Troll", "hp": 84}]
    encounter = read_encounter({"ruleset": "d20", "heroes": heroes, "enemies": enemies})
    with pytest.raises(BadInput, match="as it stands, it never ends"):
        affray.tune(encounter)
    with pytest.raises(BadInput, match="come nearest, it never ends"):
        affray.tune(encounter, vary="Troll.to_hit=4,5", method="simulate")
    assert affray.tune(encounter, vary="Troll.regeneration=0,10").values == {"Troll.regeneration": 0}
    [cell] = affray.sweep(encounter, ["Troll.hp=84"], method="simulate")
    assert cell.fights == 200


def test_every_tool_says_that_a_secret_enemy_is_left_out():
    tables = seppia([{"hp": 25}], [{"hp": 20}, {"secret": True}])
    encounter, note = read_encounter(tables), "Secret enemies are left out: Thug."
    summaries = [
        sweep_summary(affray.sweep(encounter, ["Guard.hp=5,6"])),
        tuning_summary(affray.tune(encounter)),
        comparison_summary(affray.compare(read_encounter(DUEL), encounter)),
        stats_summary(affray.stat_worth(encounter)),
        rulings_summary(affray.ruling_weight(encounter)),
        next(affray.report(encounter).sections()).summary,
    ]
    assert [note in summary.notes for summary in summaries] == [True] * 6
    assert note in command("check", written(tables))


def test_a_tool_can_take_the_party_whose_values_are_never_written_to_a_file(campaign):
    campaign.party.add(read_encounter(DUEL).ruleset, [DUEL["heroes"][0] | {"name": "Zed"}])
    tune = ["tune", written(DUEL), "--party", "--vary", "Zed.hp=20,30", "--write", "tuned.toml"]
    assert "Zed.hp belongs to the party" in command(*tune, status=2)
    assert not Path("tuned.toml").exists()
