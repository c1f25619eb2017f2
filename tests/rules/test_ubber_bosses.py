import pytest

from affray.encounters.reading import read_encounter
from affray.errors import BadInput
from support import Scripted, knows, ubber


def test_an_ability_reaches_so_many_targets_that_can_be_targeted_with_rolls_for_each_and_one_use():
    tables = ubber([knows(damage="1d6", targets=3, uses=2), {}], [{"count": 4}])
    fight = Scripted(tables).put("Ogre 1", hidden=True).do("move Ogre 3", "1 2 3")
    assert [enemy.hp for enemy in fight.game.fight.enemies] == [20, 18, 19, 17]
    assert fight["Ash"].uses_spent == [1, 0]


def test_healing_is_for_the_user_or_an_ally_and_stops_at_the_maximum():
    fight = Scripted(ubber([knows(heals="2d6", targets=2), {}, {}])).put("Ash", hp=5).put("Cato", hp=19)
    fight.refuses("move Ogre", "Ogre is a foe")
    assert [hero.hp for hero in fight.do("move Ash", "3+4 6+6").game.fight.heroes] == [12, 20, 20]


def test_a_cure_ends_the_ailments_that_it_names():
    fight = Scripted(ubber([knows(cures="petrify, stun"), {}, {}]))
    fight.put("Cato", petrified=True, speed_lost=6, stunned=True, asleep=True).do("move Cato")
    assert (fight["Cato"].speed, fight["Cato"].stunned, fight["Cato"].asleep) == (10, False, True)


def test_an_ability_cannot_both_help_and_harm():
    with pytest.raises(BadInput, match="cannot also harm"):
        read_encounter(ubber([knows(heals=1, damage=1)]))


def test_a_spent_use_recharges_on_its_number_and_only_then_is_rolled_for():
    fight = Scripted(ubber([knows(damage=1, recharge=5)])).do("move").do("wait", "4")
    fight.refuses("move", "no uses")
    assert fight.do("wait").do("wait", "5").do("wait").do("wait").tactic == "Move Ogre"


def test_nothing_is_rolled_for_what_a_fighter_is_immune_to():
    tables = ubber(
        [knows(damage=1, knockdown=True, inflicts="stun")], [{"hp": 5, "immune": ["stun", "knockdown"]}]
    )
    assert Scripted(tables).do("move").turn == "Ogre"


def test_tactics_pass_over_the_immune():
    assert Scripted(ubber([knows(inflicts="sleep")], [{"immune": "sleep"}, {}])).tactic == "Move Imp"


@pytest.mark.parametrize(
    ("state", "tactic"),
    [({"hp": 11}, "Attack Ogre"), ({"hp": 10}, "Move Bryn"), ({"poison_turns": 1}, "Move Bryn")],
)
def test_tactics_heal_at_half_hp_and_cure_when_there_is_something_to_cure(state, tactic):
    assert Scripted(ubber([knows(heals=5, cures="poison"), {}])).put("Bryn", **state).tactic == tactic
