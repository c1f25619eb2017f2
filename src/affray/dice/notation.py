"""Dice notation: `2d6+1`, `4d6k3`, `3d6!`, `d%`, `d00`."""

import re
from dataclasses import dataclass

from affray import limits
from affray.dice.dice import PERCENTILE, Dice
from affray.errors import BadInput
from affray.spelling import plain_characters, quoted

_TERM = re.compile(
    r"""\s*+(?P<sign>\+\s*+-|[-+])?\s*+
    (?: (?P<number>\d++)?\s*+d\s*+(?P<sides>\d+|%)
        (?P<explodes>\s*!)?
        (?:\s*(?P<select>k[hl]?|d[hl]?)\s*(?P<selected>\d+))?
      | (?P<constant>\d+)
    )\s*""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True)
class Term:
    """Like dice, some or all of which are added to a roll or taken from it."""

    dice: Dice
    sign: int
    explodes: bool
    kept: int
    keeps_highest: bool

    @property
    def is_plain(self) -> bool:
        return not self.explodes and self.kept == self.dice.number

    def __str__(self) -> str:
        keeping = f"{'k' if self.keeps_highest else 'kl'}{self.kept}" if self.kept < self.dice.number else ""
        return f"{self.dice}{'!' * self.explodes}{keeping}"


@dataclass(frozen=True)
class Expression:
    terms: tuple[Term, ...]
    constant: int


def parse(text: str) -> Expression:
    terms: list[Term] = []
    constant = position = 0
    spaced = re.sub(r"\s", " ", plain_characters(text))
    while position == 0 or position < len(spaced):
        found = _TERM.match(spaced, position)
        if not found or (position and not found["sign"]):
            raise BadInput(_not_understood(spaced, position))
        sign = 1 if found["sign"] in (None, "+") else -1
        if found["constant"]:
            constant += sign * _at_most(found["constant"], limits.STAT, "for a number in a roll")
        else:
            terms.append(_term(found, sign))
        position = found.end()
    _at_most(str(sum(term.dice.number for term in terms)), limits.DICE_IN_A_ROLL, "dice in a roll")
    return Expression(tuple(terms), constant)


def parse_for_a_sheet(text: str) -> Expression:
    """Within the limits of a sheet or a house rule, which are tighter than those of a free roll."""
    expression = parse(text)
    _at_most(str(abs(expression.constant)), limits.STAT, "for a number in a roll")
    number = sum(term.dice.number for term in expression.terms)
    _at_most(str(number), limits.DICE_ON_A_SHEET, "dice in one roll of a fight")
    for term in expression.terms:
        _at_most(str(term.dice.sides), limits.SIDES_ON_A_SHEET, "sides for a die in a fight")
    return expression


def parse_dice(text: str) -> Dice:
    """`NdS`, `NdS+K`, `NdS-K` or a number."""
    expression = parse_for_a_sheet(text)
    match expression.terms:
        case ():
            return Dice(0, 1, expression.constant)
        case (Term(dice, sign=1) as term,) if term.is_plain:
            return dice._replace(bonus=expression.constant)
    raise BadInput(f"{quoted(text)} is too much here: write like dice and a number, such as 2d6 or 1d8+2")


def _term(found: re.Match[str], sign: int) -> Term:
    number = _at_most(found["number"] or "1", limits.DICE_IN_A_ROLL, "dice in a roll")
    if found["sides"] == "00":
        dice = PERCENTILE._replace(number=number)
    else:
        dice = Dice(number, _at_most(found["sides"].replace("%", "100"), limits.SIDES, "sides for a die"))
    written = quoted(found[0].strip())
    if not dice.number or not dice.sides:
        raise BadInput(f"{written} rolls nothing: there must be at least one die, with at least one side")
    if found["explodes"] and dice.sides == 1:
        raise BadInput(f"{written} would explode for ever: the limit is {limits.EXPLOSIONS} explosions a die")
    select = (found["select"] or "k").lower()
    selected = _at_most(found["selected"] or str(number), limits.DICE_IN_A_ROLL, "dice in a roll")
    kept = selected if select.startswith("k") else number - selected
    if not 1 <= kept <= number:
        raise BadInput(f"{written} must keep from 1 to {number} of its dice")
    return Term(dice, sign, bool(found["explodes"]), kept, keeps_highest=select not in ("kl", "dh"))


def _at_most(digits: str, limit: int, what: str) -> int:
    if len(digits) > 18 or int(digits) > limit:
        raise BadInput(f"{digits[:18]} is past the limit of {limit:,} {what}")
    return int(digits)


def _not_understood(text: str, position: int) -> str:
    rest = text[position:].lstrip()
    if not rest:
        return "there is nothing to roll: write dice such as 2d6+1"
    return (
        f"cannot read {quoted(rest)} at position {len(text) - len(rest) + 1} of {quoted(text)}: "
        "write dice such as 2d6+1"
    )
