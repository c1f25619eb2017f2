import pytest
from designs import duel, own_rules

import affray
from affray.encounters.reading import read_encounter
from affray.plugins.catalogue import samples
from support import affray_json, knows, seppia, ubber, written

TRIP = knows(damage="1d6", knockdown=True)


def kinds(tables):
    return [finding.kind for finding in affray.check(read_encounter(tables))]


@pytest.mark.parametrize(
    ("kind", "encounter", "tripping", "near"),
    [
        ("stalemate", lambda armor: ubber([{"armor": armor}], [{"armor": 6}], minimum_damage=0), 6, 5),
        ("foregone", lambda hp: ubber(enemies=[{"hp": hp}]), 8, 11),
        ("foregone", lambda hp: ubber(enemies=[{"hp": hp}]), 40, 33),
        ("slog", lambda hp: ubber([{"hp": hp}], [{"hp": hp}]), 115, 105),
        ("locked_out", lambda on: ubber([knows(damage=2, inflicts="stun", lands_on=on)]), 3, 5),
        (
            "locked_out",
            lambda turns: ubber([knows(damage=2, inflicts="charm", turns=turns, lands_on=5)]),
            9,
            1,
        ),
        (
            "unused_ability",
            lambda more: ubber(
                [{"abilities": [{"name": "A", "damage": 4} | more, {"name": "B", "damage": 3}]}]
            ),
            {},
            {"uses": 2},
        ),
        ("inescapable_hold", lambda grapple: ubber(enemies=[TRIP | {"grapple": grapple}]), 13, 12),
        ("inescapable_hold", lambda ability: ubber(enemies=[ability | {"grapple": 13}]), TRIP, {}),
        ("unkeepable_hold", lambda agi: ubber([{"agi": agi}], [TRIP]), 3, 2),
        ("unseeable_sneak", lambda sneak: ubber([{"sneaking": True, "sneak": sneak}]), 7, 6),
        ("damage_floored", lambda armor: ubber([{"armor": armor}]), 5, 4),
        ("damage_floored", lambda armor: seppia([{"armor": armor, "hp": 9}], [{"hp": 20}]), 4, 3),
        ("speed_one_short", lambda speed: seppia([{"speed": speed, "hp": 9}], [{"hp": 20}]), 13, 14),
    ],
)
def test_each_check_has_an_encounter_that_trips_it_and_a_near_one_that_does_not(
    kind, encounter, tripping, near
):
    assert kind in kinds(encounter(tripping))
    assert kind not in kinds(encounter(near))


@pytest.mark.parametrize("sample", samples())
def test_a_sample_has_no_fault_but_for_what_best_play_finds(sample):
    found = {finding.kind for finding in affray.check(affray.load(sample), method="simulate", fights=10_000)}
    assert found <= {"tactics_decide", "one_move_wins", "worthless_move", "doomed_hero"}
    assert ("doomed_hero" in found) == (sample == "sunken-temple")


def test_a_finding_has_figures_and_a_fix():
    findings = affray_json("check", written(ubber(enemies=[TRIP | {"grapple": 15}])))["findings"]
    message = (
        "Ash cannot get out of Ogre's hold, needing up to 15 on 2d6. Lower its grapple from 15 to 12 or less."
    )
    assert {"kind": "inescapable_hold", "message": message} in findings


def test_a_move_that_is_each_turns_second_action_counts_as_used():
    kick = 'yield Move("kick", "", Action(Act.KICK), Aim.FOE, is_from_sheet=True)\n    yield Move("wait"'
    own_rules(
        ("    sheet: Sheet\n", "    sheet: Sheet\n    again: bool = False\n"),
        ("    WAIT = auto()\n", "    WAIT = auto()\n    KICK = auto()\n"),
        ('yield Move("wait"', kick),
        (
            "action: Action) -> None:\n",
            "action: Action) -> None:\n    actor.again = action.kind is Act.ATTACK\n",
        ),
        ("return Action(Act.ATTACK,", "return Action(Act.KICK if actor.again else Act.ATTACK,"),
        (
            "RULESET =",
            "def acts_again(fight: Fight, actor: Fighter) -> bool:\n    return actor.again\n\n\nRULESET =",
        ),
        ("    act=act,\n", "    act=act,\n    acts_again=acts_again,\n"),
    )
    assert "unused_ability" not in kinds(duel())
