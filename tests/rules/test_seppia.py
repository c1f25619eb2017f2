import pytest

from affray.encounters.reading import read_encounter
from affray.errors import BadInput
from support import Scripted, seppia

MISS, KILL = "61", "00"
FRAIL = {"hp": 1}


@pytest.mark.parametrize(
    ("dice", "attacker_loses", "target_loses"),
    [
        ("00", 0, 33),
        ("01 61", 0, 11),
        ("30 61", 0, 11),
        ("31 61", 0, 5),
        ("60 61", 0, 5),
        ("61", 0, 0),
        ("98", 0, 0),
        ("99", 15, 0),
    ],
)
def test_the_attack_table_at_both_edges_of_each_band(dice, attacker_loses, target_loses):
    fight = Scripted(seppia()).do("attack", dice)
    assert (100 - fight["Ash"].hp, 100 - fight["Guard"].hp) == (attacker_loses, target_loses)


@pytest.mark.parametrize(
    ("roll", "after_a_full_blow", "after_a_half_blow"),
    [
        ("00", (11, 0), (5, 0)),
        ("01", (0, 0), (0, 0)),
        ("30", (0, 0), (0, 0)),
        ("31", (0, 5), (0, 2)),
        ("60", (0, 5), (0, 2)),
        ("61", (0, 11), (0, 5)),
        ("98", (0, 11), (0, 5)),
        ("99", (0, 22), (0, 10)),
    ],
)
def test_the_defence_table_at_both_edges_of_each_band(roll, after_a_full_blow, after_a_half_blow):
    for strike, losses in (("01", after_a_full_blow), ("31", after_a_half_blow)):
        fight = Scripted(seppia()).do("attack", f"{strike} {roll}")
        assert (100 - fight["Ash"].hp, 100 - fight["Guard"].hp) == losses
        assert fight.rolls == ["Ash's d00 for attack", "Guard's d00 for defence"]


def test_an_attack_is_explained_with_its_dice_and_arithmetic():
    fight = Scripted(seppia(enemies=[{"hp": 15, "count": 2}])).do("attack Guard 1", "42 77")
    assert fight.told == (
        "Ash attacks Guard 1: 42, half (16 − 5 = 11 → 5). Guard 1 defends: 77, full. 5 damage, 15 → 10 HP."
    )


def test_enemies_weapons_and_armor_count_as_heroes_do():
    fight = Scripted(seppia([{"armor": 2}], [{"weapon": 4, "armor": 3}]))
    fight.do("attack", "01 61").do("attack", "01 61")
    assert (fight["Guard"].hp, fight["Ash"].hp) == (100 - (16 - 8), 100 - (15 - 8))


@pytest.mark.parametrize(
    ("minimum", "dice", "damage"),
    [(1, "01 61", 1), (1, "31 31", 1), (1, "00", 3), (0, "00", 0), (0, "01 99", 0), (4, "31 31", 4)],
)
def test_base_damage_and_each_halving_keep_the_minimum(minimum, dice, damage):
    fight = Scripted(seppia(enemies=[{"defence": 50}], minimum_damage=minimum)).do("attack", dice)
    assert fight["Guard"].hp == 100 - damage


def test_a_fumble_ignores_armor_and_can_defeat_an_enemy():
    fight = Scripted(seppia(enemies=[{"hp": 15, "armor": 50}])).do("wait").do("attack", "99 00")
    assert (fight["Guard"].hp, fight.outcome) == (0, "victory")


def test_house_rules_change_criticals_and_fumbles():
    fight = Scripted(seppia(critical_multiplier=5, fumble_damage=2)).do("attack", "00").do("attack", "99")
    assert fight["Guard"].hp == 100 - 55 - 2


@pytest.mark.parametrize(("dice", "damage"), [("04", 33), ("05 49", 22), ("99 50", 0)])
def test_a_house_table_replaces_the_whole_table_and_may_leave_bands_out(dice, damage):
    tables = {
        "attack_table": {"critical": "00-04", "full": "05-99"},
        "defence_table": {"double": "00-49", "dodge": "50-99"},
    }
    assert Scripted(seppia(**tables)).do("attack", dice)["Guard"].hp == 100 - damage


@pytest.mark.parametrize(
    ("table", "complaint"),
    [
        ({"full": "00-50", "miss": "50-99"}, "50 is in both full and miss"),
        ({"full": "00-49", "miss": "53-98"}, "no band has 50-52, 99"),
        ({"full": "00-100"}, "the range is 00 to 99"),
        ({"ful": "00-99"}, "did you mean full"),
    ],
)
def test_a_house_table_must_cover_each_roll_exactly_once(table, complaint):
    with pytest.raises(BadInput, match=f"house_rules: attack_table: .*{complaint}"):
        read_encounter(seppia(attack_table=table))


def test_the_fastest_goes_first_then_heroes_then_the_first_listed():
    fight = Scripted(seppia([{"speed": 8}, {"speed": 8}], [{"speed": 8, "count": 2}, {"speed": 9}]))
    turns = [fight.turn] + [fight.do("wait").turn for _ in range(5)]
    assert turns == ["Thug", "Ash", "Bryn", "Guard 1", "Guard 2", "Thug"]
    assert fight.game.round == 2


def test_the_defeated_get_no_turn():
    fight = Scripted(seppia(enemies=[FRAIL, {}])).do("attack Guard", KILL)
    assert fight.turn == "Thug"
    fight.do("wait").refuses("attack Guard", "Guard is out of the fight")


@pytest.mark.parametrize(
    ("speed", "gap", "attacks"), [(13, 6, 1), (14, 6, 2), (80, 6, 2), (10, 3, 1), (11, 3, 2)]
)
def test_a_lead_of_six_or_more_gives_a_second_attack_and_never_a_third(speed, gap, attacks):
    fight = Scripted(seppia([{"speed": speed}], double_attack_gap=gap)).do("attack", "01 61 " * attacks)
    assert fight["Guard"].hp == 100 - 11 * attacks


def test_the_lead_is_over_the_chosen_target():
    tables = seppia([{"speed": 14}], [{"speed": 9}, {"speed": 8}])
    assert len(Scripted(tables).do("attack Guard", MISS).rolls) == 1
    assert len(Scripted(tables).do("attack Thug", f"{MISS} {MISS}").rolls) == 2


def test_there_is_no_second_attack_once_either_is_out():
    assert Scripted(seppia([{"speed": 20}], [FRAIL, {}])).do("attack Guard", KILL)["Thug"].hp == 100
    assert Scripted(seppia([{"speed": 20, "hp": 11}])).do("attack", "01 00").outcome == "defeat"


@pytest.mark.parametrize(("roll", "outcome"), [("00", "fled"), ("40", "fled"), ("41", None), ("99", None)])
def test_the_flee_table_at_both_edges_and_the_attempt_takes_the_turn(roll, outcome):
    fight = Scripted(seppia()).do("flee", roll)
    assert (fight.outcome, fight.turn) == (outcome, None if outcome else "Guard")


def test_a_house_flee_table():
    assert Scripted(seppia(flee_table={"fail": "00-98", "flee": 99})).do("flee", "99").outcome == "fled"


def test_with_no_hero_left_it_is_fled_if_any_got_away():
    fight = Scripted(seppia([{}, FRAIL])).do("flee", "00")
    assert (fight.outcome, fight.turn) == (None, "Bryn")
    assert fight.do("attack", "99").outcome == "fled"


def test_an_enemy_that_flees_gives_no_experience_and_alone_no_gold():
    fight = Scripted(seppia()).do("wait").do("flee", "00")
    assert (fight.outcome, fight["Ash"].sheet.exp, fight.game.fight.gold) == ("victory", 0, 0)


def test_only_heroes_still_in_gain_and_only_for_the_defeated():
    fight = Scripted(seppia([{}, {}], [FRAIL | {"count": 2}, {}]))
    fight.do("attack Guard 1", KILL).do("flee", "00").do("attack", "99").do("flee", "00 37")
    assert (fight["Ash"].sheet.exp, fight["Bryn"].sheet.exp, fight.game.fight.gold) == (20, 0, 370)


@pytest.mark.parametrize(
    ("hero", "enemy", "base", "exp"),
    [(1, 1, 10, 10), (1, 4, 10, 13), (9, 1, 10, 2), (11, 1, 10, 1), (1, 2, 30, 31)],
)
def test_experience_is_ten_plus_the_difference_in_level_and_at_least_one(hero, enemy, base, exp):
    fight = Scripted(seppia([{"level": hero}], [FRAIL | {"level": enemy}], base_exp=base))
    assert fight.do("attack", f"{KILL} 00")["Ash"].sheet.exp == exp


@pytest.mark.parametrize(
    ("reading", "dice", "gold"),
    [("percentile", "00", 0), ("percentile", "99", 990), ("sum", "1+1", 20), ("sum", "0+10", 200)],
)
def test_the_gm_rolls_once_for_gold(reading, dice, gold):
    fight = Scripted(seppia([{}, {}], [FRAIL], gold_roll=reading)).do("attack", f"{KILL} {dice}")
    assert fight.game.fight.gold == gold
    assert fight.rolls[-1].startswith("the GM's")


def test_a_defeat_brings_no_rewards():
    fight = Scripted(seppia([FRAIL], [FRAIL, {}])).do("attack Guard", KILL).do("attack", KILL)
    assert (fight.outcome, fight["Ash"].sheet.exp) == ("defeat", 0)


def test_a_level_costs_a_hundred_and_not_less():
    assert Scripted(seppia([{"exp": 89}], [FRAIL])).do("attack", "00 00")["Ash"].sheet.level == 1
    sheet = Scripted(seppia([{"exp": 90}], [FRAIL])).do("attack", "00 00 1+1+1 1")["Ash"].sheet
    assert (sheet.level, sheet.exp, sheet.attack) == (2, 0, 15)


def test_each_d6_raises_a_stat_the_d10_raises_hp_and_all_experience_counts_at_the_old_level():
    fight = Scripted(seppia([{"exp": 5}], [FRAIL | {"count": 2}], exp_per_level=12))
    fight.do("attack Guard 1", KILL).do("attack", "01 61").do("attack", "00 00 1+2+3 0 4+5+6 1")
    sheet = fight["Ash"].sheet
    assert (sheet.level, sheet.exp, sheet.hp, fight["Ash"].hp) == (3, 1, 111, 106)
    assert (sheet.attack, sheet.defence, sheet.speed) == (13, 7, 11)
    assert (sheet.resistance, sheet.magic_attack, sheet.stamina) == (1, 1, 1)


@pytest.mark.parametrize(("hp", "tactic"), [(9, "flee"), (10, "attack Guard")])
def test_tactics_flee_only_below_the_mark(hp, tactic):
    assert Scripted(seppia([{"hp": hp, "flee_below": 10}])).tactic == tactic


def test_tactics_attack_the_fewest_hp_and_the_first_listed_on_a_tie():
    assert Scripted(seppia(enemies=[{}, {"hp": 99}])).tactic == "attack Thug"
    assert Scripted(seppia(enemies=[{}, {"speed": 9}])).tactic == "attack Guard"


def test_only_foes_can_be_attacked():
    fight = Scripted(seppia([{}, {}]))
    assert fight.options == ["attack Guard", "flee", "wait"]
    fight.refuses("attack Bryn", "Bryn is an ally of Ash")
