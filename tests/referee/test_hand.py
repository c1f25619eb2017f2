import pytest

from affray.errors import BadInput, Illegal
from affray.referee import hand, steps
from affray.referee.view import for_players, view_of
from support import Scripted, d20, knows, seppia, ubber


def order(fight):
    return [fighter.name for fighter in view_of(fight.game, "").fighters]


def turns(fight, number):
    return [fight.turn] + [fight.do("wait").turn for _ in range(number - 1)]


def test_damage_follows_the_rules_for_being_hurt():
    fight = (
        Scripted(ubber([{}, {}], [{"armor": 9}]))
        .put("Ogre", asleep=True)
        .run(hand.damage(who="og", amount=5))
    )
    assert (fight["Ogre"].hp, fight["Ogre"].asleep, fight.turn) == (15, False, "Ash")
    assert fight.run(hand.damage(who="Ogre", amount=99)).outcome == "victory"


def test_healing_stops_at_the_maximum_and_revives_the_defeated():
    fight = (
        Scripted(ubber([{}, {}]))
        .put("Bryn", poison=2, poison_turns=3)
        .run(hand.damage(who="Bryn", amount=20))
    )
    fight.run(hand.heal(who="Bryn", amount=99))
    assert (fight.do("wait").turn, fight["Bryn"].hp) == ("Bryn", 20)


def test_setting_a_main_stat_changes_what_comes_from_it_and_leaves_wounds_alone():
    fight = (
        Scripted(ubber([{"speed": 10}]))
        .put("Ash", hp=15)
        .run(hand.set_stats(who="Ash", stats={"STR": 2, "agi": 5}))
    )
    assert (fight["Ash"].hp, fight["Ash"].sheet.hp, fight["Ash"].sheet.grapple, fight["Ash"].speed) == (
        21,
        26,
        6,
        10,
    )


@pytest.mark.parametrize(
    ("stats", "expected"),
    [
        ({"hp": 5}, (5, 20, 10, 10)),
        ({"max_hp": 50, "hp": 50}, (50, 50, 10, 10)),
        ({"max_hp": 30, "hp": 2}, (2, 30, 10, 10)),
        ({"willpower": 3}, (20, 20, 3, 10)),
        ({"max_willpower": 12}, (20, 20, 12, 12)),
    ],
)
def test_hp_and_meters_mean_what_is_left(stats, expected):
    ash = Scripted(ubber()).run(hand.set_stats(who="Ash", stats=stats))["Ash"]
    assert (ash.hp, ash.sheet.hp, ash.willpower, ash.sheet.willpower) == expected


@pytest.mark.parametrize(("stats", "outcome"), [({"hp": 0}, "defeat"), ({"willpower": 0}, "submission")])
def test_setting_one_to_zero_takes_the_fighter_out(stats, outcome):
    assert Scripted(ubber()).run(hand.set_stats(who="Ash", stats=stats)).outcome == outcome


def test_new_abilities_can_be_used_at_once():
    fight = Scripted(ubber()).run(hand.set_stats(who="Ash", stats=knows(damage=7, uses=1)))
    assert fight.do("move")["Ogre"].hp == 13


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        (hand.set_stats(who="Ash", stats={"strr": 1}), "did you mean str"),
        (hand.set_stats(who="Ash", stats={"name": "Bob"}), "cannot be changed"),
        (hand.set_stats(who="Ash", stats={"hp": 400}), "from 0 to 20: for the most, set max_hp"),
        (hand.set_stats(who="Ash", stats={"willpower": 11}), "set max_willpower"),
        (hand.damage(who="Ash", amount=-3), "from 1 to"),
        (hand.damage(who=["Ash", "Ogre"], amount="lots"), "write dice such as"),
        (hand.damage(who=["Ash", "Orge"], amount=1), "did you mean Ogre"),
        (hand.move(who="Ash", where="before"), "another fighter"),
        (hand.move(who="Ash", where="after", other="Ash"), "after itself"),
        (hand.pin(who="Ash", text="x" * 201), "at most 200"),
        (hand.pin(who="Ash", text="x", rounds=0), "rounds should be"),
        (hand.unpin(who="Ash"), "has no note"),
        (hand.give(who="Ash", what="stunn"), "did you mean stun"),
        (hand.give(who="Ash", what="hold"), "comes from a fighter"),
        (hand.give(who="Ash", what="hold", by="Bryn"), "only a foe"),
        (hand.give(who="Ash", what="charm", by="Ash"), "someone other than"),
        (hand.cure(who="Ash", what="poison"), "does not have poison"),
        (hand.set_scene(changes={"light": "foggy"}), "'foggy' is not known"),
        (hand.narrate(text="\x1b[2J"), "control character"),
        (hand.reveal(), "no enemy is waiting"),
    ],
)
def test_an_edit_that_makes_no_sense_is_refused(command, complaint):
    with pytest.raises((BadInput, Illegal), match=complaint):
        Scripted(ubber([{}, {}])).run(command)


@pytest.mark.parametrize(
    "what", ["stun", "sleep", "charm", "poison", "petrify", "knockdown", "hold", "hidden", "stripped"]
)
def test_each_condition_can_be_given_and_cured(what):
    fight = Scripted(ubber())
    clean = view_of(fight.game, "")
    fight.run(hand.give(who="Ogre", what=what, by="Ash" if what in ("charm", "hold") else None))
    assert view_of(fight.game, "").fighters[1].conditions
    assert view_of(fight.run(hand.cure(who="Ogre", what=what)).game, "") == clean


def test_stunning_the_one_who_is_to_act_costs_it_this_turn():
    fight = Scripted(ubber()).run(hand.give(who="Ash", what="stun"))
    assert turns(fight, 2) == ["Ogre", "Ash"]


def test_curing_petrify_restores_the_speed_and_brings_back_the_stone():
    fight = (
        Scripted(ubber([{}, {"speed": 3}])).run(hand.give(who="Bryn", what="petrify")).do("wait").do("wait")
    )
    assert not fight["Bryn"].in_fight
    assert (fight.run(hand.cure(who="Bryn", what="petrify"))["Bryn"].speed, fight["Bryn"].in_fight) == (
        3,
        True,
    )


def test_removing_a_holder_ends_its_hold_and_its_charms():
    fight = Scripted(ubber(enemies=[{}, {}]))
    fight.run(hand.give(who="Ash", what="hold", by="Ogre")).run(hand.give(who="Ash", what="charm", by="Ogre"))
    fight.run(hand.remove(who="Ogre"))
    assert (fight["Ash"].holder, fight["Ash"].charmer, order(fight)) == (None, None, ["Ash", "Imp"])


def test_the_scene_can_change_at_any_time():
    fight = Scripted(ubber(scene={"cover": "medium"})).run(hand.set_scene(changes={"light": "Dim"}))
    assert fight.do("hide", "5")["Ash"].hidden


def test_removing_the_last_in_the_round_on_its_turn_begins_the_next_round():
    fight = Scripted(seppia(enemies=[{}, {}])).do("wait").do("wait").run(hand.remove(who="Thug"))
    assert (fight.game.round, turns(fight, 3)) == (2, ["Ash", "Guard", "Ash"])


def test_one_who_joins_moves_nobody_and_acts_from_the_next_round():
    fight = Scripted(seppia(enemies=[{}, {}])).do("wait")
    fight.run(hand.add(sheet={"name": "Wolf", "hp": 5, "attack": 1, "defence": 1, "speed": 9}))
    assert order(fight) == ["Ash", "Guard", "Thug", "Wolf"]
    assert turns(fight, 6) == ["Guard", "Thug", "Ash", "Wolf", "Guard", "Thug"]


def test_a_hero_who_joins_goes_before_enemies_of_its_speed():
    fight = Scripted(ubber()).run(hand.add(sheet={"name": "Zed"}, side="heroes"))
    assert turns(fight, 5) == ["Ash", "Ogre", "Ash", "Zed", "Ogre"]


def test_a_number_is_never_used_again_and_a_lone_one_has_none():
    fight = Scripted(ubber(enemies=[{"name": "Guard", "count": 2, "str": 3}])).run(hand.remove(who="Guard 2"))
    fight.run(hand.add(sheet={"name": "guard"})).run(hand.add(sheet={"name": "Captain"}))
    assert (order(fight), fight["Guard 3"].hp) == (["Ash", "Guard 1", "Guard 3", "Captain"], 29)


def test_a_change_of_speed_counts_from_the_next_round_and_the_defeated_get_no_turn():
    fight = Scripted(seppia(enemies=[{}, {}])).run(hand.damage(who="Guard", amount=100))
    fight.run(hand.set_stats(who="Guard", stats={"speed": 30})).run(
        hand.set_stats(who="Thug", stats={"speed": 20})
    )
    assert turns(fight, 4) == ["Ash", "Thug", "Thug", "Ash"]


def test_equal_speeds_each_have_a_turn_and_the_view_says_what_broke_the_tie():
    ties = [
        fighter.tie_break for fighter in view_of(Scripted(ubber(enemies=[{}, {"agi": 1}])).game, "").fighters
    ]
    assert ties == [None, *(f"tied with {name}: heroes first, then listed order" for name in ("Ogre", "Ash"))]


@pytest.mark.parametrize(("side", "first"), [("heroes", ["Ash", "Bryn"]), ("enemies", ["Guard"])])
def test_in_a_surprise_round_only_one_side_acts(side, first):
    fight = Scripted(seppia([{}, {"speed": 1}])).run(hand.surprise(side=side))
    assert turns(fight, len(first) + 3) == [*first, "Ash", "Guard", "Bryn"]


def test_something_improvised_takes_the_turn_and_narration_does_not():
    fight = Scripted(seppia()).run(hand.narrate(text="Rain {falls} [hard]."))
    assert (fight.told, fight.turn) == ("Rain {falls} [hard].", "Ash")
    assert fight.run(hand.improvise(text="swings from the lamp")).turn == "Guard"


def test_the_gm_can_end_the_fight_with_rewards_for_those_defeated():
    assert Scripted(seppia()).run(steps.end()).outcome == "stalemate"
    fight = (
        Scripted(seppia(enemies=[{"hp": 1}, {}]))
        .do("attack Guard", "00")
        .run(steps.end(outcome="victory"), "10")
    )
    assert (fight["Ash"].sheet.exp, fight.game.fight.gold) == (10, 100)


def won_but_for_a_secret():
    fight = Scripted(seppia(enemies=[{"hp": 1}, {"secret": True}])).do("attack", "00")
    assert (fight.outcome, fight.turn, fight.game.awaits_verdict) == (None, None, True)
    return fight


def test_the_gm_is_asked_before_a_victory_that_leaves_a_secret_enemy_waiting():
    won_but_for_a_secret().refuses("wait", "secret Thug: reveal one, or end the fight")
    assert won_but_for_a_secret().run(steps.end(), "00").outcome == "victory"
    assert turns(won_but_for_a_secret().run(hand.reveal()), 2) == ["Ash", "Thug"]


@pytest.mark.parametrize(
    ("who", "amount", "dice", "left"),
    [
        (["enemies"], "2", "", [20, 18, 18, 18]),
        (["Rat 1", "Rat 2", "rat 1"], "2d6 + 1", "3+4", [20, 12, 12, 20]),
        (["Rat", "2"], 5, "", [20, 20, 15, 20]),
        (["Rats", "Ash"], "3d6k1", "1+4+2", [16, 16, 16, 20]),
        (["Rat", "King"], 5, "", [20, 20, 20, 15]),
        (["all"], "1d4-3", "1", [20, 20, 20, 20]),
    ],
)
def test_several_are_hurt_at_once_by_one_number_or_one_roll(who, amount, dice, left):
    fight = Scripted(ubber(enemies=[{"name": "Rat", "count": 2}, {"name": "Rat King"}]))
    fight.run(hand.damage(who=who, amount=amount), dice)
    assert [fighter.hp for fighter in fight.game.fight.fighters] == left


def test_healing_a_side_raises_nobody_who_is_not_named():
    fight = Scripted(ubber([{}, {}])).put("Ash", hp=1).run(hand.damage(who="Bryn", amount=20))
    fight.run(hand.heal(who=["heroes"], amount="1d6"), "4")
    assert (fight["Ash"].hp, fight["Bryn"].in_fight) == (5, False)


def test_a_moved_fighter_keeps_its_place_until_it_is_moved_back():
    fight = Scripted(ubber([{}, {}], [{}, {}])).run(hand.move(who="Imp", where="first"))
    assert order(fight) == ["Imp", "Ash", "Bryn", "Ogre"]
    fight.run(hand.move(who="Ash", where="before", other="Ogre"))
    assert turns(fight, 9) == ["Imp", "Bryn", "Ash", "Ogre"] * 2 + ["Imp"]
    assert order(fight.run(hand.move(who="Imp", where="back"))) == ["Bryn", "Ash", "Ogre", "Imp"]


def test_a_move_gives_nobody_a_second_turn_or_a_second_dose_of_poison():
    fight = Scripted(ubber([{}, {}])).put("Bryn", poison=2, poison_turns=3).do("wait")
    fight.run(hand.move(who="Ash", where="last")).run(hand.move(who="Ogre", where="first"))
    assert (turns(fight, 3), fight["Bryn"].hp) == (["Bryn", "Ogre", "Ogre"], 18)


def test_a_pinned_note_lasts_its_rounds_and_a_private_one_is_the_gms_alone():
    def notes(view):
        return [fighter.notes for fighter in view.fighters]

    fight = Scripted(seppia()).run(hand.pin(who="Ash", text="on fire", rounds=2))
    fight.run(hand.pin(who="Guard", text="a spy", private=True)).run(hand.pin(who="Guard", text="limps"))
    assert notes(view_of(fight.game, "")) == [["on fire (2 rounds)"], ["a spy (private)", "limps"]]
    turns(fight, 3)
    assert notes(for_players(view_of(fight.game, ""))) == [["on fire (this round)"], ["limps"]]
    turns(fight.run(hand.unpin(who="Guard", text="lim")), 3)
    assert notes(view_of(fight.game, "")) == [[], ["a spy (private)"]]


def test_a_turn_that_surprise_cuts_short_is_over_and_the_next_is_whole():
    fight = Scripted(d20([{"attacks": 2, "heals": 1}]), "20 1").do("attack", "1")
    fight.run(hand.surprise(side="enemies")).do("wait")
    assert "heal Ash" in fight.options
    assert fight.do("attack", "1").turn == "Ash"
