import pytest

from affray.dice import Dice
from affray.dice.notation import parse
from affray.dice.stream import Stream
from affray.errors import BadInput
from affray.play.campaign import CampaignInPlay
from affray.play.commands import Act, Roll
from affray.play.seats import GM
from affray.referee.log import Request
from affray.referee.runner import DiceSource, Referee, typed_roll
from support import knows, source, ubber


@pytest.mark.parametrize(
    ("dice", "typed", "total"),
    [("3d6", "=3", 3), ("3d6+2", " = 18 ", 20), ("1d8+2d6-1", "=20", 19), ("4dF", "=-4", -4)],
)
def test_dice_that_are_added_up_can_be_given_as_their_sum_without_the_bonus(dice, typed, total):
    assert typed_roll(Request(parse(dice), "damage", None), typed).throw.total == total


@pytest.mark.parametrize(
    ("dice", "typed", "complaint"),
    [
        ("3d6+2", "=19", "from 3 to 18"),
        ("3d6", "=4 5", "from 3 to 18"),
        ("3d6", "11", "as a total, such as =11"),
        *((dice, "=5", "give each die's face") for dice in ("1d6", "2d6!", "4d6k3", "2d6*2", "6d6>=5")),
    ],
)
def test_a_total_is_refused_if_it_is_impossible_unmarked_or_would_not_be_enough(dice, typed, complaint):
    with pytest.raises(BadInput, match=complaint):
        typed_roll(Request(parse(dice), "damage", None), typed)


@pytest.mark.parametrize("roll", ["roll_faces", "roll_in_order"])
def test_rules_that_look_at_each_die_take_no_total(play, roll):
    game = play.start(source(ubber([{}]))).saved.game
    Referee(game, DiceSource(Stream(), offered=["=11"]))
    with pytest.raises(BadInput, match="face"):
        getattr(game.fight, roll)(Dice(3, 6), "luck", None)


def test_a_total_is_saved_and_told_as_it_was_given(play, campaign):
    fight = play.start(source(ubber([knows(damage="3d6")], [{"hp": 50}])), typed=True)
    fight.do(GM, Act("move"))
    fight.do(GM, Roll(["=11"]))
    fight = CampaignInPlay(campaign).fight(fight.id)
    [ash], [ogre] = fight.saved.game.fight.heroes, fight.saved.game.fight.enemies
    assert ogre.hp == 50 - 11 - ash.sheet.strength
    assert any("(typed: 11)" in line.text for line in fight.view(GM).view.log)
