import re
import subprocess
from pathlib import Path

import pytest

import affray
from affray.cli.rough import RoughFigure
from affray.encounters.reading import read_encounter
from affray.engine import odds, rough
from affray.engine.compiler.program import program_for
from affray.engine.effort import Effort
from affray.engine.job import COMPILING, Job, Progress
from affray.engine.runner import OddsRunner
from affray.engine.simulator import Simulation, Worker
from affray.errors import SlowRules
from affray.play.campaign import CampaignInPlay
from affray.play.forecast import RunningForecast, forecast_fight
from support import AFFRAY, written

RULES = Path(__file__).with_name("rules") / "turmoil.py"
TABLES = {
    "ruleset": "turmoil",
    "heroes": [{"name": "Hero", "count": 4, "hp": 8}],
    "enemies": [{"name": "Foe", "count": 3, "hp": 11}],
}


@pytest.fixture
def encounter(monkeypatch):
    monkeypatch.setattr(rough, "MOST_FIGHTS", 200)
    monkeypatch.setattr(rough, "SECONDS", 60)
    affray.use_rules(RULES)
    return read_encounter(TABLES)


def test_the_simulators_shortcuts_change_no_fight_whatever_the_rules_assign(encounter):
    simulation = Simulation(encounter.new_fight(OddsRunner()), Job(), 7, threads=2, round_limit=30)
    simulation.play_up_to(200)
    assert simulation.workers[0].packed
    assert program_for(encounter.ruleset).is_simulator_compared
    assert simulation.odds() == rough.rough_odds(encounter.new_fight(OddsRunner()), seed=7, round_limit=30)


def test_new_rules_get_a_rough_figure_before_they_are_tried_or_compiled():
    command = [AFFRAY, "--rules", RULES, "odds", written(TABLES), "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8") as run:
        first = run.stderr.readline()
        run.kill()
        assert re.fullmatch(r"Rough figure: victory \d+% ± \d+%, from \d+ quick fights\.\n", first)
        assert run.stdout.read() == ""


def test_the_rough_figure_is_shown_once_and_only_if_there_is_compiling_to_wait_for(encounter, capsys):
    heard = []
    hear = RoughFigure.of_encounter(encounter, Effort()).when_compiling(heard.append)
    hear(Progress("Simulating fights"))
    assert capsys.readouterr().err == ""
    hear(Progress(COMPILING))
    hear(Progress(COMPILING))
    assert (capsys.readouterr().err.count("from 200 quick fights"), len(heard)) == (1, 3)


def test_a_programs_own_tactics_are_tried_again_only_when_they_change(monkeypatch):
    tried, patience = [], 1

    def waiting(fight, actor):
        return patience

    monkeypatch.setattr(odds, "try_out", tried.append)
    monkeypatch.setattr(odds, "work_out_untried", lambda *arguments: None)
    for patience in (1, 1, 2, 2):  # noqa: B007
        affray.odds(affray.load("bridge-duel"), tactics={"heroes": waiting})
    assert len(tried) == 2


def test_live_odds_begin_with_a_rough_figure_until_the_rules_are_compiled(encounter, campaign, monkeypatch):
    monkeypatch.setattr(program_for(encounter.ruleset), "is_simulator_compared", False)
    fight = CampaignInPlay(campaign).fight(campaign.start(written(TABLES), seed=1).id)
    [first] = next(forecast_fight(Job(), *RunningForecast().follow(fight)))
    assert (first.option, first.odds.fights) == (None, 200)


@pytest.mark.parametrize("is_adventure", [False, True])
def test_a_simulator_that_differs_from_plain_python_is_not_used(encounter, monkeypatch, is_adventure):
    def with_other_dice(worker):
        compile_it(worker)
        worker.seed += 1

    if is_adventure:
        steps = [{"enemies": TABLES["enemies"]}] * 2
        encounter = read_encounter({"ruleset": "turmoil", "heroes": TABLES["heroes"], "steps": steps})
    program, compile_it = program_for(encounter.ruleset), Worker.compile
    right = affray.odds(encounter, "simulate", fights=50, round_limit=30)
    monkeypatch.setattr(Worker, "compile", with_other_dice)
    monkeypatch.setattr(program, "is_simulator_compared", False)
    monkeypatch.setattr(program, "_is_plain", False)
    with pytest.warns(SlowRules, match="not those that Python plays"):
        assert affray.odds(encounter, "simulate", fights=50, round_limit=30) == right
