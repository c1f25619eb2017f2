from pathlib import Path

import pytest

import affray
from affray.encounters.digest import digest_of
from affray.errors import Ambiguous, BadInput
from affray.lab.adventures import stages_summary
from affray.lab.changes import text_with_values, varied
from affray.lab.check import findings_from
from affray.lab.evidence import Evidence
from affray.lab.executor import execute
from affray.lab.parameters import find_parameter, parameters_in
from affray.lab.ranges import TITLES
from affray.lab.report import Report
from affray.lab.tune import nearest_values

KEEP = Path(__file__).parents[2] / "benchmarks" / "encounters" / "seppia-adventure.toml"


@pytest.fixture
def keep():
    return affray.load(KEEP)


def test_a_name_in_several_steps_is_told_apart_by_its_step_or_means_them_all(keep):
    with pytest.raises(Ambiguous, match=r"step 1\.Guard\.hp.* or .*step 3\.Guard\.hp"):
        find_parameter(keep, "Guard.hp")
    assert {"step 1.Guard.hp", "Warden.attack", "step 1.repeat", "Ash.exp"} <= {
        each.name for each in parameters_in(keep)
    }
    values = {"every Guard.speed": 3, "step 1.repeat": 1, "step 3.rules.base_exp": 4, "step 3.Guard.count": 0}
    changed = varied(keep, values)
    assert [(sheet.name, sheet.speed) for sheet in changed.enemies] == [("Guard", 3), ("Warden", 9)]
    assert [changed.steps[stage.step].encounter.rules.base_exp for stage in changed.stages] == [10, 4]
    assert (
        len({digest_of(varied(keep, {name: value})) for name, value in values.items()} - {digest_of(keep)})
        == 4
    )


def test_naming_a_rest_is_told_that_it_is_one(keep):
    with pytest.raises(BadInput, match="step 2 is a rest"):
        find_parameter(keep, "Step 2.repeat")


def test_a_sweep_has_each_cells_fights(keep):
    cells = affray.sweep(keep, ["step 1.repeat=1..3"], fights=2_000)
    assert [len(cell.stages) for cell in cells] == [2, 3, 4]
    assert cells[2].outcomes == affray.odds(keep, fights=2_000).outcomes


def test_tuning_is_written_into_the_steps_and_copies_an_encounter_that_it_changes():
    text = (
        KEEP.read_text() + '\n[[steps]]\nrest = true\n\n[[steps]]\nencounter = "bridge-duel"  # the way out\n'
    )
    Path("day.toml").write_text("# Mine\n" + text)
    adventure = affray.load("day.toml")
    tuning = nearest_values(adventure, "80%", fights=1_000)
    Path("tuned.toml").write_text(text_with_values("# Mine\n" + text, adventure, tuning.values))
    assert (tuning.reached, Path("tuned.toml").read_text()[:6]) == (True, "# Mine")
    assert affray.odds(affray.load("tuned.toml"), fights=1_000).outcomes == tuning.outcomes


def test_stats_that_only_rewards_read_are_weighed_too(keep):
    assert {"Ash.level", "Warden.attack"} <= {each.what for each in affray.stat_worth(keep, fights=20)}


def test_checks_name_the_step_and_the_report_shows_where_parties_are_lost(keep):
    grim = varied(keep, {"step 1.Guard.hp": 150, "step 1.Guard.attack": 8, "step 1.repeat": 4})
    odds = affray.odds(grim, fights=500)
    found = dict.fromkeys(TITLES, odds)
    findings = dict(execute(lambda executor: findings_from(Evidence(executor, grim, odds, found)), {}, None))
    assert findings["slog"].startswith("Step ")
    assert "of parties reach fight" in findings["seldom_reached"]
    assert [row[0] for row in stages_summary(odds, grim.ruleset).rows[-2:]] == ["rest", "5. Guard, Warden"]
    assert "where parties are lost" in Report(grim, odds, found).html()


def test_tools_for_one_fight_take_its_sheets_or_refuse_it(keep):
    [suggestion, *_] = affray.suggest(keep, "70%")
    assert (suggestion.odds.stages, suggestion.encounter.heroes) == (None, keep.heroes)
    for entrants in (KEEP, keep):
        assert [odds.stages for odds in affray.tournament(entrants, fights=20).duels.values()] == [None] * 20
    with pytest.raises(BadInput, match="is an adventure"):
        affray.move_worth(keep)
