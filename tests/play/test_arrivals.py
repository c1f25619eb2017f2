import json

import pytest
from scenarios import ASH

from affray.engine.effort import Effort
from affray.engine.job import Job
from affray.errors import BadInput
from affray.kit import Side
from affray.play.commands import Act, Auto, GiveOrder, SetOwnDice
from affray.play.edits import AddFighter, Edit, known_newcomers
from affray.play.forecast import odds_from, position_of
from affray.play.posts import write_post
from affray.play.seats import GM, SPECTATOR
from affray.play.undoing import Undo
from support import knows, seppia, source, ubber

SLIME = {"name": "Slime", "hp": 1, "tokens": 0, "splits": 1}


def names(fight, seat=GM):
    return [one.name for one in fight.view(seat).view.fighters]


def play_to_round(fight, number):
    while fight.view(GM).view.round < number:
        fight.do(GM, Auto())


def hp_left_to_ash(fight):
    return odds_from(position_of(fight), Effort(method="exact"), 1, Job()).odds.fighters[0].mean_hp


def test_one_who_is_due_is_nowhere_but_in_the_gms_list_until_its_round(play):
    fight = play.start(source(ubber(enemies=[{}, {"arrives_in_round": 2}])))
    assert (names(fight), fight.view(GM).view.to_come) == (["Ash", "Ogre"], {"Imp": 2})
    assert "Imp" not in repr(
        [fight.view(ASH), fight.view(SPECTATOR), fight.view(GM).moves, known_newcomers(fight)]
    )
    assert "Imp" not in json.dumps([write_post(fight, "all", kind).text for kind in ("json", "html")])
    for command in (Act("attack Imp"), Edit("heal", {"who": "Imp", "amount": 1}), GiveOrder("Imp", "auto")):
        with pytest.raises(BadInput, match=r"there is no fighter 'Imp': choose from Ash or Ogre$"):
            fight.do(GM, command)
    play_to_round(fight, 2)
    assert (names(fight, ASH), fight.view(GM).view.to_come) == (["Ash", "Ogre", "Imp"], {})
    assert [line.text for line in fight.view(ASH).view.log if "Imp" in line.text] == ["Imp joins the fight."]


def test_no_number_counts_those_in_reserve(duel):
    fight = duel(enemies=[SLIME])
    assert names(fight) == ["Ash", "Slime"]
    fight.do(GM, AddFighter({"name": "Slime", "splits": 0}))
    assert sorted(names(fight, ASH)) == ["Ash", "Slime", "Slime 2"]
    fight.do(GM, Act("attack Slime"))
    assert sorted(names(fight, ASH)) == ["Ash", "Slime", "Slime 2", "Slime 3", "Slime 4"]
    assert not [line.text for line in fight.view(GM).view.log if line.event == "Note"]


@pytest.mark.parametrize("by_adding", [True, False], ids=["added", "changed"])
def test_a_summoner_of_the_gms_making_has_its_reserves(duel, by_adding):
    fight = duel(enemies=[{}] + [SLIME | {"splits": 0}] * (not by_adding))
    fight.do(
        GM, AddFighter(SLIME) if by_adding else Edit("set_stats", {"who": "Slime", "stats": {"splits": 1}})
    )
    assert (fight.awaited.who, len(names(fight))) == ("Ash", 3)
    fight.do(GM, Act("attack Slime"))
    assert sorted(names(fight)) == ["Ash", "Ogre", "Slime", "Slime 2", "Slime 3"]


@pytest.mark.parametrize(
    "edit", [Edit("damage", {"who": "enemies", "amount": 999}), Edit("remove", {"who": "Guard"})]
)
def test_an_edit_that_beats_a_side_calls_its_next_wave(play, edit):
    fight = play.start(source(seppia(enemies=[{}, {"arrives_in_round": 9}])))
    fight.do(GM, edit)
    assert (fight.awaited.who, fight.view(ASH).moves[0].targets) == ("Ash", ["Thug"])
    fight.do(GM, Undo())
    assert fight.view(GM).view.to_come == {"Thug": 9}


def test_one_added_for_a_round_comes_in_that_round_unless_called_off(play):
    fight = play.start(source(seppia([{"hp": 999}], [{"hp": 999}])), seed=1)
    play_to_round(fight, 2)
    with pytest.raises(BadInput, match="round 2 has already begun"):
        fight.do(GM, AddFighter({"name": "Guard", "arrives_in_round": 2}))
    for name in ("Wolf", "Bear"):
        fight.do(GM, AddFighter(seppia()["enemies"][0] | {"name": name, "arrives_in_round": 4}))
    fight.do(GM, Edit("call_off", {"who": "bear"}))
    play_to_round(fight, 3)
    assert (names(fight), "Wolf" in repr(fight.view(ASH))) == (["Ash", "Guard"], False)
    play_to_round(fight, 4)
    assert names(fight) == ["Ash", "Guard", "Wolf"]


def test_a_secret_enemy_that_is_given_a_round_is_in_the_odds_and_players_see_no_change(play):
    imp = {"hp": 5, "secret": True} | knows(damage=1)
    fight = play.start(
        source(ubber([knows(damage=5) | {"prefers": "Ogre"}], [{"hp": 15} | knows(damage=1), imp]))
    )
    before, left = fight.view(ASH), [hp_left_to_ash(fight)]
    for due in (3, 2):
        fight.do(GM, Edit("schedule", {"who": "Imp", "in_round": due}))
        left.append(hp_left_to_ash(fight))
    assert (left, fight.view(ASH)) == (pytest.approx([18, 17, 16]), before)
    fight.do(GM, Edit("reveal"))
    assert (names(fight, ASH), fight.saved.game.fight.arrival_clock) == (["Ash", "Ogre", "Imp"], 0)


def test_a_summoned_hero_is_its_summoners_to_play_and_never_joins_the_party(duel, play):
    fight = duel([SLIME | {"name": "Ash"}], [{"tokens": 0, "hp": 3}])
    assert list(play.hero_seats().values()) == ["Ash"]
    fight.do(GM, Act("attack", ["1"]))
    fight.do(GM, Act("attack", ["1"]))
    assert (fight.awaited.who, fight.view(ASH).is_asked) == ("Ash 2", True)
    fight.do(ASH, Act("attack", ["4"]))
    fight.enrol()
    assert [hero.name for hero in play.campaign.party.heroes()] == ["Ash"]


def test_an_order_and_a_dice_setting_follow_an_unseen_enemy_that_is_renumbered(play):
    def settings():
        return list(fight.settings.orders), [name for name in names(fight) if fight.rolls_own_dice(name)]

    fight = play.start(source(ubber()))
    fight.do(GM, AddFighter({"name": "Wolf", "hp": 7}, Side.ENEMIES, hidden=True))
    for command in (GiveOrder("Wolf", "wait"), SetOwnDice(["Wolf"])):
        fight.do(GM, command)
    fight.do(GM, AddFighter({"name": "Wolf", "hp": 9}))
    assert (fight.saved.game.named("Wolf 2").hp, settings()) == (7, (["Wolf 2"], ["Wolf 2"]))
    fight.do(GM, Undo())
    assert settings() == (["Wolf"], ["Wolf"])
