import pytest

from affray.rulesets.ubber.state import Footing
from support import Scripted, knows, ubber


def sure(ailment, **ability):
    return knows(inflicts=ailment, lands_on=1, uses=9, **ability)


def test_a_stun_costs_one_turn_and_does_not_add_up():
    fight = Scripted(ubber([sure("stun"), sure("stun")])).do("move").do("move")
    assert (fight.turn, fight.game.round) == ("Ash", 2)
    assert fight.do("wait").do("wait").turn == "Ogre"


def test_a_knockdown_costs_a_turn_and_lasts_until_the_turn_after():
    fight = Scripted(ubber([knows(knockdown=True)], [{"hp": 9}])).do("move", "1")
    assert (fight.turn, fight["Ogre"].is_down) == ("Ash", True)
    assert (fight.do("wait").turn, fight["Ogre"].is_down) == ("Ogre", False)


def test_a_new_knockdown_costs_another_turn_only_once_the_first_is_lost():
    trip = knows(knockdown=True, uses=9)
    twice_at_once = Scripted(ubber([trip, trip], [{"hp": 9}])).do("move", "1").do("move", "1")
    assert twice_at_once.do("wait").do("wait").turn == "Ogre"
    a_round_apart = Scripted(ubber([trip], [{"hp": 9}])).do("move", "1").do("move", "1")
    assert (a_round_apart.turn, a_round_apart.game.round) == ("Ash", 3)


def test_one_lost_turn_pays_for_a_stun_and_a_knockdown():
    fight = Scripted(ubber([sure("stun", knockdown=True)], [{"hp": 9}])).do("move", "6")
    assert "Ogre is stunned and down, and loses the turn." in fight.told
    assert fight.do("wait").turn == "Ogre"


def test_sleep_has_no_time_limit():
    fight = Scripted(ubber([sure("sleep")])).do("move")
    assert [fight.do("wait").turn for _ in range(9)] == ["Ash"] * 9


@pytest.mark.parametrize(("damage", "wakes"), [(0, False), (1, True)])
def test_damage_of_one_or_more_ends_sleep(damage, wakes):
    fight = Scripted(ubber([sure("sleep"), knows(damage=damage)], minimum_damage=0)).do("move").do("move")
    assert fight.turn == ("Ogre" if wakes else "Ash")


def test_an_ability_that_hurts_and_inflicts_sleep_leaves_its_target_asleep():
    assert Scripted(ubber([sure("sleep", damage=2), {}])).do("move")["Ogre"].asleep


def test_an_ally_can_wake_a_sleeper_who_stays_down_only_for_a_real_knockdown():
    fight = Scripted(ubber([{}, {}]))
    fight.refuses("wake Bryn", "Bryn is not asleep")
    assert fight.put("Bryn", asleep=True).do("wake Bryn").turn == "Bryn"
    fight = Scripted(ubber([{}, {}])).put("Bryn", asleep=True, footing=Footing.DOWN)
    assert fight.do("wake Bryn").turn == "Ogre"


def test_poison_hurts_as_each_turn_begins_whatever_the_armor_and_guard():
    fight = Scripted(ubber([sure("poison", turns=2, poison=3)], [{"armor": 9, "class": "knight"}]), "6")
    assert fight.do("move")["Ogre"].hp == 17
    assert [fight.do("wait", "6").do("wait")["Ogre"].hp for _ in range(2)] == [14, 14]


def test_a_new_poison_replaces_the_old():
    fight = Scripted(ubber([sure("poison", turns=5, poison=9), sure("poison", turns=1, poison=1)]))
    assert (fight.do("move").do("move")["Ogre"].hp, fight["Ogre"].poison_turns) == (19, 0)


def test_poison_wakes_a_sleeper_in_time_to_act():
    assert Scripted(ubber([sure("poison"), sure("sleep")])).do("move").do("move").turn == "Ogre"


def test_a_lost_turn_still_takes_poison_damage_and_counts_it_down():
    fight = Scripted(ubber([sure("poison"), sure("stun")])).do("move").do("move")
    assert (fight.turn, fight["Ogre"].hp, fight["Ogre"].poison_turns) == ("Ash", 18, 2)


def test_a_fighter_that_poison_defeats_skips_the_rest_of_its_turn():
    fight = Scripted(ubber([sure("poison")], [{"hp": 2}, {}])).put("Ogre", petrified=True).do("move Ogre")
    assert (fight.turn, fight["Ogre"].speed_lost) == ("Imp", 0)


@pytest.mark.parametrize(("ailment", "field"), [("poison", "poison_turns"), ("charm", "charm_turns")])
@pytest.mark.parametrize(("kind", "turns"), [("physical", 3), ("magic", 5)])
def test_spell_potency_lengthens_a_magic_poison_or_charm(ailment, field, kind, turns):
    fight = Scripted(ubber([sure(ailment, kind=kind) | {"int": 6}, {}])).do("move")
    assert getattr(fight["Ogre"], field) == turns


def test_the_charmed_spare_their_charmer_but_fight_the_rest_until_it_runs_out():
    fight = Scripted(ubber([sure("charm", turns=1), {}])).do("move").do("wait")
    fight.refuses("attack Ash", "Ogre is charmed by Ash")
    assert fight.do("attack Bryn", "1")["Ogre"].charmer is None


def test_a_charm_counts_down_on_a_lost_turn_too():
    fight = Scripted(ubber([sure("charm"), sure("stun")])).do("move").do("move")
    assert fight["Ogre"].charm_turns == 2


def test_a_new_charm_replaces_the_old():
    fight = Scripted(ubber([sure("charm", turns=9), sure("charm", turns=2)])).do("move").do("move")
    assert (fight["Ogre"].charmer.name, fight["Ogre"].charm_turns) == ("Bryn", 2)


def test_a_charm_ends_when_its_caster_leaves():
    fight = Scripted(ubber([sure("charm") | {"hp": 1}, {}], [{}, {}])).do("move Ogre").do("wait").do("wait")
    assert fight.do("attack Ash", "3 1")["Ogre"].charmer is None


@pytest.mark.parametrize(("speed", "step", "rounds"), [(6, 3, 2), (7, 3, 3), (7, 7, 1)])
def test_petrify_takes_speed_each_turn_does_not_add_up_and_is_stone_at_zero(speed, step, rounds):
    fight = Scripted(ubber([sure("petrify")], [{"speed": speed}], petrify_step=step)).do("move")
    while not fight.outcome:
        fight.do("wait").do("move")
    assert (fight.outcome, fight.game.round, fight["Ogre"].hp) == ("victory", rounds, 20)
    assert "Ogre is stone." in fight.told


def test_lost_speed_changes_the_order_from_the_next_round():
    fight = Scripted(ubber(enemies=[{"speed": 12}, {"speed": 11}])).put("Imp", petrified=True)
    assert [fight.do("wait").turn for _ in range(5)] == ["Imp", "Ash", "Ogre", "Ash", "Imp"]


def test_when_all_are_asleep_it_is_a_stalemate():
    fight = Scripted(ubber([sure("sleep")])).put("Ash", asleep=True)
    assert fight.do("move").outcome == "stalemate"
