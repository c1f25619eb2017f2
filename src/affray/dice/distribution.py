"""The chance of each total of a roll."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from affray import limits
from affray.dice.dice import faces_of
from affray.dice.notation import Expression, Term
from affray.errors import TooLarge

Chances = NDArray[np.float64]

NEGLIGIBLE = 1e-15
"""An exploding die is followed until one more explosion is less likely than this."""

_COST_OF_A_CALL = 3_000  # of NumPy, in the time of one multiplication


@dataclass(frozen=True)
class Distribution:
    lowest: int
    chances: Chances
    """Of `lowest`, and of each total above it."""

    @property
    def mean(self) -> float:
        return self.lowest + float(self.chances @ np.arange(len(self.chances)))

    def totals(self) -> dict[int, float]:
        return {self.lowest + at: chance for at, chance in enumerate(self.chances.tolist()) if chance}


def distribution(expression: Expression) -> Distribution:
    _refuse_long_work(expression)
    lowest, chances = expression.constant, np.ones(1)
    for term in expression.terms:
        die = _one_die(term)
        totals = _sum_of(term.kept, die) if term.kept == term.dice.number else _sum_of_kept(term, die)
        least = term.kept * term.dice.lowest_face
        lowest += least if term.sign > 0 else -(least + len(totals) - 1)
        chances = np.convolve(chances, totals[:: term.sign])
    return Distribution(lowest, chances)


def _sum_of(number: int, die: Chances) -> Chances:
    chances = np.ones(1)
    for _ in range(number):
        chances = np.convolve(chances, die)
    return chances


def _explosions_followed(term: Term) -> int:
    return math.ceil(math.log(NEGLIGIBLE, 1 / term.dice.sides)) if term.explodes else 0


def _width_of_one_die(term: Term) -> int:
    return term.dice.sides + _explosions_followed(term) * faces_of(term.dice)[-1]


def _one_die(term: Term) -> Chances:
    sides, last = term.dice.sides, _explosions_followed(term)
    chances = np.zeros(_width_of_one_die(term))
    for explosions in range(last + 1):
        start = explosions * faces_of(term.dice)[-1]
        chances[start : start + sides - (explosions < last)] += (1 / sides) ** (explosions + 1)
    return chances


def _sum_of_kept(term: Term, die: Chances) -> Chances:
    """Deal the dice out to the faces, best face first, until as many are dealt as are kept."""
    if not term.keeps_highest:
        die = die[::-1]
    width = term.kept * (len(die) - 1) + 1
    totals = np.zeros(width)
    by_dice_dealt = np.zeros((term.kept, width))
    by_dice_dealt[0, 0] = 1
    this_or_lower = np.cumsum(die)
    for face in np.flatnonzero(die)[::-1]:
        before, by_dice_dealt = by_dice_dealt, np.zeros_like(by_dice_dealt)
        for dealt, sums in enumerate(before):
            wanted = term.kept - dealt
            showing = _binomial(term.dice.number - dealt, float(die[face] / this_or_lower[face]))
            for more in range(wanted):
                by_dice_dealt[dealt + more, more * face :] += showing[more] * sums[: width - more * face]
            totals[wanted * face :] += showing[wanted:].sum() * sums[: width - wanted * face]
    return totals if term.keeps_highest else totals[::-1]


def _binomial(tries: int, chance: float) -> Chances:
    from scipy.special import binom

    hits = np.arange(tries + 1)
    return np.asarray(binom(tries, hits) * chance**hits * (1 - chance) ** (tries - hits))


def _refuse_long_work(expression: Expression) -> None:
    work, width_so_far = 0, 1
    for term in expression.terms:
        faces = _width_of_one_die(term)
        width = term.kept * faces
        if term.kept < term.dice.number:
            work += faces * term.kept * (term.kept * (width + _COST_OF_A_CALL) + 200 * term.dice.number)
        else:
            work += (term.kept - 1) * faces * width // 2
        work += width_so_far * width
        width_so_far += width
    if work > limits.ROLL_ODDS_WORK:
        raise TooLarge(
            f"the odds of this roll would take {work:,} steps, past the limit of "
            f"{limits.ROLL_ODDS_WORK:,}: use fewer or smaller dice"
        )
