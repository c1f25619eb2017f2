import csv
import io
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from designs import duel, own_rules
from distributed import Client, LocalCluster

import affray
from affray.encounters.reading import read_encounter
from affray.errors import BadInput, BadRules, TooLarge
from affray.lab import executor
from affray.lab.changes import varied
from affray.lab.sweep import sweep_summary
from affray.lab.tune import tuning_summary
from support import affray as command
from support import affray_json, knows, seppia, source, ubber, written


def without_values(cell):
    return {key: value for key, value in cell.as_json().items() if key != "values"}


def test_each_cell_equals_a_separate_call_for_its_odds():
    vary = ["guard.ATTACK=10..14..4", "Guard.count=1,4", "rules.fumble_damage=0,15"]
    cells = affray.sweep(read_encounter(seppia([{"hp": 30}], [{"hp": 30}])), vary, fights=3_000, seed=4)
    assert (len(cells), {cell.method for cell in cells}) == (8, {"exact", "simulate"})
    for cell in cells:
        attack, count, fumble = cell.values.values()
        by_hand = seppia([{"hp": 30}], [{"hp": 30, "attack": attack, "count": count}], fumble_damage=fumble)
        assert without_values(cell) == affray.odds(read_encounter(by_hand), fights=3_000, seed=4).as_json()


@pytest.mark.parametrize(
    ("values", "by_hand"),
    [
        ({"Ogre.str": 3}, ubber([knows(damage=1)], [{"str": 3}, {}])),
        ({"enemies.armour": 2}, ubber([knows(damage=1)], [{"armor": 2}] * 2)),
        ({"Imp.count": 0}, ubber([knows(damage=1)])),
        ({"Ash.move.damage": "2d6"}, ubber([knows(damage="2d6")], [{}, {}])),
        ({"Ash.abilities.Move.uses": 1}, ubber([knows(damage=1, uses=1)], [{}, {}])),
        ({"scene.light": "dim"}, ubber([knows(damage=1)], [{}, {}], scene={"light": "dim"})),
        ({"rules.derived.hp.base": 5}, ubber([knows(damage=1)], [{}, {}], derived={"hp": {"base": 5}})),
    ],
)
def test_anything_in_an_encounter_can_be_varied_by_name(values, by_hand):
    changed, expected = (
        varied(read_encounter(ubber([knows(damage=1)], [{}, {}])), values),
        read_encounter(by_hand),
    )
    assert (changed.heroes, changed.enemies, changed.scene) == (
        expected.heroes,
        expected.enemies,
        expected.scene,
    )


def test_a_partys_wounds_stay_when_its_heroes_are_varied(campaign):
    campaign.party.add(affray.load("guard-room").ruleset, seppia()["heroes"])
    campaign.party.edit("Ash", {"hp": 60})
    assert varied(campaign.encounters.prepare(source(seppia([]))), {"Ash.hp": 110}).party[0].hp == 70


@pytest.mark.parametrize(
    ("vary", "complaint"),
    [
        (["Gaurd.hp=1..2"], "did you mean Guard"),
        (["Guard.atack=1..2"], "did you mean attack"),
        (["Guard.hp"], "give the values"),
        (["Guard.hp=9..1"], "no values in it"),
        (["Guard.hp=0..2"], "with Guard.hp = 0: .* at least 1"),
        (["Guard.hp=1..2", "enemies.hp=3"], "varied twice"),
        (["Guard.hp=1..101", "Ash.hp=1..100"], "10,100 cells, past the limit of 10,000"),
        ([], "say what to vary"),
    ],
)
def test_a_sweep_that_makes_no_sense_is_refused_before_any_work(vary, complaint):
    with pytest.raises((BadInput, TooLarge), match=complaint):
        affray.sweep(read_encounter(seppia()), vary)


def test_a_sweep_that_is_stopped_keeps_its_finished_cells_for_the_same_sweep_only(monkeypatch):
    def counting(encounter, *more):
        if len(worked_out) == stop_at:
            raise KeyboardInterrupt
        worked_out.append(encounter.enemies[0].hp)
        return work_out(encounter, *more)

    def sweep(seed=0):
        encounter = read_encounter(seppia([{"hp": 9}]))
        return affray.sweep(encounter, ["Guard.hp=1..6"], fights=100, seed=seed, threads=1)

    whole, work_out, worked_out, stop_at = sweep(), executor.work_out, [], 4
    monkeypatch.setattr(executor, "work_out", counting)
    with pytest.raises(KeyboardInterrupt):
        sweep()
    stop_at = None
    sweep(seed=1)
    assert sweep() == whole
    assert worked_out == [1, 2, 3, 4, *range(1, 7), 5, 6]


def test_a_cluster_gives_the_one_machine_result_even_if_a_worker_is_killed_midway():
    def kill_one(progress):
        if progress.stage == "Sweeping" and progress.done >= 4 and not killed:
            killed.append(progress.done)
            cluster.workers[0].process.process._process.kill()

    encounter, vary, killed = affray.load("bandit-camp"), ["Bandit.attack=10..39"], []
    here = affray.sweep(encounter, vary, fights=100_000, seed=3)
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, processes=True, **options) as cluster, Client(cluster) as client:
        client.wait_for_workers(2)
        there = affray.sweep(
            encounter, vary, fights=100_000, seed=3, scheduler=cluster.scheduler_address, on_progress=kill_one
        )
    assert 4 <= killed[0] < 30
    assert there == here


def test_the_command_gives_a_table_json_csv_and_charts_in_which_a_name_stays_text():
    name = "=<b>&"
    sweep = [
        "sweep",
        written(seppia([{"hp": 20}], [{"name": name, "hp": 20}])),
        "--vary",
        f"{name}.hp=19..20",
    ]
    cells = affray_json(*sweep)
    assert [cell["values"] for cell in cells] == [{f"{name}.hp": 19}, {f"{name}.hp": 20}]
    assert f"{cells[0]['outcomes']['victory']:.1%}" in command(*sweep, "--chart", "line.svg")
    assert f"{name}.hp" in ElementTree.parse("line.svg").getroot().itertext()
    header, row, _ = csv.reader(io.StringIO(command(*sweep, "--csv")))
    assert (header[:2], float(row[1])) == ([f"'{name}.hp", "victory"], cells[0]["outcomes"]["victory"])
    command(*sweep, "--vary", "Ash.attack=1..5", "--chart", "heat.png")
    assert Path("heat.png").read_bytes().startswith(b"\x89PNG")
    assert "already there" in command(*sweep, "--chart", "heat.png", status=2)


def test_a_worker_with_another_version_of_the_rules_is_refused_and_one_with_a_copy_is_not():
    def sweep(**options):
        return affray.sweep(encounter, ["Bandit.hp=3,4"], **options)

    own_rules()
    encounter = read_encounter(duel())
    options = {"processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster:
        for change in [("Dice(2, 6)", "Dice(2, 8)"), ("Field(7,", "Field(8,")]:
            own_rules(change)
            with pytest.raises(BadRules, match="a worker of the cluster has another version of Mine"):
                sweep(scheduler=cluster.scheduler_address)
        own_rules(path="copy.py")
        assert sweep(scheduler=cluster.scheduler_address) == sweep()
        encounter = read_encounter(seppia([{"hp": 9}], [{"name": "Bandit"}, {"hp": 9}]))
        encounter = encounter.played_by({"heroes": "careless"})
        assert sweep(scheduler=cluster.scheduler_address) == sweep()


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(path.read_bytes().replace(b'"victory": 0.', b'"victory": 0.0')),
        lambda path: path.write_bytes(b'7\n[0, {}]\n{"a": 1, "b": 2}\n\xff\x00'),
        lambda path: path.unlink() or path.mkdir(),
        lambda path: shutil.rmtree(path.parent) or path.parent.touch(),
    ],
    ids=["a changed figure", "other contents", "a folder", "no folder"],
)
def test_a_checkpoint_that_is_damaged_or_cannot_be_written_changes_no_result(damage, monkeypatch, tmp_path):
    def sweep():
        return affray.sweep(read_encounter(seppia([{"hp": 9}])), ["Guard.hp=8..11"], threads=1)

    def stopping(encounter, *more):
        if encounter.enemies[0].hp == 10:
            raise KeyboardInterrupt
        return work_out(encounter, *more)

    whole, work_out = sweep(), executor.work_out
    with monkeypatch.context() as patch:
        patch.setattr(executor, "work_out", stopping)
        with pytest.raises(KeyboardInterrupt):
            sweep()
    [checkpoint] = tmp_path.glob("cache/affray/sweeps/*")
    damage(checkpoint)
    assert sweep() == whole


def test_in_a_grid_each_simulated_cell_has_its_margin():
    encounter = read_encounter(seppia([{"hp": 30}], [{"hp": 30}]))
    summary = sweep_summary(affray.sweep(encounter, ["Guard.count=1,6", "Guard.attack=7,8"], fights=500))
    assert [["±" in cell for cell in row[1:]] for row in summary.rows[1:]] == [[False] * 2, [True] * 2]
    assert "but for 2 of the 4 that are exact" in summary.notes[-1]


def test_a_key_that_makes_no_difference_is_said_to_change_nothing():
    encounter, vary = read_encounter(seppia([{"hp": 9}], [{"hp": 20}])), ["Ash.level=1..3", "Ash.attack=5,12"]
    for summary in (
        sweep_summary(affray.sweep(encounter, vary)),
        tuning_summary(affray.tune(encounter, 0.5, vary)),
    ):
        assert [note.split()[0] for note in summary.notes if "changes nothing" in note] == ["Ash.level"]


@pytest.mark.parametrize("level", ["careless", "best"])
def test_a_level_of_play_holds_in_every_cell_however_it_is_given(level):
    tactics, encounter = {"heroes": level}, read_encounter(seppia([{"hp": 12}], [{"hp": 9}, {"hp": 20}]))
    expected = affray.odds(encounter, tactics=tactics).outcomes
    assert expected != affray.odds(encounter).outcomes
    [asked] = affray.sweep(encounter, ["Guard.hp=9"], tactics=tactics)
    [kept] = affray.sweep(encounter.played_by(tactics), ["Guard.hp=9"])
    assert asked.outcomes == kept.outcomes == expected
    assert f"The level of play is {level} for the heroes." in sweep_summary([kept]).notes
    assert affray.ruling_weight(encounter.played_by(tactics))[0].second.levels["heroes"] == level
