import pytest

from affray.rulesets.ubber.state import Footing
from support import Scripted, knows, ubber


def holding(holder, held, fight):
    return fight.put(holder, holding=fight[held]).put(held, holder=fight[holder])


@pytest.mark.parametrize(("escape", "tactic"), [(2, "break"), (3, "escape")])
def test_the_held_break_unless_they_escape_better(escape, tactic):
    assert (
        holding("Ogre", "Ash", Scripted(ubber([{"grapple_break": 2, "grapple_escape": escape}]))).tactic
        == tactic
    )


@pytest.mark.parametrize(
    ("opening", "strips", "armor", "tactic"),
    [(False, True, 1, "wait"), (True, True, 1, "strip"), (True, True, 0, "drain"), (True, False, 1, "drain")],
)
def test_a_holder_waits_for_an_opening_then_strips_or_drains(opening, strips, armor, tactic):
    fight = holding("Ash", "Ogre", Scripted(ubber([{"strips": strips}], [{"armor": armor}])))
    assert fight.put("Ash", has_opening=opening).tactic == tactic


@pytest.mark.parametrize(("grapples", "tactic"), [(True, "grapple Ogre"), (False, "wake Bryn")])
def test_grappling_the_first_listed_comes_before_waking_and_waking_before_abilities(grapples, tactic):
    fight = Scripted(ubber([{"grapples": grapples}, {}, {}], [{}, {"hp": 1}]))
    for name in ("Bryn", "Cato", "Ogre", "Imp"):
        fight.put(name, asleep=True)
    assert fight.tactic == tactic


def test_a_sleeper_that_is_held_is_not_woken():
    fight = holding("Ogre", "Bryn", Scripted(ubber([{}, {}]))).put("Bryn", asleep=True)
    assert fight.tactic == "Attack Ogre"


def test_the_first_ability_with_a_use_left_goes_at_the_fewest_hp_and_the_first_listed():
    fight = Scripted(ubber([knows(damage=1, uses=1)], [{}, {}]))
    assert fight.tactic == "Move Ogre"
    assert fight.put("Imp", hp=19).put("Ash", uses_spent=[1, 0]).tactic == "Attack Imp"


@pytest.mark.parametrize(
    ("ailment", "state"),
    [
        ("stun", {"stunned": True}),
        ("sleep", {"asleep": True}),
        ("poison", {"poison_turns": 1}),
        ("petrify", {"petrified": True}),
    ],
)
def test_an_ailment_goes_to_a_foe_that_lacks_it(ailment, state):
    fight = Scripted(ubber([knows(inflicts=ailment)], [{}, {}]))
    assert fight.put("Ogre", **state).tactic == "Move Imp"
    assert fight.put("Imp", **state).tactic == "Attack Ogre"


def test_a_charm_from_anyone_counts():
    fight = Scripted(ubber([knows(inflicts="charm"), {}]))
    assert fight.put("Ogre", charmer=fight["Bryn"], charm_turns=1).tactic == "Attack Ogre"


@pytest.mark.parametrize(
    ("state", "tactic"),
    [
        ({"hp": 10}, "Move"),
        ({"hp": 11}, "Attack"),
        ({"hp": 9, "asleep": True}, "Attack"),
        ({"hp": 9, "footing": Footing.RISING}, "Attack"),
    ],
)
def test_a_bare_knockdown_goes_to_a_vulnerable_foe_on_its_feet(state, tactic):
    assert Scripted(ubber([knows(knockdown=True)])).put("Ogre", **state).tactic == f"{tactic} Ogre"


def test_with_no_target_it_searches_if_a_foe_is_hidden_and_otherwise_waits():
    fight = Scripted(ubber())
    assert fight.put("Ash", charmer=fight["Ogre"], charm_turns=2).tactic == "wait"
    assert fight.put("Ogre", hidden=True).tactic == "search"
