from dataclasses import replace

import pytest

import affray
from affray.engine.job import Job
from affray.lab.threat import deadliest_first, threats_of
from affray.plugins.catalogue import ruleset_named
from support import seppia

SEPPIA, GUARD = ruleset_named("seppia"), seppia()["enemies"][0]


@pytest.fixture
def party(campaign):
    campaign.party.add(SEPPIA, seppia()["heroes"])
    return campaign.encounters.party_alone(SEPPIA)


@pytest.mark.parametrize("hp", [8, 30, 70, 200])
def test_the_threat_is_the_number_whose_odds_are_nearest_to_even(party, hp):
    def victory(count):
        enemies = (SEPPIA.sheet(**GUARD | {"hp": hp, "count": count}),)
        return affray.odds(replace(party, enemies=enemies), "simulate", fights=20_000, seed=1).outcomes[
            "victory"
        ]

    [threat] = threats_of([GUARD | {"hp": hp}], party, Job())
    near = range(max(1, threat.number - 1), threat.number + 2)
    assert threat.number == min(near, key=lambda count: abs(victory(count) - 0.5))
    assert threat.victory == pytest.approx(victory(threat.number), abs=threat.margin + 0.01)


def test_the_ends_of_the_scale_say_so_and_still_sort(party):
    fleeing, deadly, deadlier = ({"flee_below": 999}, {"hp": 9999, "attack": 30}, {"hp": 9999, "attack": 300})
    found = list(threats_of([GUARD | each for each in ({"hp": 0}, fleeing, deadly, deadlier)], party, Job()))
    assert list(map(str, found[1:3])) == ["over 100 (100% victory)", "1 is too many (0% victory)"]
    assert sorted(found, key=deadliest_first) == found[::-1]


def test_where_no_number_is_nearly_even_both_are_given(campaign):
    campaign.party.set_house_rules(SEPPIA, {"attack_table": {"critical": "00-99"}})
    campaign.party.add(SEPPIA, seppia([{"hp": 40}])["heroes"])
    [threat] = threats_of([GUARD | {"hp": 1}], campaign.encounters.party_alone(SEPPIA), Job())
    assert str(threat) == "2 or 3 (100% or 0% victory)"
