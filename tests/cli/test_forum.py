import sys
from pathlib import Path

import pytest
from scenarios import SCENARIOS, two_fights

from support import affray, affray_json, seppia, source


class CommandLine:
    def restart(self):
        """Each command is one."""

    def act(self, fight, words):
        affray("do", words, "--fight", fight)

    def undo(self, fight):
        affray("undo", "--fight", fight)

    def order(self, fight, hero, words):
        affray("order", hero, *words.split(), "--fight", fight)

    def hurt_enemies(self, fight, amount):
        affray("gm", "damage", "enemies", *amount.replace("+", " + ").split(), "--fight", fight)

    def let_enemies_play_themselves(self, fight):
        affray("gm", "tactics", "enemies", "--fight", fight)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_through_the_command_line(campaign, scenario):
    two_fights(campaign)
    scenario(CommandLine())


def test_a_forum_round_takes_a_command_for_each_hero_one_for_the_enemies_and_one_to_post(campaign):
    rats = {"name": "Giant Rat", "count": 2}
    campaign.start(source(seppia([{"name": "Zoë"}, {}], [rats], attack_table={"miss": "00-99"})))
    affray("order", "Bryn", "attack", "rat 2")
    assert "Bryn attacks Giant Rat 2" in affray("do", "attack", "rat 1")
    assert "Round 2: Zoë to act" in affray("do", "auto", "enemies")
    affray("export", "--new", "-o", "post.md")
    post = Path("post.md").read_text(encoding="utf-8")
    assert ("Zoë can:" in post, "### Round 2" in post) == (True, False)

    affray("gm", "damage", "Giant Rat 1", "Giant Rat 2", "2d1")
    affray("gm", "move", "rat 2", "before", "Bryn")
    affray("gm", "pin", "Bryn", "on", "fire", "--rounds", "2")
    assert "already there" in affray("export", "--new", "-o", "post.md", status=2)
    assert [(one["name"], one["hp"], len(one["pins"])) for one in affray_json("show")["fighters"]] == [
        ("Zoë", 100, 0),
        ("Giant Rat 2", 98, 0),
        ("Bryn", 100, 1),
        ("Giant Rat 1", 98, 0),
    ]
    assert "### Round 2" in affray("export", "--new")


@pytest.mark.skipif(sys.platform == "win32", reason="it has no TZ")
def test_fights_are_listed_in_local_time(campaign, monkeypatch):
    campaign.start(source(seppia()))
    campaign.store.rows("UPDATE entries SET time = '2027-01-02T20:30:00Z'")
    monkeypatch.setenv("TZ", "NZDT-13")
    assert "2027-01-03 09:30" in affray("fights")


def test_odds_are_given_from_where_an_open_fight_stands_and_for_each_action(campaign):
    campaign.start("bridge-duel")
    fresh = affray_json("odds", "--fight", 1)
    assert fresh["outcomes"]["victory"] == pytest.approx(0.699, abs=0.001)
    assert [(one["action"], one["best"]) for one in fresh["actions"]] == [
        ("attack Toll Keeper", True),
        ("flee", False),
        ("wait", False),
    ]
    assert fresh["actions"][0]["outcomes"] == pytest.approx(fresh["outcomes"])
    affray("gm", "set", "Toll", "hp=1")
    victory = next(line for line in affray("odds", "--fight", 1).splitlines() if line.startswith("victory"))
    assert float(victory.split()[1].strip(">%")) > 95
