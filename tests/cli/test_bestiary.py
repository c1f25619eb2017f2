from pathlib import Path

import pytest

from affray import Campaign
from affray.campaign.monsters import Monster
from affray.plugins.catalogue import ruleset_named
from support import affray, affray_json, knows

UBBER = ruleset_named("ubber")


@pytest.mark.parametrize("file", ["monsters.csv", "monsters.json"])
def test_an_exported_bestiary_is_imported_the_same_and_holds_no_formula(campaign, file):
    monsters = [
        Monster(
            {"name": "=1+1", "str": 3, "immune": ["stun", "sleep"], "sneaking": True}, ("-x", "a b"), "@home"
        ),
        Monster(
            {"name": 'Zoë, "the" Hag', "grapples": False} | knows(damage="1d6+1", cures=[]), (), "One.\nTwo."
        ),
    ]
    campaign.bestiary.add(UBBER, monsters)
    affray("bestiary", "export", file)
    affray("bestiary", "import", file, "--ruleset", "ubber", "--campaign", "other.db")
    with Campaign("other.db") as other:
        assert other.bestiary.own(UBBER) == monsters
    assert "\n=" not in Path(file).read_text(encoding="utf-8")


def test_monsters_are_added_changed_rated_and_removed_from_the_command_line(campaign):
    assert "--ruleset" in affray("bestiary", "add", "Rat", "hp=3", status=2)
    Path("party.csv").write_text("Name,STR\nAsh,4\n")
    affray("party", "import", "party.csv", "--ruleset", "ubber")
    affray("bestiary", "add", "Rat", "hp=3", "armour=1", "--tag", "cave")
    affray("bestiary", "edit", "ogre", "--reset", "hp", "--tag", "cave")
    assert "--force" in affray("bestiary", "add", "Rat", "hp=4", status=2)
    ogre, rat = affray_json("bestiary", "search", "cave", "--threat")
    assert ("hp" in ogre["sheet"], rat["sheet"]["armor"]) == (False, 1)
    assert ogre["threat"]["count"] < rat["threat"]["count"]
    affray("bestiary", "remove", "rat", "ogre")
    assert campaign.bestiary.own(UBBER) == []


def test_the_first_hero_is_of_the_system_that_has_monsters(campaign):
    campaign.bestiary.add(UBBER, [Monster({"name": "Rat"})])
    affray("party", "add", "Ash", "str=3")
    assert [hero.ruleset for hero in campaign.party.heroes()] == ["ubber"]
