"""The chance of each total of a roll."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from affray import limits
from affray.dice.expression import Expression, Op
from affray.dice.pool import Pool
from affray.errors import TooLarge

Chances = NDArray[np.float64]
Totals = NDArray[np.int64]

NEGLIGIBLE = 1e-15
"""A die that may explode more often than in a fight is followed until one more is less likely than this."""

_COST_OF_A_CALL = 3_000  # of NumPy, in the time of one multiplication
_COST_OF_SORTING = 100  # for each item


@dataclass(frozen=True)
class Distribution:
    totals: Totals
    """Those that can come up, from the lowest."""
    chances: Chances

    @classmethod
    def of_run(cls, lowest: int, chances: Chances) -> "Distribution":
        """From the chance of `lowest`, and of each total above it."""
        possible = np.flatnonzero(chances)
        return cls(lowest + possible, chances[possible])

    @classmethod
    def of_ways(cls, totals: Totals, chances: Chances) -> "Distribution":
        """From totals in any order, of which some may be equal."""
        distinct, places = np.unique(totals.ravel(), return_inverse=True)
        merged = np.bincount(places, chances.ravel()).astype(np.float64)
        return cls(distinct[merged > 0], merged[merged > 0])

    @property
    def lowest(self) -> int:
        return int(self.totals[0])

    @property
    def width(self) -> int:
        return int(self.totals[-1]) - self.lowest + 1

    @property
    def mean(self) -> float:
        return self.lowest + float(self.chances @ (self.totals - self.lowest))

    def as_run(self) -> Chances:
        run = np.zeros(self.width)
        run[self.totals - self.lowest] = self.chances
        return run

    def as_dict(self) -> dict[int, float]:
        return dict(zip(self.totals.tolist(), self.chances.tolist(), strict=True))

    def negated(self) -> "Distribution":
        return Distribution(-self.totals[::-1], self.chances[::-1])

    def below(self, totals: Totals, or_equal: bool = False) -> Chances:
        """The chance of less than each of these."""
        places = np.searchsorted(self.totals, totals, "right" if or_equal else "left")
        return np.append(0.0, np.cumsum(self.chances))[places]


def distribution(expression: Expression) -> Distribution:
    work = _Work()
    work.add(sum(map(_work_of, expression.pools)))
    return expression.fold(
        lambda place: _of_pool(expression.pools[place]),
        lambda number: Distribution.of_run(number, np.ones(1)),
        work.combine,
    )


class _Work:
    """Each step is counted before it is taken."""

    def __init__(self) -> None:
        self.steps = 0

    def add(self, steps: int) -> None:
        self.steps += steps
        if self.steps > limits.ROLL_ODDS_WORK:
            raise TooLarge(
                f"the odds of this roll would take {self.steps:,} steps or more, past the limit of "
                f"{limits.ROLL_ODDS_WORK:,}: use fewer or smaller dice"
            )

    def combine(self, op: Op, left: Distribution, right: Distribution) -> Distribution:
        if op is Op.SUBTRACT:
            return self.combine(Op.ADD, left, right.negated())
        if op is Op.MIN:
            return self.combine(Op.MAX, left.negated(), right.negated()).negated()
        if op is Op.MAX:
            self.add(_COST_OF_SORTING * (len(left.totals) + len(right.totals)))
            left_wins = left.chances * right.below(left.totals, or_equal=True)
            right_wins = right.chances * left.below(right.totals)
            return Distribution.of_ways(
                np.append(left.totals, right.totals), np.append(left_wins, right_wins)
            )
        pair_by_pair = _COST_OF_SORTING * len(left.totals) * len(right.totals)
        as_runs = left.width * right.width + 10 * (left.width + right.width)
        if op is Op.ADD and as_runs < pair_by_pair:
            self.add(as_runs)
            return Distribution.of_run(left.lowest + right.lowest, np.convolve(left.as_run(), right.as_run()))
        self.add(pair_by_pair)
        totals = (np.add if op is Op.ADD else np.multiply).outer(left.totals, right.totals)
        return Distribution.of_ways(totals, np.outer(left.chances, right.chances))


def _of_pool(pool: Pool) -> Distribution:
    die = _one_die(pool)
    scores = die.totals
    if pool.counted and not pool.counts_each_throw:
        scores = ((pool.counted.low <= scores) & (scores <= pool.counted.high)).astype(np.int64)
    least = int(scores.min())
    if pool.keep:
        return Distribution.of_run(pool.kept * least, _sum_of_kept(pool, scores - least, die.chances))
    one, run = np.bincount(scores - least, die.chances), np.ones(1)
    for _ in range(pool.number):
        run = np.convolve(run, one)
    return Distribution.of_run(pool.number * least, run)


def _one_die(pool: Pool) -> Distribution:
    """What it is worth, once it has been rerolled and has exploded."""
    faces = np.array(pool.faces) if pool.is_d66 else np.arange(pool.lowest_face, pool.top_face + 1)
    chances = np.full(pool.sides, 1 / pool.sides)
    if pool.rerolled:
        stands = (faces < pool.rerolled.low) | (faces > pool.rerolled.high)
        chances = (stands + np.mean(~stands)) / pool.sides if pool.rerolls_once else stands / stands.sum()
    worths = faces
    if pool.counted and pool.counts_each_throw:
        worths = ((pool.counted.low <= faces) & (faces <= pool.counted.high)).astype(np.int64)
    explosions = np.arange(_explosions_followed(pool) + 1)
    ways = np.outer(chances[-1] ** explosions, chances)
    ways[:-1, -1] = 0  # the top face ends only the last throw that is allowed
    totals = np.add.outer(explosions * worths[-1], worths)
    lowest = int(totals.min())
    return Distribution.of_run(
        lowest, np.bincount((totals - lowest).ravel(), ways.ravel()).astype(np.float64)
    )


def _explosions_followed(pool: Pool) -> int:
    if pool.explosions <= limits.EXPLOSIONS_IN_A_FIGHT or pool.rerolled:
        return pool.explosions
    return min(pool.explosions, math.ceil(math.log(NEGLIGIBLE, 1 / pool.sides)))


def _sum_of_kept(pool: Pool, scores: Totals, chances: Chances) -> Chances:
    """Deal the dice out to the faces, best face first, until as many are dealt as are kept."""
    if pool.keep < 0:
        scores, chances = scores[::-1], chances[::-1]
    width = pool.kept * int(scores.max()) + 1
    totals = np.zeros(width)
    by_dice_dealt = np.zeros((pool.kept, width))
    by_dice_dealt[0, 0] = 1
    among_this_or_worse = chances / np.cumsum(chances)
    for score, chance in zip(scores[::-1].tolist(), among_this_or_worse[::-1].tolist(), strict=True):
        before, by_dice_dealt = by_dice_dealt, np.zeros_like(by_dice_dealt)
        for dealt, sums in enumerate(before):
            wanted = pool.kept - dealt
            showing = _binomial(pool.number - dealt, chance)
            for more in range(wanted):
                by_dice_dealt[dealt + more, more * score :] += showing[more] * sums[: width - more * score]
            totals[wanted * score :] += showing[wanted:].sum() * sums[: width - wanted * score]
    return totals


def _binomial(tries: int, chance: float) -> Chances:
    from scipy.special import binom

    hits = np.arange(tries + 1)
    return np.asarray(binom(tries, hits) * chance**hits * (1 - chance) ** (tries - hits))


def _work_of(pool: Pool) -> int:
    throws = 1 + _explosions_followed(pool)
    faces = throws * pool.sides
    span = (
        throws + 1 if pool.counted else pool.top_face - pool.face(0) + 1 + (throws - 1) * abs(pool.top_face)
    )
    width = pool.kept * span
    if pool.keep:
        return faces * pool.kept * (pool.kept * (width + _COST_OF_A_CALL) + 200 * pool.number)
    return (
        30 * (faces + span + throws * abs(pool.top_face) * (throws > 1)) + (pool.kept - 1) * span * width // 2
    )
