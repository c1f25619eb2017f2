import pickle
import subprocess
import sys
from collections import Counter

import pytest
from dice_oracle import NOTATIONS, assert_same_chances, by_icepool, chances_of
from hypothesis import given
from hypothesis import strategies as st

from affray import limits
from affray.dice import D6, D20, HIGHEST, Dice
from affray.dice.distribution import distribution
from affray.dice.notation import AS_SAVED, IN_A_FIGHT, parse
from affray.dice.stream import Stream, high_bits, scramble, seeded, wrapping_add
from affray.dice.throw import Throw
from affray.dice.typed import read_faces, split_rolls, typed_throw
from affray.errors import BadInput, BadRules, TooLarge


@pytest.mark.parametrize("text", NOTATIONS)
def test_a_distribution_in_a_fight_matches_icepool_to_the_last_explosion(text):
    ours, theirs = distribution(parse(text, IN_A_FIGHT)), by_icepool(limits.EXPLOSIONS_IN_A_FIGHT)[text]
    assert_same_chances(ours.as_dict(), theirs)
    assert ours.mean == pytest.approx(float(theirs.mean()))


@pytest.mark.parametrize("text", [text for text in NOTATIONS if "!" in text and text != "8d4kh4!"])
def test_the_odds_of_a_free_roll_follow_explosions_as_far_as_they_show(text):
    assert_same_chances(distribution(parse(text)).as_dict(), by_icepool(50)[text], within=1e-13)


@pytest.mark.parametrize("text", NOTATIONS)
def test_rolls_follow_their_distribution(text):
    expression, stream = parse(text, IN_A_FIGHT), seeded(1)
    chances = chances_of(by_icepool(limits.EXPLOSIONS_IN_A_FIGHT)[text])
    rolled = Counter(Throw(expression).finish(stream).total for _ in range(1500))
    assert rolled.keys() <= chances.keys()
    assert all(abs(rolled[total] / 1500 - chance) < 0.045 for total, chance in chances.items())


@pytest.mark.parametrize(
    ("text", "typed", "shown"),
    [
        ("3d6k2-1", "4 1 6", "[4, (1), 6] − 1 = 9"),
        ("d00", "0 7", "[red 0 white 7] = 7"),
        ("d00", "9+9", "[red 9 white 9] = 99"),
        ("d00", "7", "[red 0 white 7] = 7"),
        ("2d10", "0, 10", "[10, 10] = 20"),
        ("(1d8+2)*2", "5", "([5] + 2) × 2 = 14"),
        ("1d8+2d6+3", "8+1+2", "[8] + [1, 2] + 3 = 14"),
        ("max(1d8!,1d6!)", "8 6 1 6 2", "max([8!+1], [6!+6!+2]) = 14"),
        ("1d6!", "6!3", "[6!+3] = 9"),
        ("2d6ro<3", "1 5 2", "[1→2, 5] = 7"),
        ("1d6r1", "1 1 4", "[1→1→4] = 4"),
        ("3d10!>=8", "0 3 8 9", "[10!+9, 3, 8]>=8 = 3"),
        ("4dF", "-1 0 1 +1", "[-1, 0, 1, 1] = 1"),
        ("4dF", "−1+0+-1-1", "[-1, 0, -1, -1] = -3"),
        ("4dF", "0+0+0+0", "[0, 0, 0, 0] = 0"),
        ("4dF", "0+0+", "[0, 1, 0, 1] = 2"),
        ("4dF+1d6", "+ - 0 + 3", "[1, -1, 0, 1] + [3] = 4"),
        ("2d66", "3 5 61", "[35, 61] = 96"),
        ("d[-3..3]", "-3", "[-3] = -3"),
    ],
)
def test_real_dice_are_read_as_people_type_them_and_the_working_is_shown(text, typed, shown):
    assert str(typed_throw(parse(text), typed)) == shown


@pytest.mark.parametrize(
    ("text", "typed", "complaint"),
    [
        ("d00", "100", "the range is 00 to 99"),
        ("d6", "0", "the range is 1 to 6"),
        ("d6", "-1", "not a roll"),
        ("d6", "3 4", "give one face"),
        ("2d6", "7", r"give 2 faces, such as 3\+4"),
        ("1d8+2d6", "8 7 1", "7 cannot be rolled on 2d6"),
        ("1d8+2d6", "8 3", "must go on with 2d6"),
        ("1d6!", "6", "must go on with 1d6"),
        ("1d6!", "9", "the range is 1 to 6"),
        ("4dF", "2 0 0 0", "the range is -1 to 1"),
        ("4dF", "+-0", "give 4 faces"),
        ("4dF", "+-0++", "give 4 faces"),
        ("d66", "27", "each digit from 1 to 6"),
    ],
)
def test_an_impossible_roll_is_refused(text, typed, complaint):
    with pytest.raises(BadInput, match=complaint):
        typed_throw(parse(text), typed)


def test_real_dice_may_be_given_a_handful_at_a_time():
    dice = parse("1d8+2d6!")
    assert read_faces(dice, "2", read_faces(dice, "6+1", read_faces(dice, "5"))) == (5, 6, 1, 2)


def test_a_line_is_split_into_rolls_at_spaces_but_not_round_a_plus():
    assert split_rolls("42 3 + 4, +-0+ 5 -1+0-1+1 0+ 4") == ["42", "3+4", "+-0+", "5", "-1+0-1+1", "0+4"]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("3d6z", "'z' at position 4"),
        ("2d6 3", "'3' at position 5"),
        ("2d6+", "'\\+' at position 4"),
        ("", "nothing to roll"),
        ("9999999d6", "limit of 1,000 dice"),
        ("600d6+600d6", "limit of 1,000 dice"),
        ("d" + "9" * 5000, "limit of 1,000,000 sides"),
        ("d1!", "explode for ever: the limit"),
        ("0d6", "rolls nothing"),
        ("d0", "rolls nothing"),
        ("2d6k3", "keep from 1 to 2"),
        ("1d8+2d", "'d' at position 6 .* give the die's sides"),
        ("2*(1d8+2", "position 3 .* never closed"),
        ("1d8+2)", "position 6 .* no bracket is open"),
        ("2(1d6)", r"position 2 .* put \+, - or \* before it"),
        ("1d6 x2", r"position 5 .* for a product, write \*"),
        ("1d6/2", "position 4 .* cannot be divided"),
        ("1d6+1.5", "position 6 .* must be whole"),
        ("1d20+5>=15", "position 7 .* goes straight after them"),
        ("2d20+5kh", "position 7 .* straight after dice"),
        ("1d20 attack", "position 6 .* # before a comment"),
        ("1d20 adv dis", "position 10 .* goes once"),
        ("2d20kh adv", "already keeps one die"),
        ("5 adv", "no dice to roll twice"),
        ("max(2d20)", "needs two rolls or more"),
        ("max 1d6", "in brackets"),
        ("1d6,1d8", "position 4 .* inside max"),
        ("1d6r", "position 4 .* give a face"),
        ("3d6>=", "position 4 .* give a face"),
        ("4d6d", "how many to drop"),
        ("1d6!!", "position 5 .* already explode"),
        ("1d6r1r2", "position 6 .* already reroll"),
        ("1d6r7", "never rerolls"),
        ("1d6r<7", "reroll for ever"),
        ("1d6r<6!", "explode for ever"),
        ("2d6>=7", "counts the dice that show >=7, and none can"),
        ("5d10!k3>=8", "cannot also keep"),
        ("(" * 500 + "1", "limit of 20 brackets"),
    ],
)
def test_what_cannot_be_rolled_is_refused_with_the_cause(text, complaint):
    with pytest.raises(BadInput, match=complaint):
        parse(text)


@pytest.mark.parametrize(
    "text", ["1000d1000k500", "d1000000*d1000000", "500d100+500d100", "d1000000+d1000000"]
)
def test_odds_that_would_take_long_are_refused(text):
    with pytest.raises(TooLarge, match="limit"):
        distribution(parse(text))


PIECES = "1 2 6 66 00 d d6 2d4 dF w % k kl dh r ro ! < >= = + - * ( ) max( min( , adv dis # [ .. ] z ²"
sums = st.recursive(
    st.sampled_from(["0", "2", "d4", "2d6!", "3dFr=-1", "4d6kl2<3", "d66", "2d00", "d[0..3]ro>2"]),
    lambda part: st.builds(
        str.format,
        st.sampled_from(["{}+{}", "{}-{}", "({})*({})", "(-{})", "max({},{})", "min({},{})"]),
        part,
        part,
    ),
    max_leaves=6,
)


@given(st.lists(st.sampled_from([*PIECES.split(), " "]), max_size=7).map("".join) | sums)
def test_any_text_is_refused_or_else_is_rolled_and_reads_back_as_it_is_written(text):
    try:
        expression = parse(text, IN_A_FIGHT)
    except BadInput:
        return
    assert expression.lowest <= Throw(expression).finish(seeded(0)).total <= expression.highest
    assert parse(str(expression), AS_SAVED) == expression


def test_like_dice_and_a_number_are_held_in_the_fields_that_rules_may_take_apart():
    parsed = [Dice.parse(text) for text in ("1D6 + 2", "d8-1", "4", "2+1w20 # attack")]
    assert [(dice.number, dice.sides, dice.bonus) for dice in parsed] == [
        (1, 6, 2),
        (1, 8, -1),
        (0, 1, 4),
        (1, 20, 2),
    ]
    assert (parsed[0], Dice(2, 20, keep=HIGHEST).number) == (Dice(1, 6, 2), 2)


@pytest.mark.parametrize(
    "text", ["1d8+2d6", "1d6!", "2d20kh", "4dF", "d00", "d66", "1d6r1", "-1d4", "3d6>=5"]
)
def test_richer_dice_cannot_be_taken_apart(text):
    dice = Dice.parse(text)
    for take_apart in (lambda: dice.number, lambda: dice.sides, lambda: str(dice._replace(sides=8))):
        with pytest.raises(BadRules, match="more than like dice"):
            take_apart()


@pytest.mark.parametrize(
    ("dice", "written", "highest"),
    [
        (Dice(2, 6, 1).times(2), "4d6+1", 25),
        (Dice.parse("1d8+2d6+3").times(2).plus(-1), "1d8+2d6+(1d8+2d6)+2", 42),
        (Dice.parse("1d6r1>=4").times(3), "3d6r1>=4", 3),
        (Dice(2, 20, keep=HIGHEST).times(2), "2d20k1+2d20k1", 40),
        (Dice(5, 10, keep=-3, explodes=True), "5d10!kl3", 330),
        (Dice.parse("1d6!+2").times(0), "2", 2),
        (Dice(1, 66), "1d[1..66]", 66),
        (D6.plus(1).times(-1), "1", 1),
        (D20, "1d20", 20),
    ],
)
def test_rules_make_new_dice_from_any_dice(dice, written, highest):
    assert (str(dice), dice.highest, dice.has_dice) == (written, highest, "d" in written)


def test_dice_mean_the_same_in_another_process():
    code, dice = "import pickle, sys; print(pickle.load(sys.stdin.buffer))", Dice.parse("max(1d8!,1d6!)+2")
    done = subprocess.run(
        [sys.executable, "-c", code], input=pickle.dumps(dice), capture_output=True, check=True
    )
    assert done.stdout.strip() == b"max(1d8!,1d6!)+2"


def test_the_generator_is_splitmix64():
    stream = Stream(1234567)
    stream.below(6)
    assert scramble(stream.position) == wrapping_add(6457827717110365317, 0)
    assert high_bits(-1, 60) == 15
