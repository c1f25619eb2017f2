"""The answers to a decision, listed as options, so that they are solved, learned and counted as moves are."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from affray import limits
from affray.dice.stream import scramble, wrapping_add
from affray.engine.compiler.program import Program, program_for
from affray.engine.native import LOW_HALF, NONE, Native, Numbers, code_of, in_python, tag_of
from affray.engine.options import MoveNumbers, Options
from affray.engine.question import Question
from affray.engine.runner import runner_of
from affray.engine.tables import NumberTable
from affray.kit import Choice, Fight, Fighter

FIGHTER, BOOL = tag_of(Fighter), tag_of(bool)


def asks_anything(program: Program) -> bool:
    return Fight.ask.__code__ in program.survey.code


class Answers(Native):
    fight: Fight[Any]
    question: Question
    options: Options
    answer: Numbers
    """For each option, which of the rule's answers it is."""
    usual: int
    """Which option that is, or NONE if it is barred."""
    moves: NumberTable
    """By who is asked, why, and the answer: twice its move's number, plus one if that is barred."""
    code: int
    move: int
    """The answer that is being named, and its entry in `moves`."""

    def __init__(self, fight: Fight[Any], options: Options, numbers: MoveNumbers | None) -> None:
        self.fight, self.options, self.numbers, self.moves = fight, options, numbers, NumberTable()
        self.question = runner_of(fight).question
        self.answer, self.usual, self.code, self.move = np.zeros(limits.FIGHTERS, np.int32), 0, 0, 0

    def list(self) -> None:
        """For the runner's question. An answer that is no fighter has the actor as its target."""
        question, options = self.question, self.options
        options.count, self.usual = 0, NONE
        for even_if_barred in range(2):
            for answer in range(0 if options.count else question.count):
                code = int(question.answers[answer])
                is_fighter = code & ~LOW_HALF == FIGHTER
                move = self.move_for(question.who, question.why, FIGHTER if is_fighter else code)
                if even_if_barred or not move & 1:
                    self.usual = options.count if answer == question.usual else self.usual
                    self.answer[options.count] = answer
                    options.add(move >> 1, code & LOW_HALF if is_fighter else self.fight.actor.place, None)

    def move_for(self, who: int, why: int, code: int) -> int:
        key = wrapping_add(scramble(wrapping_add(scramble(why), code)), who)
        if self.moves.get(key) == NONE:
            self.code = code
            self.name_answer()
            self.moves.put(key, self.move)
        return self.moves.get(key)

    @in_python
    def name_answer(self) -> None:
        assert self.numbers
        question = self.question
        texts = {code_of(text): text for text in program_for(self.fight.ruleset).survey.texts}
        who, name = self.fight.fighters[question.who], texts.get(question.why) or _in_words(question.why)
        name += "" if self.code == FIGHTER else f": {texts.get(self.code) or _in_words(self.code)}"
        self.move = 2 * self.numbers.of(who, name) + self.numbers.is_barred(who, name)


def _in_words(code: int) -> str:
    tag, value = code & ~LOW_HALF, (code + 2**31 & LOW_HALF) - 2**31
    if tag == BOOL:
        return "yes" if value else "no"
    named = (member for kind in _subclasses(Choice) if tag_of(kind) == tag for member in kind)
    return str(next((member for member in named if member == value), value))


def _subclasses(kind: Any) -> Iterator[Any]:
    """The newest first, since an edited ruleset leaves its old classes behind."""
    for subclass in reversed(kind.__subclasses__()):
        yield subclass
        yield from _subclasses(subclass)
