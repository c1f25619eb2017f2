"""Any dice that a sheet may hold: `1d8+2d6+3`, `1d10!`, `4d6k3`."""

from dataclasses import dataclass

from affray import limits
from affray.dice.dice import Dice, faces_of
from affray.dice.notation import Term, parse_for_a_sheet
from affray.errors import BadInput
from affray.spelling import quoted


@dataclass(frozen=True)
class DiceSum:
    first: Dice
    """The like dice that it begins with, if any, and the number that is added."""
    others: tuple[Term, ...] = ()

    @classmethod
    def parse(cls, text: str) -> "DiceSum":
        expression = parse_for_a_sheet(text)
        terms = expression.terms
        if any(1 < term.kept < term.dice.number - 1 for term in terms):
            raise BadInput(
                f"{quoted(text)} is too much here: keep one die or drop one, as in 2d20k1 or 4d6k3"
            )
        if terms and terms[0].is_plain and terms[0].sign > 0:
            return cls(terms[0].dice._replace(bonus=expression.constant), terms[1:])
        return cls(Dice(0, 1, expression.constant), terms)

    @property
    def has_dice(self) -> bool:
        return self.first.number > 0 or len(self.others) > 0

    @property
    def bonus(self) -> int:
        return self.first.bonus

    @property
    def highest(self) -> int:
        def most(term: Term) -> int:
            rolls = 1 + limits.EXPLOSIONS_ON_A_SHEET * term.explodes
            return term.kept * (rolls * faces_of(term.dice)[-1] if term.sign > 0 else -term.dice.lowest_face)

        return self.first.number * faces_of(self.first)[-1] + self.bonus + sum(map(most, self.others))

    def __str__(self) -> str:
        if not self.others:
            return str(self.first)
        first = str(self.first._replace(bonus=0)) if self.first.number else ""
        others = "".join(f"{'+' if term.sign > 0 else '-'}{term}" for term in self.others)
        return f"{first}{others}{f'{self.bonus:+}' if self.bonus else ''}".removeprefix("+")
