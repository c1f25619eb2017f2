import pytest

import affray
from affray import kit
from affray.engine.runner import OddsRunner


@pytest.mark.parametrize("annotation", [dict, list, set | None, list[tuple]])
def test_a_field_that_does_not_say_what_it_holds_is_refused(annotation):
    fighter = type("Fighter", (kit.Fighter,), {"__annotations__": {"used": annotation}, "used": None})
    with pytest.raises(TypeError, match="the field used should say what it holds"):
        kit.Ruleset(fighter=fighter, actions=[kit.wait])


def test_healing_takes_nothing_from_a_fighter_who_is_above_its_maximum():
    fight = affray.load("troll-bridge").new_fight(OddsRunner())
    hero = fight.heroes[0]
    hero.hp = above = hero.sheet.hp + 3
    fight.heal(hero, 1)
    assert hero.hp == above
