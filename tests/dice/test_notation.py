from collections import Counter

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from affray.dice import D6, D10, PERCENTILE, Dice, free
from affray.dice.dice import read_faces
from affray.dice.distribution import distribution
from affray.dice.notation import parse, parse_dice
from affray.dice.stream import Stream, high_bits, scramble, seeded, wrapping_add
from affray.errors import BadInput, TooLarge

d = icepool.d
ORACLE = {
    "2D6 + 1": 2 @ d(6) + 1,
    "d20": d(20),
    "4d6k3+2": d(6).highest(4, 3) + 2,
    "4d6 KH 3": d(6).highest(4, 3),
    "4d6d1": d(6).highest(4, 3),
    "2d20kl1": d(20).lowest(2, 1),
    "5d8dh2": d(8).lowest(5, 3),
    "1d8 − 2d4 - 1": d(8) - 2 @ d(4) - 1,
    "-d4": -d(4),
    "d%": d(100),
    "d00": d(100) - 1,
    "2d6!": 2 @ d(6).explode(depth=25),
    "3d4!k2": d(4).explode(depth=30).highest(3, 2),
    "7": icepool.Die([7]),
}


@pytest.mark.parametrize("text", ORACLE)
def test_distributions_match_icepool(text):
    ours, theirs = distribution(parse(text)), ORACLE[text]
    for total in {*ours.totals(), *theirs.outcomes()}:
        assert ours.totals().get(total, 0) == pytest.approx(float(theirs.probability(total)), abs=1e-13)
    assert ours.mean == pytest.approx(float(theirs.mean()))


@pytest.mark.parametrize("text", ORACLE)
def test_rolls_follow_their_distribution(text):
    expression, stream = parse(text), seeded(1)
    rolled = Counter(free.roll(expression, stream).total for _ in range(4000))
    assert all(ORACLE[text].probability(total) for total in rolled)
    assert all(abs(rolled[total] / 4000 - ORACLE[text].probability(total)) < 0.03 for total in ORACLE[text])


def test_a_roll_shows_dropped_dice_and_the_red_and_white_pair():
    assert str(free.roll(parse("3d1k2-1"), seeded(1))) == "[1, 1, (1)] − 1 = 1"
    pair = free.roll(parse("d00"), seeded(1))
    assert str(pair) == f"[red {pair.total // 10} white {pair.total % 10}] = {pair.total}"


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
    ],
)
def test_what_cannot_be_rolled_is_refused_with_the_cause(text, complaint):
    with pytest.raises(BadInput, match=complaint):
        parse(text)


def test_odds_that_would_take_long_are_refused():
    with pytest.raises(TooLarge, match="limit"):
        distribution(parse("1000d1000k500"))


@given(st.text("0123456789dDkhl%!+-− z²", max_size=12))
def test_any_text_is_rolled_or_refused(text):
    try:
        expression = parse(text)
    except BadInput:
        return
    assert str(free.roll(expression, seeded(0))).count("=") == 1


def test_a_sheet_takes_like_dice_and_a_number_only():
    assert [parse_dice(text) for text in ("1D6 + 2", "d8-1", "4")] == [
        Dice(1, 6, 2),
        Dice(1, 8, -1),
        Dice(0, 1, 4),
    ]
    for text in ("4d6k3", "1d6+1d4", "d6!", "5-1d4"):
        with pytest.raises(BadInput, match="too much here"):
            parse_dice(text)


@pytest.mark.parametrize(("typed", "face"), [("07", 7), ("7", 7), ("0 7", 7), ("00", 0), ("9+9", 99)])
def test_a_percentile_roll_as_people_type_it(typed, face):
    assert read_faces(PERCENTILE, typed) == (face,)


@pytest.mark.parametrize(
    ("dice", "typed", "complaint"),
    [
        (PERCENTILE, "100", "the range is 00 to 99"),
        (D6, "0", "the range is 1 to 6"),
        (D6, "-1", "not a roll"),
        (Dice(2, 6), "7", "give 2 faces, such as 3\\+4"),
    ],
)
def test_an_impossible_roll_is_refused(dice, typed, complaint):
    with pytest.raises(BadInput, match=complaint):
        read_faces(dice, typed)


def test_a_d10_shows_its_ten_as_0():
    assert read_faces(D10, "0") == read_faces(D10, "10") == (10,)


def test_the_generator_is_splitmix64():
    stream = Stream(1234567)
    stream.below(6)
    assert scramble(stream.position) == wrapping_add(6457827717110365317, 0)
    assert high_bits(-1, 60) == 15
