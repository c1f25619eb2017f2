import pytest

from affray.rulesets.ubber.state import Footing
from support import Scripted, knows, ubber


def held(ash=None, ogre=None, others=(), **house_rules):
    """Ogre, whose grapple is 8, has just taken hold of Ash, who is to act. Any other hero acts after Ash."""
    holder = {"grapple": 8, "speed": 11} | (ogre or {})
    fight = Scripted(ubber([ash or {}, *others], [holder], **house_rules))
    return fight.put("Ash", footing=Footing.DOWN).do("grapple Ash")


def test_only_a_foe_that_is_down_or_asleep_and_not_held_can_be_grappled():
    fight = Scripted(ubber([{}, {}]))
    fight.refuses("grapple Ogre", "neither down nor asleep")
    fight.put("Ogre", stunned=True).refuses("grapple Ogre", "neither down nor asleep")
    fight.put("Ogre", asleep=True, hidden=True).refuses("grapple Ogre", "hidden")
    fight.put("Ogre", hidden=False).do("grapple Ogre").refuses("grapple Ogre", "already held")
    assert fight["Ogre"].asleep


def test_a_lone_enemy_can_follow_its_knockdown_with_a_grapple():
    fight = Scripted(ubber([{"hp": 9}], [knows(knockdown=True)])).do("wait").do("move", "6").do("grapple")
    assert (fight.turn, fight["Ash"].holder.name, fight["Ash"].is_down) == ("Ash", "Ogre", False)


def test_the_held_lose_no_turn_to_the_knockdown_and_can_only_try_to_get_free():
    fight = held()
    assert (fight.turn, fight.options) == ("Ash", ["break", "escape"])
    fight.refuses("wait", "can only try to get free")


@pytest.mark.parametrize("way", ["break", "escape"])
@pytest.mark.parametrize(
    ("ties", "roll", "free"),
    [("roller", 4, False), ("roller", 5, True), ("target", 5, False), ("target", 6, True)],
)
def test_getting_free_is_a_d6_and_the_stat_against_grapple(way, ties, roll, free):
    fight = held({f"grapple_{way}": 3}, ties=ties).do(way, str(roll))
    assert (fight["Ash"].is_held, fight["Ogre"].has_opening, fight.turn) == (
        not free,
        not free,
        "Ash" if free and way == "escape" else "Ogre",
    )


def test_a_failure_earns_a_second_die_never_a_third_and_a_new_hold_starts_at_one():
    fight = held().do("break", "1").do("wait").do("break", "3+4").do("wait").do("break", "4+4")
    assert fight.put("Ash", footing=Footing.DOWN).do("grapple").do("break", "1").rolls == [
        "Ash's 1d6 for breaking free"
    ]


def test_a_lost_turn_gives_an_opening_but_no_second_die():
    fight = (
        Scripted(ubber(enemies=[{"speed": 11}])).put("Ash", footing=Footing.DOWN, stunned=True).do("grapple")
    )
    assert (fight.turn, fight["Ogre"].has_opening) == ("Ogre", True)
    assert fight.do("wait").do("escape", "1").rolls == ["Ash's 1d6 for escaping"]


@pytest.mark.parametrize(("strength", "damage"), [(0, 1), (5, 5)])
def test_a_break_hurts_the_holder_whatever_its_armor(strength, damage):
    fight = held({"grapple_break": strength}, {"armor": 9, "grapple": 6}, minimum_damage=0).do("break", "6")
    assert fight["Ogre"].hp == 20 - damage


@pytest.mark.parametrize(
    ("bonus", "turns"), [(20, ["Ash", "Ogre", "Ogre", "Ash"]), (0, ["Ogre", "Ash", "Ogre", "Ash"])]
)
def test_an_escape_gives_speed_for_the_next_rounds_order_only(bonus, turns):
    fight = held({"grapple_escape": 7}, escape_speed=bonus).do("escape", "1")
    assert [fight.turn] + [fight.do("wait").turn for _ in range(3)] == turns


def test_an_escapes_speed_is_no_help_against_petrify():
    fight = held({"grapple_escape": 7, "speed": 3}).put("Ash", petrified=True)
    assert fight.do("escape", "1").outcome == "defeat"


def test_held_by_its_charmer_a_fighter_can_only_escape():
    fight = held({"grapple_break": 5})
    fight.put("Ash", charmer=fight["Ogre"], charm_turns=3).refuses("break", "held by its charmer")
    assert fight.tactic == "escape"


def test_an_opening_pays_for_one_drain_or_strip_and_openings_do_not_add_up():
    fight = held({"armor": 3}, {"grapple": 20}).do("break", "1").do("wait").do("break", "1+1").do("strip")
    assert (fight["Ash"].armor, fight["Ogre"].has_opening) == (0, False)
    fight = held(others=[{}])
    fight.do("break", "1").do("wait").put("Ogre", has_opening=False).refuses("drain", "no opening")


def test_stripped_armor_stays_off_for_the_fight():
    fight = held({"armor": 3}).do("break", "1").do("strip").do("break", "6+6").do("attack", "5")
    assert fight["Ash"].hp == 15


@pytest.mark.parametrize(
    ("drain", "dice", "left"), [("2d6", "3+4", 3), ("1d4+1", "2", 7), ("1d4-3", "1", 10)]
)
def test_a_drain_takes_willpower(drain, dice, left):
    assert held(drain_damage=drain).do("break", "1").do("drain", dice)["Ash"].willpower == left


@pytest.mark.parametrize(("drain", "wakes"), [(0, False), (1, True)])
def test_a_drain_of_one_or_more_wakes_the_held(drain, wakes):
    fight = Scripted(ubber(enemies=[{"speed": 11}], drain_damage=drain)).put("Ash", asleep=True).do("grapple")
    assert fight.do("drain")["Ash"].asleep is not wakes


@pytest.mark.parametrize(("action", "dice"), [("attack Bryn", "1"), ("search", ""), ("hide", "6")])
def test_a_holder_that_does_anything_else_lets_go_first(action, dice):
    fight = held(others=[{}]).do("break", "1").do("wait").do(action, dice)
    assert (fight["Ash"].is_held, fight["Ogre"].has_opening) == (False, False)


def test_a_holder_cannot_grapple_another():
    held(others=[{}]).do("break", "1").do("wait").put("Bryn", asleep=True).refuses(
        "grapple Bryn", "already holding"
    )


@pytest.mark.parametrize(
    ("ability", "dice", "still_held"),
    [
        ({"inflicts": "stun"}, "4", False),
        ({"inflicts": "sleep"}, "4", False),
        ({"knockdown": True}, "1", False),
        ({"inflicts": "poison"}, "4", True),
        ({"damage": 3}, "", True),
    ],
)
def test_a_hold_ends_when_the_holder_is_stunned_knocked_down_or_put_to_sleep(ability, dice, still_held):
    fight = held(ogre={"hp": 9}, others=[knows(**ability), {}]).do("break", "1").do("move", dice)
    assert (fight["Ash"].is_held, fight["Ogre"].has_opening) == (still_held, still_held)


@pytest.mark.parametrize("fallen", ["Ash", "Ogre"])
def test_a_hold_ends_when_either_leaves(fallen):
    fight = Scripted(ubber([{}, {}], [{"speed": 11}, {}])).put("Ash", footing=Footing.DOWN).do("grapple Ash")
    fight.do("break", "1").put(fallen, hp=1)
    fight.do("attack Ogre", "1") if fallen == "Ogre" else fight.do("wait").do("attack Ash", "1")
    assert (fight["Ash"].holder, fight["Ogre"].holding, fight["Ogre"].has_opening) == (None, None, False)


def test_the_held_have_no_guard_and_are_never_vulnerable():
    tables = ubber(
        [{"class": "rogue", "hp": 9}], [{"speed": 12}, {"speed": 11} | knows(damage=2, knockdown=True)]
    )
    fight = Scripted(tables, "6").put("Ash", footing=Footing.DOWN).do("grapple").do("move")
    assert (fight["Ash"].hp, fight.rolls) == (7, [])


def test_one_heros_submission_ends_the_whole_combat():
    fight = held(others=[{}]).do("break", "1").do("wait")
    assert fight.do("drain", "5+5").outcome == "submission"


def test_a_house_rule_takes_only_that_hero_out_and_it_is_a_submission_only_if_it_was_the_last():
    assert held(submission="fighter").do("break", "1").do("drain", "5+5").outcome == "submission"
    fight = held(others=[{"hp": 1}], submission="fighter").do("break", "1").do("wait").do("drain", "6+6")
    assert (fight.outcome, fight.turn) == (None, "Bryn")
    assert fight.do("wait").do("attack", "1").outcome == "defeat"


def test_an_enemy_at_no_willpower_yields():
    fight = Scripted(ubber()).put("Ogre", asleep=True).do("grapple").do("drain", "5+5")
    assert (fight.outcome, "Ogre yields." in fight.told) == ("victory", True)
