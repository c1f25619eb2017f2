import icepool
import pytest

import affray
from affray.dice import Dice
from affray.encounters.reading import read_encounter
from affray.engine.runner import OddsRunner, each_branch
from affray.errors import BadInput, TooLarge
from affray.kit import Phase
from affray.kit.turns import play_step
from affray.referee.hand import fighters as hand
from affray.rulesets.d20 import Act, Action
from support import Scripted

d = icepool.d


def d20(hero=(), *enemies, **house_rules):
    foes = [
        {"name": name, "hp": 200} | own
        for name, own in zip(("Orc", "Rat", "Bat"), enemies or [{}], strict=False)
    ]
    return {
        "ruleset": "d20",
        "house_rules": house_rules,
        "heroes": [{"name": "Ash", "hp": 200} | dict(hero)],
        "enemies": foes,
    }


def begun(tables):
    return Scripted(tables, " ".join(["20", "3", "2", "1"][: 1 + len(tables["enemies"])]))


def damage_of(tables, kind):
    def step(runner):
        fight = read_encounter(tables).new_fight(runner)
        fight.phase = Phase.CHOOSING
        play_step(fight, lambda fight: Action(kind, fight.enemies[0]))
        return 200 - fight.enemies[0].hp

    chances = {}
    for chance, damage in each_branch(step):
        chances[damage] = chances.get(damage, 0) + chance
    return chances


def assert_matches(chances, oracle):
    assert chances == pytest.approx(
        {total: float(oracle.probability(total)) for total in oracle.outcomes()}, abs=1e-14
    )


@pytest.mark.parametrize("armor_class", [0, 15, 40])
@pytest.mark.parametrize(
    ("edge", "die"), [("none", d(20)), ("advantage", d(20).highest(2)), ("disadvantage", d(20).lowest(2))]
)
def test_attack_odds_match_icepool(edge, die, armor_class):
    def damage(roll):
        return 4 @ d(6) + 3 if roll == 20 else 2 @ d(6) + 3 if roll > 1 and roll + 4 >= armor_class else 0

    attacker, oracle = {"to_hit": 4, "damage": "2d6+3", "edge": edge}, die.map(damage)
    assert_matches(damage_of(d20(attacker, {"armor_class": armor_class}), Act.ATTACK), oracle)
    one_blow = d20(
        attacker | {"hp": 1, "initiative": 99},
        {"armor_class": armor_class, "hp": 11, "blasts": 1, "blast_damage": 9},
    )
    compiled = affray.odds(read_encounter(one_blow), "exact").outcomes["victory"]
    assert compiled == pytest.approx(float(oracle.probability(">=", 11)), abs=1e-14)


@pytest.mark.parametrize("save", [-20, 2, 20])
def test_save_odds_match_icepool(save):
    oracle = icepool.map(lambda roll, damage: damage // 2 if roll + save >= 13 else damage, d(20), 3 @ d(6))
    assert_matches(damage_of(d20({"blasts": 1}, {"save": save}), Act.BLAST), oracle)


def test_initiative_is_rolled_once():
    fight = Scripted(d20({"initiative": 2}), "7 10")
    assert [fight.turn] + [fight.do("wait").turn for _ in range(3)] == ["Orc", "Ash", "Orc", "Ash"]


def test_each_of_several_attacks_has_its_own_target_and_nothing_else_comes_between():
    fight = begun(d20({"attacks": 2, "blasts": 1}, {}, {})).do("attack Orc", "10 4")
    assert (fight.turn, fight.options) == ("Ash", ["attack Orc", "attack Rat", "wait"])
    assert (fight.do("attack Rat", "20 1+2").turn, fight["Orc"].hp, fight["Rat"].hp) == ("Orc", 196, 197)


BITE = {"name": "Bite", "to_hit": 5, "damage": "1d10", "per_turn": 1}
CLAW = {"name": "Claw", "per_turn": 2}


def test_each_named_attack_has_its_own_figures_or_the_sheets_and_its_own_limit_in_a_turn():
    fight = begun(d20({"to_hit": 1, "damage": "1d4", "named_attacks": [BITE, CLAW]}))
    assert (fight.options, fight.tactic) == (["Bite Orc", "Claw Orc", "wait"], "Bite Orc")
    assert fight.do("claw", "9 4").rolls == ["Ash's 1d20 for attack", "Ash's 1d4 for damage"]
    assert fight.do("bite", "5 10").told.startswith("Ash attacks Orc with Bite: 5 (needs 5), hit.")
    assert (fight.options, fight.tactic) == (["Claw Orc", "wait"], "Claw Orc")
    assert (fight.do("claw", "8").turn, fight["Orc"].hp) == ("Orc", 186)
    assert fight.do("wait").options == ["Bite Orc", "Claw Orc", "wait"]


def test_a_turn_ends_at_its_attacks_or_once_no_named_attack_is_left():
    assert begun(d20({"attacks": 1, "named_attacks": [BITE, CLAW]})).do("claw", "1").turn == "Orc"
    assert begun(d20({"attacks": 5, "named_attacks": [BITE]})).do("bite", "1").turn == "Orc"
    fight = begun(d20({"attacks": 2, "named_attacks": [{"name": "Sword"}, {"name": "Bow"}]}))
    assert fight.do("bow", "1").options == ["Sword Orc", "Bow Orc", "wait"]


def test_named_attacks_that_are_all_alike_have_the_odds_of_plain_ones():
    def victory(**attacks):
        return affray.odds(read_encounter(d20({"hp": 9} | attacks, {"hp": 20})), "exact").outcomes["victory"]

    assert victory(named_attacks=[CLAW, CLAW | {"name": "Tail"}]) == pytest.approx(victory(attacks=4))


@pytest.mark.parametrize("name", ["Wait", "claw"])
def test_a_named_attack_cannot_share_its_name(name):
    with pytest.raises(BadInput, match=f"two of its actions are named {name.lower()}"):
        read_encounter(d20({"named_attacks": [CLAW, {"name": name}]}))


def test_the_gm_can_change_named_attacks_in_the_middle_of_a_turn():
    fight = begun(d20({"named_attacks": [BITE, CLAW]})).do("bite", "1")
    assert fight.run(hand.set_stats(who="Ash", stats={"named_attacks": [BITE]})).tactic == "Bite Orc"


def test_temporary_hp_go_first_and_are_never_healed():
    fight = begun(d20({"blasts": 1}, {"temporary_hp": 7, "regeneration": 1})).do("attack", "10 4")
    assert (fight["Orc"].temporary_hp, fight["Orc"].hp) == (3, 200)
    fight.do("wait").do("blast", "3+3+3 1")
    assert (fight["Orc"].temporary_hp, fight["Orc"].hp) == (0, 195)


def test_the_gm_can_give_any_temporary_hp_which_take_its_damage_too_but_do_not_stop_a_defeat():
    fight = begun(d20({}, {}, {})).run(hand.set_stats(who="Orc", stats={"temporary_hp": 9}))
    assert fight.run(hand.damage(who="Orc", amount=5))["Orc"].temporary_hp == 4
    assert (fight["Orc"].hp, fight["Orc"].sheet.temporary_hp) == (200, 0)
    assert fight.run(hand.set_stats(who="Orc", stats={"hp": 0}))["Orc"].has_left


def test_one_who_arrives_later_rolls_initiative_then_and_the_solver_keeps_the_rolls_until_it_has():
    tables = d20({"hp": 4, "initiative": 9}, {"hp": 5}, {"hp": 3, "arrives_in_round": 2})
    assert Scripted(tables, "5 4").do("wait").do("wait", "15").turn == "Rat"
    encounter = read_encounter(tables)
    exact, sampled = affray.odds(encounter, "exact"), affray.odds(encounter, "simulate", fights=400_000)
    assert exact.outcomes["victory"] == pytest.approx(sampled.outcomes["victory"], abs=2 * sampled.margin)


def test_a_blast_reaches_so_many_once_and_dazes_those_who_fail_for_so_long():
    fight = begun(d20({"blasts": 1, "blast_targets": 2, "blast_dazes": 1}, {}, {}, {})).do(
        "blast Bat", "3+3+3 13 12"
    )
    assert [(fight[name].hp, fight[name].dazed) for name in ("Orc", "Rat", "Bat")] == [
        (191, 1),
        (200, 0),
        (196, 0),
    ]
    assert (fight.do("attack", "20+9").rolls, fight["Orc"].dazed) == (["Orc's 2d20kl1 for attack"], 0)
    assert "blast Orc" not in fight.do("wait").do("wait").options


def test_advantage_and_disadvantage_cancel():
    assert begun(d20({"edge": "disadvantage"})).put("Orc", dazed=1).do("attack", "1").rolls == [
        "Ash's 1d20 for attack"
    ]


def test_healing_is_limited_and_like_regeneration_stops_at_the_maximum():
    fight = begun(d20({"heals": 1}, {"regeneration": 5})).put("Ash", hp=60).put("Orc", hp=197)
    assert fight.tactic == "heal Ash"
    assert (fight.do("heal", "8")["Ash"].hp, fight["Orc"].hp) == (71, 200)
    assert fight.do("wait").tactic == "attack Orc"


def regenerating(amount, hp=40):
    sheet = {"hp": hp, "regeneration": amount, "damage": "1d8", "armor_class": 11}
    return read_encounter(d20(sheet | {"to_hit": 1}, sheet))


def test_a_duel_with_regeneration_on_both_sides_solves_exactly_and_agrees_with_simulation():
    exact, sampled = (affray.odds(regenerating(2), method) for method in ("exact", "simulate"))
    assert exact.states > 5_000
    assert exact.outcomes["victory"] == pytest.approx(sampled.outcomes["victory"], abs=1.5 * sampled.margin)
    assert exact.mean_rounds == pytest.approx(sampled.mean_rounds, abs=1.5 * sampled.mean_rounds_margin)


def test_one_that_practically_never_ends_is_reported_as_that():
    with pytest.raises(TooLarge, match="practically never ends"):
        affray.odds(regenerating(8, hp=60), "exact")
    result = affray.odds(regenerating(8, hp=60), fights=50)
    assert (result.method, result.outcomes["stalemate"], result.cut_off) == ("simulate", 1, 50)


def test_so_is_one_that_is_small_enough_to_solve():
    result = affray.odds(regenerating(15, hp=18), "exact")
    assert "stalemate" in [finding.kind for finding in affray.check(regenerating(15, hp=18))]
    assert result.mean_rounds > 1e6


@pytest.mark.parametrize(("number", "needed"), [(0, 6), (5, 1), (5, 7), (12, 10), (3, 11)])
def test_a_pool_of_dice_counts_successes_as_icepool_does(number, needed):
    oracle = number @ d(10).map(lambda face: int(face >= needed))
    assert_matches(
        {
            hits: chance
            for chance, hits in each_branch(lambda runner: runner.successes(Dice(number, 10), needed))
        },
        oracle,
    )
    runner = OddsRunner(position=1)
    assert sum(runner.successes(Dice(number, 10), needed) for _ in range(2_000)) / 2_000 == pytest.approx(
        oracle.mean(), abs=0.1
    )
