import pytest
from scenarios import ASH, BRYN

from affray import Campaign
from affray.engine.effort import Effort
from affray.engine.job import Job
from affray.errors import BadInput, Illegal, Stale
from affray.kit import Side
from affray.kit.levels import Level
from affray.play.answers import Answer, LeaveAnswer, TakeBackAnswer, questions_for
from affray.play.campaign import CampaignInPlay
from affray.play.commands import Act, Auto, GiveOrder, Roll, SetLevel, SetOwnDice
from affray.play.edits import Edit
from affray.play.forecast import odds_from, position_of
from affray.play.posts import write_post
from affray.play.seats import GM, SPECTATOR
from affray.play.undoing import Redo, Undo
from affray.play.views import Awaited

NO_TOKENS = {"tokens": 0}


def hp(fight):
    return [one.hp for one in fight.view(GM).view.fighters]


def waits_for(fight):
    return str(fight.awaited.asks or fight.awaited.roll or fight.awaited.who)


def ogre_attacks(duel, **options):
    fight = duel(enemies=[NO_TOKENS], **options)
    fight.do(GM, Act("attack", ["1"]))
    fight.do(GM, Act("attack Ash", ["4"]))
    return fight


def test_a_question_waits_among_typed_dice_and_outlasts_a_restart_at_every_point(duel):
    fight = duel(typed=True)
    for command, wanted in [
        (Act("attack"), "Ash's 1d4 for damage"),
        (Roll(["4"]), "Ogre's choice for defence (parry or take it)"),
        (Answer("par"), "Ogre's 1d2 for defence"),
        (Roll(["2"]), "Ogre's choice for riposte (yes or no)"),
        (Answer("yes"), "Ogre"),
    ]:
        fight.do(GM, command)
        fight = CampaignInPlay(Campaign()).fight(fight.id)
        assert waits_for(fight) == wanted
    assert hp(fight) == [19, 18]
    assert [line.text[:10] for line in fight.view(GM).view.log] == [
        "Round 1",
        "Ash rolls ",
        "Ogre answe",
        "Ogre rolls",
        "Ogre answe",
    ]


def test_only_its_own_player_or_the_gm_answers_and_only_once(duel):
    fight = ogre_attacks(duel)
    shown = fight.view(ASH)
    assert (shown.is_asked, fight.view(SPECTATOR).is_asked) == (True, False)
    for seat, command, error, why in [
        (ASH, Answer("duck"), BadInput, "choose from parry or take it"),
        (ASH, Act("attack"), Illegal, "not your turn"),
        (GM, Answer("parry", by="Ogre"), Illegal, "not for Ogre"),
        (GM, Edit("heal", {"who": "Ash", "amount": 1}), Illegal, "give that answer first"),
    ]:
        with pytest.raises(error, match=why):
            fight.do(seat, command)
    fight.do(ASH, Answer("parry", ["2"]), shown.revision)
    with pytest.raises(Stale):
        fight.do(ASH, Answer("auto"), shown.revision)
    assert waits_for(fight) == "Ash's choice for riposte (yes or no)"


def test_undo_goes_back_to_each_question_with_its_dice_even_in_a_turn_that_tactics_took(duel):
    fight = duel(enemies=[NO_TOKENS])
    fight.do(GM, SetLevel(Side.ENEMIES, Level.STANDARD))
    fight.do(GM, Act("attack", ["1"]))
    list(fight.play_on())
    seen = [(waits_for(fight), hp(fight))]
    for answer in (Answer("parry", ["2"]), Answer("yes")):
        fight.do(ASH, answer)
        seen.append((waits_for(fight), hp(fight)))
    told = [line.text for line in fight.view(GM).view.log]
    for _ in range(2):
        for command, states in ((Undo(), seen[1::-1]), (Redo(), seen[1:])):
            for state in states:
                fight.do(GM, command)
                assert (waits_for(fight), hp(fight), fight.needs_nobody()) == (*state, False)
    assert [line.text for line in fight.view(GM).view.log if not line.undone] == told
    for _ in range(3):
        fight.do(GM, Undo())
    assert (waits_for(fight), hp(fight), fight.levels) == ("Ash", [20, 20], {Side.ENEMIES: Level.STANDARD})


@pytest.mark.parametrize(
    ("dice", "answer", "then", "ogre"),
    [
        ("4 1", "parry", "Ogre", 17),
        ("4 1", "take it", "Ogre", 16),
        ("4 3", "parry", "Ogre's 1d2 for defence", 20),
    ],
)
def test_dice_given_with_an_action_carry_on_past_a_question_if_they_fit(duel, dice, answer, then, ogre):
    fight = duel()
    fight.do(GM, Act("attack", dice.split()))
    fight.do(GM, Answer(answer))
    assert (waits_for(fight), hp(fight)[1]) == (then, ogre)


def test_players_learn_nothing_of_an_enemys_question(duel):
    fight = duel()
    fight.do(GM, LeaveAnswer("Ogre", "yes"))
    fight.do(ASH, Act("attack"))
    assert fight.awaited.asks.who == "Ogre"
    for seat in (ASH, SPECTATOR):
        shown = fight.view(seat)
        assert (shown.awaited, shown.is_asked, shown.standing) == (Awaited("word"), False, ())
        assert "parry" not in repr(shown)
    with pytest.raises(Illegal, match="no answer of yours"):
        fight.do(ASH, Answer("parry"))
    assert all("parry" not in write_post(fight, "all", kind).text for kind in ("markdown", "json"))
    assert write_post(fight, "new", "markdown").text.endswith("Round 1: over to the GM.")


def test_a_post_says_who_is_asked_what_and_a_past_round_keeps_its_answers(duel):
    fight = ogre_attacks(duel)
    assert (
        "waiting for Ash's choice for defence (parry or take it)" in write_post(fight, "new", "bbcode").text
    )
    fight.do(ASH, Answer("take it"))
    assert "| Ash | heroes | 16/20 |" in write_post(fight, (1, 1), "markdown").text


def test_a_side_that_plays_itself_and_a_turn_left_to_tactics_are_not_asked(duel):
    fight = duel()
    fight.do(GM, SetOwnDice(["Ogre"]))
    fight.do(GM, SetLevel(Side.ENEMIES, Level.STANDARD))
    fight.do(GM, Auto())
    assert waits_for(fight) == "Ogre's 1d2 for defence"


def test_a_standing_answer_keeps_a_forum_game_going_until_it_is_taken_back(duel):
    fight = duel(heroes=[{}, {}], enemies=[NO_TOKENS | {"prefers": "Ash"}])
    assert questions_for(fight, ASH, "Ash") == {"defence": ["parry", "take it"], "riposte": ["yes", "no"]}
    with pytest.raises(BadInput, match="for defence, parry or take it; for riposte, yes or no"):
        fight.do(ASH, LeaveAnswer("Ash", "duck"))
    with pytest.raises(Illegal, match="only for their own hero"):
        fight.do(BRYN, LeaveAnswer("Ash", "parry"))
    assert fight.do(ASH, LeaveAnswer("Ash", "take")).notice == "Ash's standing answer for defence: take it."
    assert (len(fight.view(ASH).standing), fight.view(BRYN).standing) == (1, ())
    fight.do(GM, SetLevel(Side.ENEMIES, Level.STANDARD))

    def play_a_round():
        for hero in ("Ash", "Bryn"):
            fight.do(GM, GiveOrder(hero, "attack"))
        list(fight.play_on())
        return fight.awaited.kind

    assert play_a_round() == "action"
    fight.do(ASH, TakeBackAnswer("Ash"))
    assert play_a_round() == "answer"
    fight.do(ASH, LeaveAnswer("Ash", "auto"))
    assert (fight.awaited.kind, fight.saved.game.named("Ash").spent) == ("action", 1)


def test_while_a_question_waits_the_odds_are_from_before_its_step(duel):
    fight = duel([{"hp": 5}], [{"hp": 5}])
    before = position_of(fight)
    fight.do(GM, Act("attack"))
    assert position_of(fight) == before
    assert 0 < odds_from(before, Effort(method="exact"), 1, Job()).odds.outcomes["victory"] < 1


def test_the_log_has_an_answer_while_the_roll_after_it_is_awaited(duel):
    fight = duel(typed=True)
    for command in (Act("attack"), Roll(["4"]), Answer("parry")):
        fight.do(GM, command)
    so_far = fight.view(GM).view.log[-1].text.partition(" (typed")[0]
    assert so_far.endswith('Ogre answers "defence": parry.')
    fight.do(GM, Roll(["2"]))
    assert sum(line.text.count('answers "defence"') for line in fight.view(GM).view.log) == 1


def test_a_front_end_can_have_the_look_ahead_done_meanwhile(duel, campaign):
    to_do = []
    fight = CampaignInPlay(campaign, meanwhile=to_do.append).fight(duel().id)
    assert questions_for(fight, ASH, "Ash") == questions_for(fight, ASH, "Ash") == {}
    [look_ahead] = to_do
    look_ahead()
    assert "defence" in questions_for(fight, ASH, "Ash")
