"""What rules ask of the referee's dice. Each answer is read off a roll that can be shown."""

from abc import ABC, abstractmethod

from affray.dice import Dice, Table
from affray.dice.dice import expression_of, pool_of, successes_in
from affray.dice.expression import Expression
from affray.dice.table import Band
from affray.dice.throw import Throw
from affray.errors import BadInput
from affray.kit import Choice, Fighter
from affray.referee.game import Game
from affray.referee.log import Request, Roll


class RollsForRules(ABC):
    game: Game
    _announced: tuple[str, Fighter | None, Fighter | None] = ("", None, None)

    @abstractmethod
    def roll(self, request: Request) -> Roll: ...

    def announce(self, why: Choice | str, who: Fighter | None, against: Fighter | None) -> None:
        self._announced = str(why), who, against

    def total(self, dice: Dice) -> int:
        return self.throw(expression_of(dice)).total

    def grade(self, dice: Dice, marks: tuple[int, ...]) -> int:
        return _marks_reached(self.total(dice), marks)

    def margin(self, dice: Dice, theirs: Dice) -> int:
        (why, who, foe), total = self._announced, self.total(dice)
        self.announce(why, foe, who)
        return total - self.total(theirs)

    def grade_of_margin(self, dice: Dice, theirs: Dice, marks: tuple[int, ...]) -> int:
        return _marks_reached(self.margin(dice, theirs), marks)

    def successes(self, dice: Dice, needed: int) -> int:
        return Throw(successes_in(dice, needed), self._throw_pool(dice, is_apart=True).faces).total

    def faces(self, dice: Dice) -> list[int]:
        return [die.worth for die in self._throw_pool(dice, is_apart=False).dice]

    def faces_in_order(self, dice: Dice) -> list[int]:
        return sorted((die.worth for die in self._throw_pool(dice, is_apart=True).dice), reverse=True)

    def band(self, table: Table[Band]) -> Band:
        return table.by_face[pool_of(table.die).faces.index(self.faces(table.die)[0])]

    def throw(self, expression: Expression, is_apart: bool = False) -> Throw:
        if not expression.pools:
            return Throw(expression)
        why, who, against = self._announced
        is_secret = against is not None and self.game.is_unseen(against)
        request = Request(expression, why, None if who is None or is_secret else who.name, is_apart)
        return self.roll(request).throw

    def _throw_pool(self, dice: Dice, is_apart: bool) -> Throw:
        throw = self.throw(Expression.of_pool(pool := pool_of(dice)).plus(dice.bonus), is_apart)
        if len(throw.dice) != pool.number:
            raise BadInput(f"the rules look at each die of this {pool}: give their faces, and not a total")
        return throw


def _marks_reached(total: int, marks: tuple[int, ...]) -> int:
    return sum(total >= mark for mark in marks)
