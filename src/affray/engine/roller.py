"""The simulator's way to roll dice that are more than NdS+K.

It is compiled apart from the rules, when it is first needed, so plain dice cost nothing more for it.
"""

from dataclasses import dataclass, field

import numpy as np

from affray.dice.expression import Expression
from affray.dice.rolling import settled, total_of
from affray.dice.stream import Stream
from affray.engine.native import CompiledApart, Native, Procedure, Words, enlarged, in_python
from affray.engine.spreads import NOTHING_ASKED, Answer, Asked, expression_for, key_of


@dataclass(frozen=True)
class Known:
    key: int
    expression: Expression


@dataclass(eq=False)
class Roller(Stream, Native):
    asked: Asked = NOTHING_ASKED
    known: tuple[Known, ...] = ()
    faces: Words = field(init=False)
    roll: Procedure = field(init=False)
    """From a position in the stream, it gives the answer to what is `asked`, or how many `faces` there are."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.faces, self.roll = np.zeros(0, np.int64), self.roll_first

    def roll_first(self, position: int) -> int:
        self.roll = CompiledApart(self.roll_from)
        return self.roll_from(position)

    def roll_from(self, position: int) -> int:
        self.move_to(position)
        expression = self.expression(key_of(self.asked))
        dice = settled(expression, self)
        if self.asked.answer is not Answer.FACES:
            return total_of(expression, dice)
        number = 0
        for die in dice:
            self.faces[number], number = die.worth, number + 1
        return number

    def answer(self, position: int) -> int:
        return self.roll(position)

    def face(self, at: int) -> int:
        return int(self.faces[at])

    def expression(self, key: int) -> Expression:
        while True:
            for known in self.known:
                if known.key == key:
                    return known.expression
            self.learn()

    @in_python
    def learn(self) -> None:
        expression = expression_for(self.asked)
        self.known += (Known(key_of(self.asked), expression),)
        self.faces = enlarged(self.faces, sum(pool.number for pool in expression.pools))
