"""What rules ask of dice, and the chance of each answer. This is rule code, but for how a Spread is made."""

from dataclasses import dataclass
from enum import IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from affray.dice import Dice
from affray.dice.dice import expression_of, pool_of, successes_in
from affray.dice.distribution import distribution
from affray.dice.expression import Expression, Op
from affray.dice.stream import FIRST_MULTIPLIER, wrapping_add, wrapping_multiply

NO_DICE = Dice(0, 1)


class Answer(IntEnum):
    TOTAL = auto()
    SUCCESSES = auto()
    FACES = auto()


class Asked(NamedTuple):
    """Bonuses are left for the asker to add."""

    dice: Dice
    answer: Answer = Answer.TOTAL
    needed: int = 0
    """For a success."""
    less: Dice = NO_DICE
    """What is taken from the total."""


NOTHING_ASKED = Asked(NO_DICE)


def key_of(asked: Asked) -> int:
    """A 64-bit digest, which is quicker to look for."""
    key = wrapping_add(wrapping_multiply(asked.answer.value, FIRST_MULTIPLIER), asked.needed)
    return _with_dice(_with_dice(key, asked.dice), asked.less)


def _with_dice(key: int, dice: Dice) -> int:
    number, sides, _, lowest_face, keep, explodes, repeats, formula, _ = dice
    for word in (number, sides, lowest_face, keep, int(explodes), repeats, formula):
        key = wrapping_add(wrapping_multiply(key, FIRST_MULTIPLIER), word)
    return key


def expression_for(asked: Asked) -> Expression:
    if asked.answer is Answer.SUCCESSES:
        return successes_in(asked.dice, asked.needed)
    if asked.answer is Answer.FACES:
        return Expression.of_pool(pool_of(asked.dice))
    return expression_of(asked.dice).combined(Op.SUBTRACT, expression_of(asked.less)).without_bonus


@dataclass(frozen=True)
class Spread:
    """The totals that can come up, from the lowest, and their chances. For FACES, those of one die."""

    key: int
    dice: int
    totals: tuple[int, ...]
    exactly: tuple[float, ...]
    under: tuple[float, ...]
    at_least: tuple[float, ...]

    def between(self, low: int, high: int) -> float:
        """From place `low` up to but not `high`, by way of the thinner tail, which loses the fewest digits."""
        if self.under[high] < self.at_least[low]:
            return self.under[high] - self.under[low]
        return self.at_least[low] - self.at_least[high]


@lru_cache(maxsize=1024)
def spread_for(asked: Asked) -> Spread:
    expression = expression_for(asked)
    dice = sum(pool.number for pool in expression.pools)
    if asked.answer is Answer.FACES and dice:
        expression = Expression.of_pool(expression.pools[0]._replace(number=1))
    spread = distribution(expression)
    chances = spread.chances
    under, at_least = np.cumsum([0, *chances]), np.cumsum([0, *chances[::-1]])[::-1]
    return Spread(
        key_of(asked), dice, *(tuple(each.tolist()) for each in (spread.totals, chances, under, at_least))
    )
