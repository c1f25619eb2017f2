import pytest

from affray.rulesets.ubber.state import Footing
from support import Scripted, knows, ubber

HELPLESS = [{"stunned": True}, {"footing": Footing.RISING}, {"asleep": True}]


def test_the_fastest_goes_first_then_heroes_then_the_first_listed():
    fight = Scripted(ubber([{}, {}], [{}, {"agi": 1}]))
    assert [fight.turn] + [fight.do("wait").turn for _ in range(4)] == ["Imp", "Ash", "Bryn", "Ogre", "Imp"]


@pytest.mark.parametrize(
    ("damage", "dice", "dealt"), [("1d8", "8", 8), ("2d6+1", "3+4", 8), ("1d4-1", "3", 2), (5, "", 5)]
)
def test_there_is_no_roll_to_hit_only_one_for_damage(damage, dice, dealt):
    assert Scripted(ubber([knows(damage=damage)])).do("move", dice)["Ogre"].hp == 20 - dealt


@pytest.mark.parametrize(
    ("stat", "kind", "dealt"),
    [
        ("str", "physical", 4 + 1 - 2),
        ("agi", "physical", 4 + 3 - 2),
        ("int", "physical", 4 + 5 - 2),
        ("str", "magic", 4 + 9 - 6),
    ],
)
def test_physical_damage_meets_armor_and_magic_meets_magic_armor(stat, kind, dealt):
    user = {"str": 1, "agi": 3, "int": 5, "spell_damage": 9, "damage_stat": stat} | knows(damage=4, kind=kind)
    assert Scripted(ubber([user], [{"armor": 2, "magic_armor": 6}])).do("move")["Ogre"].hp == 20 - dealt


@pytest.mark.parametrize("minimum", [0, 1, 3])
def test_damage_is_at_least_the_minimum(minimum):
    fight = Scripted(ubber(enemies=[{"armor": 9}], minimum_damage=minimum)).do("attack", "6")
    assert fight["Ogre"].hp == 20 - minimum


def test_damage_is_explained():
    fight = Scripted(ubber([{"str": 4} | knows(damage="2d6+1")], [{"armor": 2, "class": "slayer"}]), "3")
    assert fight.do("move", "3+4").told == (
        "Ash uses Move on Ogre. Ogre parries. Damage roll: 3+4 + 1 + 4 STR − 2 armor − 2 parry = 8. "
        "8 damage, 20 → 12 HP."
    )


@pytest.mark.parametrize(
    ("name", "roll", "up"),
    [("knight", 1, False), ("knight", 2, True), ("rogue", 2, False), ("rogue", 3, True)],
)
def test_a_guard_is_rolled_as_the_round_begins_by_either_side(name, roll, up):
    fight = Scripted(ubber([{"class": name}, {}], [{"class": name}]), f"{roll} {roll}")
    assert [fighter.guard_up for fighter in fight.game.fight.fighters] == [up, False, up]
    assert fight.rolls == ["Ash's 1d6 for guard", "Ogre's 1d6 for guard"]


def test_a_guard_holds_against_every_attack_of_its_round_and_no_longer():
    fight = Scripted(ubber([{}, {}], [{"class": "knight"}]), "2")
    assert fight.do("attack", "6").do("attack", "6")["Ogre"].hp == 16
    assert fight.do("wait", "1").do("attack", "6")["Ogre"].hp == 10


def test_the_fallen_roll_no_guard():
    fight = Scripted(ubber(enemies=[{"class": "knight", "hp": 1}, {}]), "1")
    assert fight.do("attack Ogre", "1").do("wait").rolls == []


def test_a_house_rule_rolls_the_guard_for_each_attack():
    fight = Scripted(ubber([{}, {}], [{"class": "rogue"}], guard_roll="attack"))
    assert fight.do("attack", "3").do("attack", "2 6")["Ogre"].hp == 14


def test_a_dodge_cancels_damage_knockdown_and_ailment_but_the_use_is_spent():
    move = knows(damage="1d6", knockdown=True, inflicts="stun", uses=1)
    fight = Scripted(ubber([move], [{"class": "rogue", "hp": 5}]), "3").do("move")
    assert (fight["Ogre"].hp, fight.turn) == (5, "Ogre")
    fight.do("wait", "1").refuses("move", "no uses")


def test_a_parry_does_not_stop_an_ailment():
    fight = Scripted(ubber([knows(inflicts="poison"), {}], [{"class": "knight"}]), "2").do("move", "4")
    assert (fight["Ogre"].hp, fight["Ogre"].poison_turns) == (20, 3)


@pytest.mark.parametrize("state", HELPLESS)
def test_the_helpless_have_no_guard(state):
    fight = Scripted(ubber([{}, {}], [{"class": "rogue"}]), "6").put("Ogre", **state)
    assert fight.do("attack", "4")["Ogre"].hp == 16


@pytest.mark.parametrize(("roll", "down"), [(1, True), (2, False), (5, False), (6, True)])
def test_the_gm_knocks_the_vulnerable_down_on_a_1_or_a_6(roll, down):
    fight = Scripted(ubber([knows(damage=10, knockdown=True), {}])).do("move", str(roll))
    assert (fight["Ogre"].is_down, fight.rolls) == (down, ["the GM's 1d6 for knockdown"])


def test_eleven_hp_after_the_damage_is_not_vulnerable():
    assert not Scripted(ubber([knows(damage=9, knockdown=True), {}])).do("move")["Ogre"].is_down


@pytest.mark.parametrize(("roll", "down"), [(1, False), (3, True)])
def test_house_rules_for_knockdown(roll, down):
    fight = Scripted(ubber([knows(knockdown=True), {}], knockdown_hp=20, knockdown_faces=[3]))
    assert fight.do("move", str(roll))["Ogre"].is_down is down


def test_nothing_more_is_rolled_against_a_target_that_has_fallen():
    assert (
        Scripted(ubber([knows(damage=20, knockdown=True, inflicts="stun")])).do("move").outcome == "victory"
    )


@pytest.mark.parametrize(
    ("lands_on", "dice", "lands"),
    [(4, "3", False), (4, "4", True), (6, "5", False), (2, "2", True), (1, "", True)],
)
def test_an_ailment_lands_on_its_number_and_1_needs_no_roll(lands_on, dice, lands):
    assert (
        Scripted(ubber([knows(inflicts="stun", lands_on=lands_on), {}])).do("move", dice)["Ogre"].stunned
        is lands
    )


def test_the_rolls_come_in_order_damage_knockdown_ailment():
    fight = Scripted(ubber([knows(damage="1d6", knockdown=True, inflicts="stun"), {}], [{"hp": 9}]))
    assert [roll.split()[-1] for roll in fight.do("move", "1 2 3").rolls] == [
        "damage",
        "knockdown",
        "ailment",
    ]


def charmed(**house_rules):
    """Ogre has charmed Bryn and Cato, and it is Ash's turn."""
    fight = Scripted(ubber([{}, {"armor": 1}, {}], **house_rules))
    for name in ("Bryn", "Cato"):
        fight.put(name, charmer=fight["Ogre"], charm_turns=3)
    return fight


@pytest.mark.parametrize(("roll", "hp"), [(3, (15, 20)), (4, (20, 16))])
def test_only_the_first_charmed_fighter_tries_to_shield_its_charmer(roll, hp):
    fight = charmed().do("attack", f"{roll} 5")
    assert (fight["Ogre"].hp, fight["Bryn"].hp) == hp
    assert fight.rolls[0] == "Bryn's 1d6 for shielding"


@pytest.mark.parametrize("state", [*HELPLESS, {"hidden": True}])
def test_the_helpless_and_the_hidden_do_not_shield(state):
    assert charmed().put("Bryn", **state).do("attack", "4 5")["Cato"].hp == 15


def test_the_held_do_not_shield():
    fight = charmed()
    fight.put("Bryn", holder=fight["Ogre"]).put("Ogre", holding=fight["Bryn"])
    assert fight.do("attack", "4 5")["Cato"].hp == 15


def test_a_house_rule_changes_shielding_and_7_is_never():
    assert charmed(protect_on=2).do("attack", "2 5")["Ogre"].hp == 20
    assert charmed(protect_on=7).do("attack", "5")["Ogre"].hp == 15


def test_an_ability_named_like_another_action_can_still_be_told_from_it():
    abilities = [{"name": "Drain", "damage": 2}, {"name": "Attack", "damage": 3}]
    fight = Scripted(ubber([{"abilities": abilities}]))
    assert fight.options[:3] == ["use Drain Ogre", "Attack Ogre", "plain Attack Ogre"]
    assert fight.do("use drain on ogre")["Ogre"].hp == 18


def test_the_fight_ends_the_moment_that_a_side_has_nobody_in_it():
    assert Scripted(ubber([{"hp": 1}])).do("wait").do("attack", "1").outcome == "defeat"
    assert Scripted(ubber([{}, {}], [{"hp": 1}])).do("attack", "1").outcome == "victory"
