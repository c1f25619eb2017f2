"""Each notation, and what icepool makes of it."""

from functools import cache

import icepool
import pytest
from icepool import Die, d


@cache
def by_icepool(depth):
    """With dice that explode at most so often."""

    def exploding(die):
        return die.explode(depth=depth)

    fate, d66 = Die([-1, 0, 1]), 10 * d(6) + d(6)
    ten_again = Die([0] * 7 + [1, 1, 1 + icepool.Again], again_depth=depth, again_end=0)
    return {
        "7": Die([7]),
        "2D6 + 1": 2 @ d(6) + 1,
        "1d8+2d6+3": d(8) + 2 @ d(6) + 3,
        "1d20+-5": d(20) - 5,
        "1d8 − 2d4 - 1": d(8) - 2 @ d(4) - 1,
        "-d4": -d(4),
        "(1d8+2)*2": (d(8) + 2) * 2,
        "2+1d4*1d6-(1d3-1d2)": 2 + d(4) * d(6) - (d(3) - d(2)),
        "1d6*1000+1d4*-2": d(6) * 1000 - d(4) * 2,
        "1d20+5 # attack, 1d6": d(20) + 5,
        "1d6r1": d(6).reroll([1], depth="inf"),
        "2d6r>4": 2 @ d(6).reroll([5, 6], depth="inf"),
        "2d6ro<3": 2 @ d(6).reroll([1, 2], depth=1),
        "1d8ro<=3": d(8).reroll([1, 2, 3], depth=1),
        "4d6r1k3": d(6).reroll([1], depth="inf").highest(4, 3),
        "10d10>=8": 10 @ (d(10) >= 8),
        "5d6>4+1": 5 @ (d(6) > 4) + 1,
        "5d6<3": 5 @ (d(6) < 3),
        "3d6=6": 3 @ (d(6) == 6),
        "4d6kl2>=4": d(6).pool(4).lowest(2).keep_outcomes([4, 5, 6]).size(),
        "3d10!>=8": 3 @ ten_again,
        "3d6!>=8": 3 @ (exploding(d(6)) >= 8),
        "1d10!": exploding(d(10)),
        "2d2!": 2 @ exploding(d(2)),
        "1d6r1!": exploding(d(6).reroll([1], depth="inf")),
        "1d4!ro1": exploding(d(4).reroll([1], depth=1)),
        "max(1d8!,1d6!)": icepool.highest(exploding(d(8)), exploding(d(6))),
        "min(1d8, 1d6+1, 5)": icepool.lowest(d(8), d(6) + 1, 5),
        "8d4kh4!": exploding(d(4)).highest(8, 4),
        "3d4!k2": exploding(d(4)).highest(3, 2),
        "4d6k3+2": d(6).highest(4, 3) + 2,
        "5d6 KH 3": d(6).highest(5, 3),
        "4d6d1": d(6).highest(4, 3),
        "5d8dh2": d(8).lowest(5, 3),
        "2d20kh": d(20).highest(2, 1),
        "2d20kl": d(20).lowest(2, 1),
        "1d20+5 adv": d(20).highest(2, 1) + 5,
        "1d4+1d20 dis": d(4) + d(20).lowest(2, 1),
        "2d6+1 advantage": (2 @ d(6)).highest(2, 1) + 1,
        "4dF": 4 @ fate,
        "4dFr=-1k2": fate.reroll([-1], depth="inf").highest(4, 2),
        "1W6": d(6),
        "d66": d66,
        "2d66kl": d66.lowest(2, 1),
        "d[1..66]": d(66),
        "2d[-2..3]": 2 @ (d(6) - 3),
        "d%": d(100),
        "d00": d(100) - 1,
    }


NOTATIONS = list(by_icepool(1))


def chances_of(die):
    return {int(total): count / die.denominator() for total, count in die.items() if count}


def assert_same_chances(ours, die, within=0.0):
    theirs = chances_of(die)
    for total in {*ours, *theirs}:
        assert ours.get(total, 0) == pytest.approx(theirs.get(total, 0), rel=1e-9, abs=within), total
