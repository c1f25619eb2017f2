import pytest
from scenarios import ASH, BRYN, SCENARIOS, two_fights

from affray import Campaign, limits
from affray.errors import BadInput, Illegal, Stale
from affray.kit import Side
from affray.kit.levels import Level
from affray.play.campaign import CampaignInPlay
from affray.play.commands import (
    Act,
    Auto,
    CancelOrders,
    GiveOrder,
    Pick,
    Roll,
    SetLevel,
    SetOwnDice,
    SetRealDice,
    SetTactics,
    SitDown,
)
from affray.play.edits import Abandon, Edit
from affray.play.seats import GM, SPECTATOR
from affray.play.undoing import Redo, Undo
from affray.play.views import Awaited
from support import d20, knows, seppia, source, ubber

LURKER = {"name": "Lurker", "sneaking": True, "sneak": 99}


class Layer:
    def __init__(self):
        self.play = CampaignInPlay(Campaign())

    def restart(self):
        self.play.campaign.store.close()
        self.__init__()

    def do(self, number, command, seat=GM):
        self.play.fight(number).do(seat, command)
        list(self.play.fight(number).play_on())

    def act(self, number, words):
        self.do(number, Act(words))

    def undo(self, number):
        self.do(number, Undo())

    def order(self, number, hero, words):
        self.do(number, GiveOrder(hero, words), BRYN)

    def hurt_enemies(self, number, amount):
        self.do(number, Edit("damage", {"who": "enemies", "amount": amount}))

    def let_enemies_play_themselves(self, number):
        self.do(number, SetLevel(Side.ENEMIES, Level.STANDARD))


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_through_the_layer_itself(campaign, scenario):
    two_fights(campaign)
    scenario(Layer())


def elsewhere(number):
    """The same fight, in another tab's program or after a restart."""
    return CampaignInPlay(Campaign()).fight(number)


def told(fight, seat=GM):
    return [line.text for line in fight.view(seat).view.log if not line.undone]


def test_one_type_says_what_is_awaited_and_from_whom(play):
    fight = play.start(source(seppia(enemies=[{"hp": 1}, {"secret": True}])), typed=True)
    assert fight.awaited == fight.view(SPECTATOR).awaited == Awaited("action", "Ash")
    fight.do(ASH, Act("attack"))
    assert fight.view(ASH).awaited[:2] == ("roll", "Ash")
    fight.do(ASH, Roll(["01"]))
    assert (fight.awaited[:2], fight.view(ASH).awaited) == (("roll", "Guard"), Awaited("word"))
    fight.do(GM, Roll(["61"]))
    assert ("secret Thug" in fight.awaited.question, fight.view(ASH).awaited) == (True, Awaited("word"))


@pytest.mark.parametrize(
    ("seat", "command"),
    [
        (SPECTATOR, Act("wait")),
        (SPECTATOR, SitDown()),
        (BRYN, Act("wait")),
        (BRYN, GiveOrder("Ash", "wait")),
        (BRYN, CancelOrders("Ash")),
        (BRYN, SetOwnDice(["Ash"])),
        *((ASH, command) for command in (Auto(), Undo(), Redo(), Abandon(), Edit("end"), SetTactics("both"))),
        (ASH, SetRealDice(True)),
        (ASH, Roll()),
    ],
)
def test_a_seat_can_do_only_what_is_its_own(play, seat, command):
    fight = play.start(source(seppia([{}, {}])))
    before = fight.view(GM)
    with pytest.raises(Illegal):
        fight.do(seat, command)
    assert elsewhere(1).view(GM) == before


def test_a_player_cannot_roll_for_another(play):
    fight = play.start(source(seppia()), typed=True)
    fight.do(ASH, Act("attack"))
    with pytest.raises(Illegal, match="no roll of yours"):
        fight.do(ASH, Roll(["01", "99"]))
    assert elsewhere(1).awaited[:2] == ("roll", "Ash")


@pytest.mark.parametrize("seat", [GM, ASH])
def test_a_double_tap_acts_once_even_where_it_is_the_same_fighters_turn_again(play, seat):
    fight = play.start(source(d20([{"attacks": 3, "initiative": 99}], [{"hp": 999}])))
    seen = fight.view(seat).revision
    fight.do(seat, Act(Pick("attack", "Ogre")), seen)
    for other in (fight, elsewhere(1)):
        with pytest.raises(Stale):
            other.do(seat, Act(Pick("attack", "Ogre")), seen)
    assert sum("attacks" in line for line in told(fight)) == 1
    fight.do(GM, Auto())
    assert (fight.awaited.who, sum("attacks" in line for line in told(fight))) == ("Ogre", 3)


@pytest.mark.parametrize(
    ("edit", "meanwhile", "is_refused"),
    [
        (Edit("set_stats", {"who": "Ogre", "stats": {"hp": 9}}), Act("attack"), True),
        (Edit("damage", {"who": ["Ash", "Ogre"], "amount": 1}), Act("attack"), True),
        (Edit("give", {"who": "Ash", "what": "stun"}), Act("attack"), False),
        (Edit("narrate", {"text": "Rain."}), Act("attack"), False),
        (Edit("improvise", {"text": "sings"}), Act("wait"), True),
        (Edit("surprise", {"side": "heroes"}), Act("wait"), True),
        (Edit("end"), Act("attack"), True),
        (
            Edit("set_scene", {"changes": {"light": "dim"}}),
            Edit("set_scene", {"changes": {"light": "dark"}}),
            True,
        ),
        (Edit("add", {"sheet": {"name": "Ogre"}}), Edit("add", {"sheet": {"name": "Ogre"}}), True),
        (
            Edit("move", {"who": "Ash", "where": "first"}),
            Edit("move", {"who": "Ogre", "where": "first"}),
            True,
        ),
    ],
)
def test_an_edit_from_a_second_tab_is_refused_if_what_it_rests_on_has_changed(
    play, edit, meanwhile, is_refused
):
    fight = play.start(source(ubber()))
    edit = Edit(edit.name, edit.details, fight.view(GM).view)
    elsewhere(1).do(GM, meanwhile)
    if is_refused:
        with pytest.raises(Stale, match="changed while this was open"):
            fight.do(GM, edit)
    else:
        assert fight.do(GM, edit).lines


def test_a_hero_outside_the_gms_fight_is_shown_its_own(play):
    theirs = play.start(source(seppia([{}, {}]), "Cellar"))
    gms = play.start(source(seppia(), "Attic"))
    assert (play.fight_of(ASH), play.fight_of(BRYN)) == (gms, theirs)
    theirs.do(ASH, Act("wait"))
    play.refresh()
    assert play.fight_of(ASH) is gms


def test_each_players_choice_of_dice_outlasts_the_gms_switch_a_restart_and_the_fight(play):
    encounter = source(seppia([{}, {}]))
    fight = play.start(encounter, present=[ASH, BRYN, GM])
    fight.do(BRYN, SetOwnDice(["Bryn"], own=False))
    for on in (True, False):
        fight.do(GM, SetRealDice(on))
        assert [elsewhere(1).rolls_own_dice(who) for who in ("Ash", "Bryn", "Guard")] == [True, False, on]
    fight.do(GM, SetOwnDice(["all"], own=False))
    assert not SitDown().is_due(elsewhere(1), ASH)
    later = play.start(encounter)
    for seat in (ASH, BRYN):
        later.do(seat, SitDown())
    assert (later.rolls_own_dice("Ash"), later.rolls_own_dice("Bryn")) == (True, False)


def test_undo_and_redo_pass_over_the_turns_of_tactics(play):
    fight = play.start(source(seppia(enemies=[{}, {}])))
    fight.do(GM, SetTactics("enemies"))
    fight.do(ASH, Act("wait"))
    list(fight.play_on())
    played = told(fight)
    assert (fight.do(GM, Undo()).notice, told(fight), fight.levels) == (
        "",
        ["Round 1"],
        {Side.ENEMIES: Level.STANDARD},
    )
    fight.do(GM, Redo())
    assert told(fight) == played


@pytest.mark.parametrize("sides", ["heroes", "both"])
def test_with_no_choice_to_go_back_to_undo_takes_one_step_and_stops_tactics(play, sides):
    fight = play.start(source(seppia()))
    fight.do(GM, SetTactics(sides))
    fight.play_next()
    assert "No side plays itself now" in fight.do(GM, Undo()).notice
    assert (told(fight), fight.needs_nobody(), fight.can_redo) == (["Round 1"], False, True)


def test_a_side_can_be_played_until_a_person_is_needed_without_being_handed_over(play):
    fight = play.start(source(seppia([{"speed": 1}], [{"count": 3}], attack_table={"miss": "00-99"})))
    assert len(list(fight.play_on(also={Side.ENEMIES: Level.STANDARD}))) == 3
    assert (fight.awaited.who, fight.levels) == ("Ash", {})


def test_an_order_that_is_no_longer_legal_waits_for_another_and_says_why(play):
    fight = play.start(source(ubber([knows(damage=20), {}], [{}, {}])))
    fight.do(BRYN, GiveOrder("Bryn", "attack ogre"))
    fight.do(BRYN, GiveOrder("Bryn", "hide", then=True))
    fight.do(ASH, Act("move ogre"))
    list(fight.play_on())
    shown = elsewhere(1).view(BRYN)
    assert shown.is_asked
    assert shown.orders_in_words == {
        "Bryn": "Attack Ogre (not carried out: Attack is not allowed: Ogre is out of the fight)"
    }
    assert fight.view(ASH).orders == ()
    fight.do(BRYN, Act("wait"))
    assert fight.view(GM).orders == ()


def test_orders_are_carried_out_one_after_another_with_their_own_dice(play):
    fight = play.start(source(d20([{"attacks": 2, "initiative": -99}])))
    for dice in ("1", "2"):
        fight.do(GM, GiveOrder("Ash", "attack", [dice], then=True))
    fight.do(GM, Act("wait"))
    assert [result.lines[0].text[-10:] for result in fight.play_on()] == ["(typed: 1)", "(typed: 2)"]


def test_an_order_is_checked_for_sense_when_given_and_for_legality_when_due(play):
    fight = play.start(source(ubber([{}, {}], [{}, LURKER])))
    for words, complaint in [
        ("dance", "no action"),
        ("wait Ogre", "no target"),
        ("attack Lurker", "no fighter"),
    ]:
        with pytest.raises(BadInput, match=complaint) as refusal:
            fight.do(BRYN, GiveOrder("Bryn", words))
        assert "Lurker" not in str(refusal.value).replace("'Lurker'", "")
    for _ in range(limits.ORDERS):
        fight.do(BRYN, GiveOrder("Bryn", "grapple Ogre", then=True))
    with pytest.raises(BadInput, match=f"at most {limits.ORDERS} orders"):
        fight.do(BRYN, GiveOrder("Bryn", "wait", then=True))
    fight.do(GM, Edit("give", {"who": "Ogre", "what": "sleep"}))
    fight.do(ASH, Act("wait"))
    fight.play_next()
    assert fight.saved.game.fight.heroes[1].holding


def test_an_order_for_the_next_turn_is_not_spent_on_one_that_is_undone(play):
    fight = play.start(source(seppia()))
    fight.do(ASH, Act("wait"))
    fight.do(ASH, GiveOrder("Ash", "flee"))
    fight.do(GM, Undo())
    assert (fight.needs_nobody(), fight.can_redo) == (False, True)


def test_a_phone_shows_nothing_of_an_unseen_enemy_who_acts_just_before_its_hero(play):
    def shown(fight):
        view = fight.view(ASH)
        return view.view.as_json(), view.awaited, view.is_asked, view.moves

    alone = play.start(source(ubber([knows(damage=3)])))
    stalked = play.start(source(ubber([knows(damage=3)], [{}, LURKER | {"speed": 30}])))
    assert (stalked.awaited.who, shown(stalked)) == ("Lurker", shown(alone))
    seen = stalked.view(ASH).revision
    for fight in (alone, stalked):
        fight.do(ASH, Act("move"), fight.view(ASH).revision)
    assert stalked.do(GM, Act("wait")).lines
    assert stalked.view(ASH).revision == seen
    list(stalked.play_on())
    assert shown(stalked) == shown(alone)


def test_an_unseen_enemy_and_the_action_that_it_held_up_are_played_without_a_pause(play):
    fight = play.start(source(ubber([knows(damage=3)], [{}, LURKER | {"speed": 30}])))
    fight.do(ASH, Act("move"))
    assert play.behind() == []
    fight.do(GM, SetTactics("enemies"))
    assert play.behind() == [fight]
    fight.catch_up()
    assert (fight.awaited.who, fight.needs_nobody(), play.behind()) == ("Ogre", True, [])


def test_undoing_a_die_typed_for_tactics_asks_for_it_again_and_leaves_them_on(play):
    fight = play.start(source(seppia()), typed=True)
    fight.do(GM, SetTactics("both"))
    list(fight.play_on())
    first = fight.awaited.roll
    fight.do(GM, Roll(["50"]))
    assert fight.awaited.roll != first
    assert not fight.do(GM, Undo()).notice
    list(fight.play_on())
    assert (fight.awaited.roll, len(fight.levels)) == (first, 2)


def test_a_fight_says_that_it_keeps_its_own_house_rules(play, campaign):
    fight = play.start(source(seppia()))
    assert fight.kept_rules() == []
    campaign.party.set_house_rules(fight.ruleset, {"minimum_damage": 4})
    assert fight.kept_rules() == ["minimum_damage = 1 (elsewhere 4)"]
