"""Dice as rules hold them: a few whole numbers, which compiled code can copy, compare and keep in a field."""

import hashlib
from collections.abc import Mapping
from functools import cache, lru_cache, reduce
from typing import Any, NamedTuple

from affray.dice.expression import Expression, Op
from affray.dice.notation import AS_SAVED, ON_A_SHEET, mistake_in, parse
from affray.dice.pool import ALL, Pool, Span
from affray.errors import BadInput, BadRules
from affray.limits import EXPLOSIONS_IN_A_FIGHT


class _Fields(NamedTuple):
    number: int
    sides: int
    bonus: int = 0
    lowest_face: int = 1
    keep: int = ALL
    """So many of the highest or, if it is negative, of the lowest."""
    explodes: bool = False
    repeats: int = 1
    """How often all this is rolled, but for the bonus."""
    formula: int = 0
    """The digest of an Expression that takes the place of the like dice, or else 0."""
    formula_highest: int = 0


class Dice(_Fields):
    """`Dice(2, 6, 1)` is 2d6+1. With no dice at all it is the plain number `bonus`."""

    __slots__ = ()

    @classmethod
    @lru_cache(maxsize=1024)
    def parse(cls, text: str) -> "Dice":
        """Any notation, as on a sheet."""
        expression = parse(text, ON_A_SHEET)
        if abs(expression.bonus) > ON_A_SHEET.number:
            raise BadInput(
                f"{expression.bonus} is past the limit of {ON_A_SHEET.number:,} for a number in a roll"
            )
        return cls.of(expression)

    @classmethod
    def of(cls, expression: Expression) -> "Dice":
        """Only what `number`, `sides` and `bonus` say in full is held in them, since rules may take it apart."""
        if not expression.pools:
            return cls(0, 1, expression.bonus)
        if (pool := expression.lone_pool) and pool == Pool(pool.number, pool.sides):
            return cls(pool.number, pool.sides, expression.bonus)
        dice = expression.without_bonus
        digest = int.from_bytes(hashlib.sha256(str(dice).encode()).digest()[:7]) + 1
        _formulas().setdefault(digest, dice)
        return cls(0, 0, expression.bonus, formula=digest, formula_highest=dice.highest)

    @property
    def number(self) -> int:
        if self.formula or self.repeats != 1:
            raise NotLikeDice(self)
        return self[0]

    @property
    def sides(self) -> int:
        if self.formula or self.repeats != 1:
            raise NotLikeDice(self)
        return self[1]

    @property
    def has_dice(self) -> bool:
        return self.repeats > 0 and (self.formula != 0 or self[0] > 0)

    @property
    def highest(self) -> int:
        """The most that they can come to."""
        number, sides = max(0, self[0]), self[1]
        kept = min(number, abs(self.keep) or number)
        throws = 1 + EXPLOSIONS_IN_A_FIGHT * self.explodes
        return (
            self.repeats * (self.formula_highest + kept * throws * (self.lowest_face + sides - 1))
            + self.bonus
        )

    def times(self, times: int) -> "Dice":
        """The dice are rolled so many times, as for a critical hit, and the bonus is added once."""
        if self.formula or self.keep:
            return self._replace(repeats=self.repeats * max(0, times))
        return self._replace(number=self[0] * max(0, times))

    def plus(self, bonus: int) -> "Dice":
        return self._replace(bonus=self.bonus + bonus)

    def as_json(self) -> dict[str, Any]:
        """A digest would mean nothing to another process."""
        if self.formula:
            return {"notation": str(_formulas()[self.formula]), "bonus": self.bonus, "repeats": self.repeats}
        return self._asdict()

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Dice":
        if "notation" not in saved:
            return cls(**saved)
        return cls.of(parse(saved["notation"], AS_SAVED))._replace(
            bonus=saved["bonus"], repeats=saved["repeats"]
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Dice.from_json, (self.as_json(),)

    def __str__(self) -> str:
        return str(expression_of(self))


class NotLikeDice(BadRules):
    """Rules have taken apart, or used as a pool, dice that are more than that."""

    def __init__(self, dice: object, why: str = "") -> None:
        why = why or (
            "so they have no one `number` and `sides`: roll them whole, or use dice.times(2), dice.plus(1), "
            "dice.highest or dice.has_dice"
        )
        super().__init__(f"{dice} is more than like dice and a number, {why}")

    def __reduce__(self) -> tuple[Any, ...]:
        return BadRules, self.args


@cache
def _formulas() -> dict[int, Expression]:
    """By digest. As a global, it would count among the constants for which rules are compiled."""
    return {}


@lru_cache(maxsize=4096)
def expression_of(dice: Dice) -> Expression:
    if not isinstance(dice, Dice):
        raise BadRules(f'a roll takes dice, such as Dice(2, 6) or Dice.parse("2d6"), and was given {dice!r}')
    number, sides, bonus, lowest_face, keep, explodes, repeats, formula, _ = dice
    if formula and dice[:2] + dice[3:6] != (0, 0, 1, ALL, False):
        raise NotLikeDice(_formulas()[formula])
    if not dice.has_dice:
        return Expression.of_number(bonus)
    if formula:
        once = _formulas()[formula]
    else:
        pool = Pool(
            number, sides or 1, lowest_face, keep * (abs(keep) < number), EXPLOSIONS_IN_A_FIGHT * explodes
        )
        if mistake := "has no sides" if sides < 0 else mistake_in(pool):
            raise BadRules(f"{pool} {mistake}")
        once = Expression.of_pool(pool)
    if (lone := once.lone_pool) and not lone.keep:
        return Expression.of_pool(lone._replace(number=lone.number * repeats)).plus(bonus)
    return reduce(lambda left, right: left.combined(Op.ADD, right), [once] * repeats).plus(bonus)


@lru_cache(maxsize=4096)
def pool_of(dice: Dice) -> Pool:
    """For rules that look at each die. It has no dice if they have none."""
    expression = expression_of(dice._replace(keep=ALL) if isinstance(dice, Dice) else dice)
    pool = expression.lone_pool if expression.pools else Pool(0, 1)
    if pool is None or pool.keep or pool.counted:
        raise NotLikeDice(dice, "so it is no pool: a pool's dice may only explode or be rerolled")
    return pool


def successes_in(dice: Dice, needed: int) -> Expression:
    return Expression.of_pool(pool_of(dice)._replace(counted=Span(low=needed)))


D6 = Dice(1, 6)
D10 = Dice(1, 10)
D20 = Dice(1, 20)
PERCENTILE = Dice(1, 100, lowest_face=0)
"""A red d10 for the tens and a white one for the ones: 00 to 99."""
FATE = Dice(4, 3, lowest_face=-1)
