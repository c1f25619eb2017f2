"""Any dice, on a sheet and in rules: solved, simulated, refereed and typed."""

from collections import Counter

import pytest
from designs import duel, own_rules
from dice_oracle import NOTATIONS, assert_same_chances, by_icepool, chances_of
from icepool import d

import affray
from affray import limits
from affray.dice import D6, D10, FATE, LOWEST, Dice, Table
from affray.dice.stream import seeded
from affray.encounters.reading import read_encounter
from affray.engine.runner import OddsRunner, each_branch
from affray.errors import BadInput, BadRules
from affray.kit import Outcome
from affray.referee import hand, steps
from affray.referee.log import Roll
from affray.referee.runner import DiceSource, Referee
from affray.referee.snapshot import copy_of
from support import Scripted, d20, knows, source, ubber

DEPTH = limits.EXPLOSIONS_IN_A_FIGHT
ORACLE = by_icepool(DEPTH)
ATTACK = steps.act(move="attack")
SMALL = Dice(1, 3, explodes=True)

ASKED_OF_POOLS = {
    "successes": lambda runner, dice: runner.successes(dice, 3),
    "faces": lambda runner, dice: tuple(runner.faces(dice)),
    "faces in order": lambda runner, dice: tuple(runner.faces_in_order(dice)),
    "margin": lambda runner, dice: runner.margin(dice, SMALL.plus(2)),
    "grade of margin": lambda runner, dice: runner.grade_of_margin(SMALL, dice, (-2, 0, 1)),
}
POOLS = [Dice(3, 6, 1), Dice(0, 6), Dice(-1, 6), FATE, SMALL.times(2), Dice.parse("1d4ro1").times(3)]


def branches(ask):
    """The chance of each answer. No two branches may give the same one."""
    found = [(answer, chance) for chance, answer in each_branch(ask)]
    assert len(dict(found)) == len(found)
    return dict(found)


def referee(seed):
    return Referee(steps.new_game(read_encounter(d20())), DiceSource(seeded(seed)))


@pytest.mark.parametrize("text", NOTATIONS)
def test_the_solver_has_one_branch_for_each_total_or_each_grade(text):
    dice, die = Dice.parse(text), ORACLE[text]
    assert_same_chances(branches(lambda runner: runner.total(dice)), die)
    marks = (die.max_outcome(), -1000, int(die.mean()), int(die.mean()) + 1, die.max_outcome() + 1)
    grades = die.map(lambda total: sum(total >= mark for mark in marks))
    assert_same_chances(branches(lambda runner: runner.grade(dice, marks)), grades)


def test_3d6_has_56_results_in_order():
    found = branches(lambda runner: tuple(runner.faces_in_order(Dice(3, 6))))
    sorted_rolls = d(6).pool(3).expand()
    assert len(found) == 56
    assert found == pytest.approx(
        {faces[::-1]: float(sorted_rolls.probability(faces)) for faces in sorted_rolls}
    )


def test_an_opposed_roll_has_one_branch_for_each_margin_or_each_grade():
    dice, theirs = Dice(1, 8, 1, explodes=True), Dice.parse("max(1d8!,1d6!)-2")
    margin = d(8).explode(depth=DEPTH) + 1 - (ORACLE["max(1d8!,1d6!)"] - 2)
    assert_same_chances(branches(lambda runner: runner.margin(dice, theirs)), margin)
    assert_same_chances(
        branches(lambda runner: runner.grade_of_margin(dice, theirs, (0, 1))), margin.sign() + 1
    )


def test_rules_build_pools_that_explode_and_keep():
    assert_same_chances(
        branches(lambda runner: runner.total(Dice(8, 4, keep=4, explodes=True))), ORACLE["8d4kh4!"]
    )
    ten_again = Dice(3, 10, explodes=True)
    assert_same_chances(branches(lambda runner: runner.successes(ten_again, 8)), ORACLE["3d10!>=8"])
    with pytest.raises(BadRules, match=r"4d6k3 .* is no pool"):
        OddsRunner().successes(Dice.parse("4d6k3"), 4)


@pytest.mark.parametrize("dice", POOLS, ids=str)
@pytest.mark.parametrize("asked", ASKED_OF_POOLS)
def test_the_three_runners_agree_on_pools_and_opposed_rolls(asked, dice):
    ask, by_hand, sampler = ASKED_OF_POOLS[asked], referee(1), OddsRunner(seeded(1).position)
    answers = [ask(by_hand, dice) for _ in range(600)]
    assert answers == [ask(sampler, dice) for _ in answers]
    chances, seen = branches(lambda runner: ask(runner, dice)), Counter(answers)
    assert seen.keys() <= chances.keys()
    assert sum(chances.values()) == pytest.approx(1)
    assert all(abs(seen[answer] / 600 - chance) < 0.06 for answer, chance in chances.items())
    assert [Roll.from_json(roll.as_json()) for roll in by_hand.rolls[:9]] == by_hand.rolls[:9]


@pytest.mark.parametrize(
    ("ask", "keep", "shown"),
    [
        (lambda runner: runner.total(Dice(2, 6, 1)), 0, "3+5"),
        (lambda runner: runner.total(Dice(2, 6, 1, keep=LOWEST)), -1, "3 and 5"),
        (lambda runner: runner.successes(Dice(2, 6, 1), 4), 2, "3 5"),
    ],
)
def test_a_roll_of_like_dice_is_read_and_written_as_format_1_has_it(ask, keep, shown):
    dice = {"number": 2, "sides": 6, "bonus": 1, "lowest_face": 1, "keep": keep}
    saved = {"who": None, "why": "", "dice": dice, "faces": [3, 5], "typed": True}
    by_hand = referee(1)
    by_hand.made.append(Roll.from_json(saved))
    ask(by_hand)
    assert [(roll.as_json(), str(roll)) for roll in by_hand.rolls] == [(saved, shown)]


def test_a_roll_table_may_be_on_d66():
    table = Table.of_ranges(Dice.parse("d66"), {Outcome.VICTORY: "11-26", Outcome.DEFEAT: "31-66"})
    assert branches(lambda runner: runner.band(table))[Outcome.VICTORY] == pytest.approx(1 / 3)
    by_hand, sampler = referee(1), OddsRunner(seeded(1).position)
    assert [by_hand.band(table) for _ in range(40)] == [sampler.band(table) for _ in range(40)]


def one_blow(damage, hp):
    """Ash strikes first, and loses unless that blow ends it."""
    ash = {"hp": 1, "initiative": 50, "to_hit": 50, "damage": damage}
    return read_encounter(d20([ash], [{"hp": hp, "to_hit": 50, "damage": 9, "attacks": 12}]))


@pytest.mark.parametrize(
    "text", ["1d8+2d6+3", "1d10!", "5d6 KH 3", "max(1d8!,1d6!)", "2d6ro<3", "4dF", "d66"]
)
def test_a_sheets_dice_have_exact_odds_and_a_critical_rolls_them_twice(text):
    die = ORACLE[text]
    hp, twice = int(die.mean()) + 2, 2 @ die - Dice.parse(text).bonus
    expected = 0.9 * chances_of(die >= hp)[1] + 0.05 * chances_of(twice >= hp)[1]
    assert affray.odds(one_blow(text, hp), "exact").outcomes["victory"] == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("text", NOTATIONS)
def test_with_one_seed_the_referee_and_the_compiled_simulator_play_the_same_fight(text):
    hp = 12 * max(2, int(ORACLE[text].mean()))
    encounter = read_encounter(d20([{"hp": 90, "damage": text}], [{"hp": hp, "damage": "1d4!+1d2"}]))
    *_, last = steps.play_out(steps.new_game(encounter), DiceSource(seeded(7)))
    odds = affray.odds(encounter, "simulate", fights=1, seed=7)
    assert odds.mean_rounds == last.game.round
    assert [each.mean_hp for each in odds.fighters] == [each.hp for each in last.game.fight.fighters]


ROLLING_ALL_WAYS = """    attacker.weapon = WILD if attacker.hp < 3 else attacker.sheet.damage
    best = fight.roll_in_order(Dice(3, 3), "a pool", attacker)[0]
    first = fight.roll_faces(Dice.parse("2d2ro1"), "coins", attacker)[0]
    edge = fight.roll_opposed_grade(attacker.weapon, Dice(1, 2 + best, explodes=True), (0, 1), "a lunge", attacker, target)
    hit = fight.roll_opposed(Dice(1, 2, edge), Dice(1, 2, first), "a shove", attacker, target) > 0
    hit = hit and fight.roll_successes(COIN.times(2), 2, "luck", attacker) > 0
"""


@pytest.mark.filterwarnings("error")
def test_a_designers_rules_compile_with_all_of_it_and_may_keep_dice_in_a_field():
    own_rules(
        ("    hit = fight.roll_at_least(Dice(2, 6), needed, Why.ATTACK, attacker)\n", ROLLING_ALL_WAYS),
        ("    sheet: Sheet\n", "    sheet: Sheet\n    weapon: Dice = D6\n"),
        ("class Sheet(", 'WILD, COIN = Dice.parse("max(1d8!,1d6!)"), Dice.parse("1d2ro1")\n\n\nclass Sheet('),
    )
    encounter = read_encounter(duel({"hp": 4, "damage": "1d4!"}, {"hp": 5, "damage": "1d2+1d3"}))
    exact, sampled = affray.odds(encounter, "exact"), affray.odds(encounter, "simulate", fights=40_000)
    assert sampled.outcomes["victory"] == pytest.approx(exact.outcomes["victory"], abs=0.01)
    *_, last = steps.play_out(steps.new_game(encounter), DiceSource(seeded(3)))
    assert affray.odds(encounter, "simulate", fights=1, seed=3).mean_rounds == last.game.round
    weapons = [fighter.weapon for fighter in last.game.fight.fighters]
    assert any(weapon.formula for weapon in weapons)
    assert [fighter.weapon for fighter in copy_of(last.game).fight.fighters] == weapons


def test_rules_that_take_dice_apart_work_with_like_dice_and_refuse_richer_ones():
    taken_apart = "Dice(2 * (dice := attacker.sheet.damage).number, dice.sides, dice.bonus)"
    own_rules(("fight.roll(attacker.sheet.damage,", f"fight.roll({taken_apart},"))
    fight = Scripted(duel({"damage": "1d4+1"})).do("attack", "6+6 3+4")
    assert fight["Bandit"].hp == 12 - 8
    for method in ("exact", "simulate"):
        with pytest.raises(BadRules, match=r"(?s)mine.py.*1d4!\+1 is more than like dice"):
            affray.odds(read_encounter(duel({"damage": "1d4!+1"})), method)


def test_notation_that_is_given_in_place_of_dice_is_a_mistake_at_its_line():
    own_rules(("fight.roll(attacker.sheet.damage,", 'fight.roll("2d6",'))
    with pytest.raises(BadRules, match=r"(?s)mine.py.*Dice.parse.* was given '2d6'"):
        affray.odds(read_encounter(duel()))


def test_in_an_opposed_roll_each_rolls_its_own_dice():
    by_hand = referee(1)
    ash, ogre = by_hand.game.fight.fighters
    by_hand.game.seen.append("Ogre")
    margin = by_hand.game.fight.roll_opposed(D6.plus(2), D10, "a shove", ash, ogre)
    assert [str(roll.request) for roll in by_hand.rolls] == [
        "Ash's 1d6 for a shove",
        "Ogre's 1d10 for a shove",
    ]
    assert margin == by_hand.rolls[0].faces[0] + 2 - by_hand.rolls[1].faces[0]


@pytest.mark.parametrize("typed", ["5+6+2", "5 6 2", "5+6 2"])
def test_real_dice_are_given_at_once_or_in_turn(campaign, typed):
    fight = campaign.start(source(ubber([knows(damage="1d8+1d6!+3")], [{"hp": 50}])))
    [line, *_] = fight.do(steps.act(move="Move"), typed.split())
    assert "Damage roll: [5] + [6!+2] + 3" in line.text
    assert fight.game.fight.enemies[0].hp == 50 - 16 - fight.game.fight.heroes[0].sheet.strength


def test_a_real_die_that_explodes_is_said_to_want_another_throw(campaign):
    fight = campaign.start(source(ubber([knows(damage="1d6!")])))
    with pytest.raises(BadInput, match="too few dice: another throw is wanted too, Ash's 1d6 for damage"):
        fight.do(steps.act(move="Move"), ["6"])


def test_a_real_die_stops_exploding_where_the_solver_does():
    fight = Scripted(ubber([knows(damage="1d6!")], [{"hp": 500}])).do("move", " 6" * (DEPTH + 1))
    assert fight["Ogre"].hp == 500 - 6 * (DEPTH + 1) - fight["Ash"].sheet.strength
    assert Dice.parse("1d6!").highest == 6 * (DEPTH + 1)


def test_a_roll_is_saved_between_throws_and_can_be_undone_or_left_to_the_generator(campaign):
    fight = campaign.start(source(ubber([knows(damage="max(1d8!,1d6!)")], [{"hp": 500}])), own_dice=True)
    fight.do(steps.act(move="Move"))
    assert str(campaign.fight().waits_for) == "Ash's max(1d8!,1d6!) for damage"
    campaign.fight().roll(["8 6"])
    with pytest.raises(BadInput, match="7 cannot be rolled on 1d6"):
        campaign.fight().roll(["1 7"])
    campaign.fight().roll(["1 6"])
    assert (
        str(campaign.fight().waits_for) == "Ash's 1d6 for damage, as max(1d8!,1d6!) goes on after 8, 6, 1, 6"
    )
    campaign.fight().roll()
    assert "max([8!+1], [6!+6!+" in campaign.fight().view().log[-1].text
    campaign.fight().undo()
    campaign.fight().do(steps.act(move="Move"))
    campaign.fight().roll(["8 2"])
    campaign.fight().undo()
    assert (campaign.fight().waits_for, campaign.fight().game.fight.enemies[0].hp) == (None, 500)


def test_the_gms_hand_takes_any_dice():
    fight = Scripted(ubber(enemies=[{"hp": 50}])).run(hand.damage(who="Ogre", amount="(1d6!+1)*2"), "6 2")
    assert fight["Ogre"].hp == 50 - 18
