import pytest

from affray.errors import Ambiguous, BadInput, Illegal, Stale
from affray.referee import hand, steps
from affray.referee.runner import OwnDice
from affray.referee.snapshot import state_of
from support import seppia, source, ubber

ATTACK = steps.act(move="attack")


def texts(view):
    return [("undone: " if line.undone else "") + line.text for line in view.log]


@pytest.mark.parametrize(
    ("dice", "complaint"),
    [
        ("42", "too few dice: roll 2 is wanted too, Guard's d00 for defence"),
        ("70 12", "too many dice: 12 left over. This action takes Ash's d00 for attack"),
        ("42 100", "the range is 00 to 99. The roll wanted is Guard's d00 for defence"),
    ],
)
def test_wrong_dice_change_nothing_and_the_message_says_which_roll_is_wanted(campaign, dice, complaint):
    fight = campaign.start(source(seppia()))
    before = fight.revision, fight.stream.position
    with pytest.raises(BadInput, match=complaint):
        fight.do(ATTACK, dice.split())
    assert (campaign.fight().revision, campaign.fight().stream.position) == before


def test_dice_for_an_action_are_not_used_for_what_follows_it(campaign):
    fight = campaign.start(source(ubber([{"class": "knight"}], [{"speed": 11}])))
    fight.do(steps.act(move="wait"))
    rolls = [
        roll
        for line in fight.do(steps.auto(), ["4"])
        for sentence in line.sentences
        for roll in sentence.rolls
    ]
    assert [(roll.request.why, roll.typed) for roll in rolls] == [("damage", True), ("guard", False)]


def test_a_step_that_waits_is_saved_with_its_rolls_and_is_undone_as_one(campaign):
    fight = campaign.start(source(seppia([{"exp": 95}], [{"hp": 11}])), own_dice=True)
    start = state_of(fight.game)
    fight.do(ATTACK)
    for roll, wanted in [
        ("01", "Guard's d00 for defence"),
        ("61", "the GM's d00 for gold"),
        (None, "Ash's 3d6 for level up stats"),
        ("1+1+1", "Ash's 1d10 for level up hp"),
    ]:
        campaign.fight().roll([roll])
        assert (str(campaign.fight().waits_for), campaign.fight().game.outcome) == (wanted, None)
    with pytest.raises(Illegal, match="waiting for Ash's 1d10"):
        campaign.fight().do(hand.heal(who="Ash", amount=1))
    campaign.fight().roll(["0"])
    fight.reload()
    assert (fight.game.outcome.key, fight.game.fight.heroes[0].sheet.hp) == ("victory", 110)
    assert [text.count("(typed") for text in texts(fight.view())] == [0, 1, 0, 0, 0, 1]
    fight.undo()
    assert (state_of(fight.game), fight.waits_for) == (start, None)


def test_only_those_with_their_own_dice_are_waited_for(campaign):
    fight = campaign.start(source(seppia(attack_table={"full": "00-99"})))
    fight.set_own_dice(OwnDice().switch("Guard", on=True))
    fight.do(ATTACK)
    [attack_roll] = fight.view().log[-1].sentences[0].rolls
    assert str(fight.waits_for) == "Guard's d00 for defence"
    fight.roll(["61"])
    assert fight.view().log[-1].sentences[0].rolls == (attack_roll,)


def test_a_roll_that_is_undone_stays_in_the_log_and_is_made_afresh(campaign):
    fight = campaign.start(source(seppia(attack_table={"miss": "00-99"})), seed=1)
    [first] = fight.do(ATTACK)
    fight.undo()
    [second] = fight.do(ATTACK)
    assert first.text != second.text
    assert texts(fight.view()) == ["Round 1", f"undone: {first.text}", second.text]


def test_redo_goes_as_deep_as_undo_until_something_else_is_done(campaign):
    states = [state_of(campaign.start(source(seppia()), seed=2).game)]
    for _ in range(5):
        campaign.fight().do(steps.auto())
        states.append(state_of(campaign.fight().game))
    for move, expected in (("undo", states[-2::-1]), ("redo", states[1:])):
        for state in expected:
            getattr(campaign.fight(), move)()
            assert state_of(campaign.fight().game) == state
        with pytest.raises(Illegal, match=f"nothing to {move}"):
            getattr(campaign.fight(), move)()
    campaign.fight().undo()
    campaign.fight().do(steps.auto())
    with pytest.raises(Illegal, match="nothing to redo"):
        campaign.fight().redo()


def test_a_mistyped_die_of_the_opening_can_be_typed_again(campaign):
    fight = campaign.start(source(ubber([{"class": "knight"}])), own_dice=True)
    fight.roll(["1"])
    fight.undo()
    fight.roll(["6"])
    assert fight.game.fight.heroes[0].guard_up


def test_of_two_who_act_at_once_the_loser_is_told(campaign):
    one, other = campaign.start(source(seppia())), campaign.fight()
    one.do(steps.act(move="wait"))
    for too_late in (lambda: other.do(steps.act(move="wait")), other.redo):
        with pytest.raises(Stale, match="somebody else acted first"):
            too_late()
    assert texts(campaign.fight().view()) == ["Round 1", "Ash waits."]


def test_several_fights_can_be_open_and_none_is_guessed_at(campaign):
    first, second = (campaign.start(source(seppia(), title)) for title in ("Cellar", "Attic"))
    with pytest.raises(Ambiguous, match=r"1 \(Cellar\) or 2 \(Attic\)"):
        campaign.fight()
    assert (campaign.fight("cell").id, campaign.fight(2).id) == (first.id, second.id)
    second.do(steps.end())
    assert campaign.fight().id == first.id
    with pytest.raises(Ambiguous):
        campaign.fight(or_just_ended=True)
