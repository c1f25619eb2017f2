"""How dice are rolled. This is rule code, so that the referee and the simulator follow the same steps.

All the dice of an expression are thrown together. Those that explode or are rerolled are then thrown
again, in the same order, until none is left.
"""

from collections.abc import Sequence
from typing import NamedTuple

from affray.dice.expression import Expression, Op, worked_out
from affray.dice.pool import Pool
from affray.dice.stream import Stream


class Die(NamedTuple):
    pool: int
    """A place in the expression's pools."""
    worth: int = 0
    explosions: int = 0
    is_rerolled: bool = False
    """Its last throw did not count."""
    is_settled: bool = False


def unthrown(expression: Expression) -> list[Die]:
    return [Die(place) for place, pool in enumerate(expression.pools) for _ in range(pool.number)]


def after_throw(pool: Pool, die: Die, face: int) -> Die:
    if (
        pool.rerolled is not None
        and pool.rerolled.holds(face)
        and not (pool.rerolls_once and die.is_rerolled)
    ):
        return die._replace(is_rerolled=True)
    explodes = face == pool.top_face and die.explosions < pool.explosions
    return Die(die.pool, die.worth + pool.worth_of(face), die.explosions + explodes, False, not explodes)


def settled(expression: Expression, stream: Stream) -> list[Die]:
    dice, is_done = unthrown(expression), False
    while not is_done:
        is_done = True
        for at, die in enumerate(dice):
            if not die.is_settled:
                pool = expression.pools[die.pool]
                dice[at] = after_throw(pool, die, pool.face(stream.below(pool.sides)))
                is_done &= dice[at].is_settled
    return dice


def total_of(expression: Expression, dice: Sequence[Die]) -> int:
    stack, first = [0], 0
    for step in expression.steps:
        if step.op is Op.POOL:
            pool = expression.pools[dice[first].pool]
            stack.append(_total_of_pool(pool, dice, first))
            first += pool.number
        elif step.op is Op.NUMBER:
            stack.append(step.number)
        else:
            right = stack.pop()
            stack[-1] = worked_out(step.op, stack[-1], right)
    return stack[-1] + expression.bonus


def _total_of_pool(pool: Pool, dice: Sequence[Die], first: int) -> int:
    worths = [dice[at].worth for at in range(first, first + pool.number)]
    if pool.keep:
        worths = sorted(worths)
    dropped, total = pool.number - pool.keep if pool.keep > 0 else 0, 0
    for at in range(dropped, dropped + pool.kept):
        total += pool.score_of(worths[at])
    return total
