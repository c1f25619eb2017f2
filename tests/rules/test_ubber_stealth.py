import pytest

from affray.rulesets.ubber.state import Footing
from support import Scripted, ubber

SNEAK = {"sneak": 9}
WATCHER = {"perception": 5}


def needs(roll, **encounter):
    """Whether `roll` is the least with which the watcher spots the sneak."""
    tables = ubber([SNEAK], [WATCHER], **encounter)
    hidden = [Scripted(tables).do("hide", str(face))["Ash"].hidden for face in range(1, 7)]
    return hidden == [face < roll for face in range(1, 7)]


@pytest.mark.parametrize(
    ("light", "roll"),
    [("broad_daylight", 2), ("clear_day", 3), ("regular", 4), ("dim", 5), ("dark", 6), ("pitch_black", 7)],
)
def test_light(light, roll):
    assert needs(roll, scene={"light": light})


@pytest.mark.parametrize(("cover", "roll"), [("none", -1), ("light", 2), ("medium", 4), ("full", 5)])
def test_cover(cover, roll):
    assert needs(roll, scene={"light": "broad_daylight", "cover": cover})


def test_no_cover_is_minus_three_and_pitch_black_plus_three():
    assert needs(4, scene={"light": "pitch_black", "cover": "none"})
    assert needs(2, scene={"light": "dim", "cover": "none"})


def test_house_rules_change_the_modifiers_and_ties():
    assert needs(3, light_mods={"regular": 1}, cover_mods={"light": -2})
    assert needs(5, ties="target")


def test_foes_test_in_listed_order_until_one_spots():
    tables = ubber(enemies=[{}, {"speed": 9}])
    assert not Scripted(tables).do("hide", "3")["Ash"].hidden
    assert not Scripted(tables).do("hide", "2 3")["Ash"].hidden
    fight = Scripted(tables).do("hide", "2 2")
    assert (fight["Ash"].hidden, fight.rolls) == (
        True,
        ["Ogre's 1d6 for perception", "Imp's 1d6 for perception"],
    )


@pytest.mark.parametrize(
    ("state", "dice"), [({"asleep": True}, ""), ({"stunned": True}, ""), ({"footing": Footing.DOWN}, "1")]
)
def test_the_sleeping_and_the_stunned_do_not_watch(state, dice):
    assert Scripted(ubber()).put("Ogre", **state).do("hide", dice)["Ash"].hidden


def test_those_who_sneak_are_tested_before_round_1_and_its_guards():
    fight = Scripted(ubber([{"sneaking": True, "class": "knight"}], [{"sneaking": True}]), "2 3 6")
    assert (fight["Ash"].hidden, fight["Ogre"].hidden, fight["Ash"].guard_up) == (True, False, True)


def test_the_hidden_cannot_be_targeted_until_a_search_with_a_new_die_for_each_finds_them():
    fight = Scripted(ubber(enemies=[{"sneaking": True}] * 2), "1 1")
    fight.refuses("attack Ogre", "Ogre is hidden")
    fight.do("search", "2 3")
    assert (fight["Ogre"].hidden, fight["Imp"].hidden) == (True, False)


@pytest.mark.parametrize(
    ("action", "dice", "hidden"),
    [("attack", "1", False), ("grapple", "", False), ("wait", "", True), ("search", "", True)],
)
def test_using_an_ability_or_grappling_ends_hiding(action, dice, hidden):
    fight = Scripted(ubber()).put("Ash", hidden=True).put("Ogre", asleep=True)
    assert fight.do(action, dice)["Ash"].hidden is hidden
