import pytest

import affray
from affray.encounters.reading import read_encounter
from affray.errors import BadInput, BadRules
from affray.rulesets.seppia.state import Act, Action
from support import Scripted, seppia, ubber

FOES = [{"hp": 30}, {"hp": 20, "count": 2}]
FLEE_AT = 0


@pytest.mark.parametrize("system", [seppia, ubber])
@pytest.mark.parametrize(
    ("prefers", "target"), [("weakest", 1), ("Strongest", 0), ("thug 2", 2), ("Thug", 1)]
)
def test_a_sheet_can_say_whom_it_prefers(system, prefers, target):
    fight = Scripted(system([{"prefers": prefers}], [FOES[0], FOES[1] | {"name": "Thug"}]))
    assert fight.tactic.endswith(fight.game.fight.enemies[target].name)


def test_with_its_favourite_gone_it_goes_for_the_weakest():
    fight = Scripted(ubber([{"prefers": "Ogre"}], FOES)).put("Ogre", hidden=True)
    assert fight.tactic == "Attack Imp 1"


def test_a_random_target_is_a_roll_of_the_gms_among_those_that_fit():
    fight = Scripted(ubber([{"prefers": "random"}], FOES)).put("Imp 1", hidden=True).auto("2 5")
    assert (fight.rolls[0], fight["Imp 2"].hp) == ("the GM's 1d2 for a target", 15)


def test_random_targets_are_solved_as_they_are_simulated():
    encounter = read_encounter(ubber([{"hp": 6}, {"hp": 9}], [{"prefers": "random", "str": 2}]))
    exact, sampled = (affray.odds(encounter, method) for method in ("exact", "simulate"))
    assert exact.outcomes["victory"] == pytest.approx(sampled.outcomes["victory"], abs=1.5 * sampled.margin)


def test_a_name_that_no_foe_has_is_a_mistake():
    with pytest.raises(BadInput, match="'Guard': prefers: there is no foe 'Ahs': did you mean Ash"):
        read_encounter(seppia(enemies=[{"prefers": "Ahs"}]))


def timid(fight, actor):
    return Action(Act.FLEE) if actor.hp < FLEE_AT else Action(Act.ATTACK, fight.enemies[0])


@pytest.mark.filterwarnings("error")
def test_own_tactics_are_compiled_for_one_side_in_odds_and_the_lab_and_follow_their_variables(monkeypatch):
    def duel(**hero):
        return read_encounter(seppia([{"hp": 20} | hero], [{"hp": 40}]))

    for flee_at in (10, 15):
        monkeypatch.setitem(globals(), "FLEE_AT", flee_at)
        expected = affray.odds(duel(flee_below=flee_at)).outcomes
        assert affray.odds(duel(), tactics={"heroes": timid}).outcomes == expected
    assert affray.sweep(duel(), {"Guard.hp": [40]}, tactics={"heroes": timid})[0].outcomes == expected
    assert affray.compare(duel(), duel().played_by({"heroes": timid})).second.outcomes == expected


def test_own_tactics_that_choose_what_is_not_legal_are_refused():
    with pytest.raises(BadRules, match=r"timid, from line \d+, chose what Guard may not do"):
        affray.odds(read_encounter(seppia()), tactics={"enemies": timid})
