import signal
import subprocess
import sys

import pytest

import affray as library
from support import AFFRAY, affray, affray_json, seppia, written


def test_odds_as_json_has_the_fields_of_the_librarys_result():
    options = {"method": "simulate", "fights": 2000, "seed": 1, "threads": 2}
    printed = affray_json("odds", "guard-room", *(f"--{key}={value}" for key, value in options.items()))
    result = library.odds(library.load("guard-room"), **options)
    assert printed == result.as_json()
    assert (printed["outcomes"]["victory"], printed["margin"]) == (result.outcomes["victory"], result.margin)


def test_odds_says_which_method_it_used_and_how_many_fights_were_cut_off(campaign_path):
    assert "Method: exact" in affray("odds", "bridge-duel")
    endless = written(seppia(attack_table={"miss": "00-99"}))
    printed = affray("odds", endless, "--method", "simulate", "--fights", 10, "--round-limit", 50)
    assert "Cut off at 50 rounds, and counted as stalemates: 10 fights." in printed
    assert not campaign_path.exists()


def test_bad_input_is_a_message_on_standard_error_and_status_2():
    complaint = affray("odds", written(seppia([{"atack": 1}])), status=2)
    assert complaint == "affray: fight.toml: hero 'Ash': unknown key 'atack': did you mean attack?\n"


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_long_work_shows_progress_and_ctrl_c_stops_it():
    command = [AFFRAY, "odds", "bandit-camp", "--method", "simulate", "--fights", "1000000000"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as running:
        assert any("Simulating" in line for line in running.stderr)
        running.send_signal(signal.SIGINT)
        assert (running.wait(timeout=20), running.stderr.read()) == (130, "Stopped.\n")


def test_a_free_roll_and_its_distribution():
    seeded = ["roll", "4d6k3+2", "--seed", "1"]
    assert affray(*seeded) == subprocess.check_output([AFFRAY, *seeded], encoding="utf-8")
    assert affray("roll", "2d1", "-", "3").endswith("[1, 1] − 3 = -1\n")
    assert "7  16.67%    58.33%" in affray("roll", "2d6", "--odds")
    assert "position 4" in affray("roll", "3d6z", status=2)


def test_the_stealth_test_alone_with_its_chance_and_the_campaigns_house_rules():
    test = ["roll", "stealth", "sneak=5", "--perception", "2", "light=dim", "--dice", "4"]
    assert affray(*test).splitlines()[1] == "The chance that the sneak stays unseen: 50.0%."
    affray("house-rules", "ubber", "ties=target")
    result = affray_json(*test)
    assert (result["chance"], result["succeeded"]) == (pytest.approx(4 / 6), True)


def test_rules_shows_rulings_and_house_rule_keys_with_their_defaults():
    assert "UbberRPG" in affray("rules")
    printed = affray("rules", "seppia")
    assert "**Ruling:**" in printed
    assert "| `fumble_damage` | what the attacker loses on a fumble | `15` |" in printed


def test_playing_imports_neither_numba_nor_numpy():
    script = (
        "import sys, affray.cli.main, affray.cli.fight_prompt; print({'numba', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_the_odds_of_one_huge_die_are_listed_in_groups():
    assert "Mean 500,000.50." in affray("roll", "1d1000000", "--odds")
