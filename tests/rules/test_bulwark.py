from functools import cache

import icepool
import pytest

import affray
from affray.encounters.reading import read_encounter
from affray.errors import BadInput
from affray.referee.hand.fighters import damage, remove
from affray.referee.view import for_players, view_of
from support import Scripted, ubber

BACK, WISPS = {"row": "back"}, {"summons": [{"name": "Wisp", "count": 2}]}


def bulwark(heroes=({},), enemies=({},), **house_rules):
    return ubber(heroes, enemies, **house_rules) | {"ruleset": "bulwark"}


@pytest.mark.parametrize(("dice", "wounds"), [("3 3", 0), ("4 3", 1), ("5 1", 1), ("6 1 2", 2), ("5 6 1", 0)])
def test_a_strike_wounds_by_its_margin_and_either_die_can_explode(dice, wounds):
    assert Scripted(bulwark()).do("strike", dice)["Ogre"].wounds == wounds


def test_each_wound_takes_from_a_fighters_rolls():
    assert Scripted(bulwark()).put("Ogre", hp=1).do("strike", "2 3").outcome == "victory"


def test_a_trait_is_a_number_or_a_die():
    assert [read_encounter(bulwark([{"might": die}])).heroes[0].might for die in (8, "d8", "1D8")] == [8] * 3
    with pytest.raises(BadInput, match="might"):
        read_encounter(bulwark([{"might": "2d8"}]))


def test_the_back_row_is_out_of_reach_and_has_cover_for_as_long_as_the_front_stands():
    fight = Scripted(bulwark([{"aim": 6}], [{"hp": 1}, BACK]))
    assert fight.options == ["shoot Ogre", "shoot Imp", "strike Ogre", "wait"]
    assert fight.do("shoot Imp", "5 3")["Imp"].wounds == 0
    assert (fight.do("wait").options, fight.tactic) == (["shift", "wait"], "shift")
    assert fight.do("wait").do("strike Ogre", "5 1").options == ["strike Ash", "wait"]


@pytest.mark.parametrize(
    ("target", "dice", "wounds", "nerve", "own_wounds"),
    [
        ({"reaction": "block"}, "6 1 1", 1, 0, 0),
        ({"reaction": "take it"}, "2 1", 1, 1, 0),
        ({"reaction": "counter"}, "2 1 5 3", 1, 0, 1),
        ({"reaction": "counter", "hp": 1}, "2 1", 0, 0, 0),
        ({"reaction": "block", "hp": 1}, "6 1 1", 1, 1, 0),
    ],
)
def test_tactics_react_as_the_sheet_says_unless_the_blow_would_defeat(
    target, dice, wounds, nerve, own_wounds
):
    fight = Scripted(bulwark([{"nerve": 1}], [{"nerve": 1} | target])).auto(dice)
    assert (fight["Ogre"].wounds, fight["Ogre"].nerve, fight["Ash"].wounds) == (wounds, nerve, own_wounds)


def test_a_shot_cannot_be_countered_and_a_rally_regains_what_a_block_spent():
    fight = Scripted(bulwark([{"aim": 8}], [{"nerve": 1, "reaction": "counter"}])).auto("2 1")
    assert (fight["Ogre"].wounds, fight["Ogre"].nerve) == (0, 0)
    assert fight.do("rally", "4")["Ogre"].nerve == 1


@pytest.mark.parametrize("edit", [damage(who="Ogre", amount=3), remove(who="Ogre")], ids=["falls", "removed"])
def test_summons_come_one_at_a_time_and_vanish_with_their_summoner(edit):
    fight = Scripted(bulwark(enemies=[WISPS])).do("wait")
    assert fight.do("summon", "3")["Ogre"].reserves_left == 2
    assert fight.do("wait").do("summon", "4")["Ogre"].reserves_left == 1
    assert fight.run(edit).outcome == "victory"


def test_renown_is_for_real_enemies_that_came_and_for_real_heroes():
    fight = Scripted(bulwark([WISPS], [{"hp": 1, "speed": 1} | WISPS])).do("summon", "4")
    fight.do("summon", "4")
    while fight.turn != "Ash":
        fight.do("wait")
    fight.do("strike Ogre", "5 1")
    assert [hero.sheet.renown for hero in fight.game.fight.heroes] == [1, 0, 0]


def test_cards_show_wounds_in_place_of_hp_and_players_see_neither_of_an_enemy():
    view = view_of(Scripted(bulwark()).do("strike", "4 3").game, "Test")
    assert [one.health_text for one in view.fighters] == ["0 of 3 wounds", "1 of 3 wounds"]
    assert [one.wounds for one in for_players(view).fighters] == ["0 of 3 wounds", None]


def test_check_finds_one_who_can_do_nothing_from_the_back():
    findings = affray.check(read_encounter(bulwark([{}, BACK])))
    assert "Bryn starts in the back row" in {each.kind: each.message for each in findings}["out of reach"]


def duel_by_value_iteration(heroes_best):
    """From the rule book and icepool. Both have a d6 for all, 2 HP and 1 nerve. Ash usually takes a blow."""

    @cache
    def chances(bonus):
        margin = icepool.d6.explode(depth=10) + bonus - icepool.d6.explode(depth=10)
        return [
            float(margin.map(lambda by: (by >= 1) + (by >= 5)).probability(wounds)) for wounds in range(3)
        ]

    def value(hp, nerve, turn):
        return float(hp[0] > 0) if min(hp) <= 0 else values[hp, nerve, turn]

    def less(pair, who, amount):
        return tuple(each - amount * (place == who) for place, each in enumerate(pair))

    def strike(hp, nerve, attacker):
        target, total = 1 - attacker, 0
        for wounds, chance in enumerate(chances(hp[attacker] - hp[target])):
            hurt, spent = less(hp, target, wounds), less(nerve, target, 1)
            answers = [value(hurt, nerve, target)]
            if wounds and nerve[target]:
                answers.append(value(less(hp, target, wounds - 1), spent, target))
                if hurt[target] > 0:
                    back = enumerate(chances(hurt[target] - hurt[attacker]))
                    answers.append(
                        sum(odds * value(less(hurt, attacker, n), spent, target) for n, odds in back)
                    )
            blocks = wounds <= hp[1] if target else wounds == hp[0]
            usual = answers[blocks and len(answers) > 1]
            total += chance * (max(answers) if heroes_best and target == 0 else usual)
        return total

    def turn_of(hp, nerve, turn):
        options = [strike(hp, nerve, turn)]
        if heroes_best and turn == 0:
            rallies = 0 if nerve[0] else (3 if hp[0] == 2 else 2) / 6
            options.append(rallies * value(hp, (1, nerve[1]), 1) + (1 - rallies) * value(hp, nerve, 1))
        return max(options)

    pairs = [(a, b) for a in (0, 1) for b in (0, 1)]
    values = {((a + 1, b + 1), nerve, turn): 0.0 for a, b in pairs for nerve in pairs for turn in (0, 1)}
    for _ in range(300):
        values = {state: turn_of(*state) for state in values}
    return values[(2, 2), (1, 1), 0]


def test_a_duel_has_the_exact_odds_that_value_iteration_gives_at_standard_and_at_best_play():
    duel = read_encounter(bulwark([{"hp": 2, "nerve": 1, "reaction": "take it"}], [{"hp": 2, "nerve": 1}]))
    standard, best = (affray.odds(duel, "exact", tactics={"heroes": level}) for level in ("standard", "best"))
    assert standard.outcomes["victory"] == pytest.approx(duel_by_value_iteration(False), abs=1e-8)
    assert best.outcomes["victory"] == pytest.approx(duel_by_value_iteration(True), abs=1e-8)
    assert best.outcomes["victory"] > standard.outcomes["victory"] + 1e-4
