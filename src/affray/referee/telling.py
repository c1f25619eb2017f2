"""Words for what a ruleset has none for: rolls that no event tells of, and sentences given as plain text."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from affray.dice import Dice, Table
from affray.dice.expression import Expression
from affray.dice.table import Band
from affray.dice.throw import Throw
from affray.kit import Fighter
from affray.referee.rolls import RollsForRules


class Result(NamedTuple):
    """What the rules made of a roll."""

    who: Fighter | None
    against: Fighter | None
    working: str = ""
    verdict: str = ""

    @property
    def template(self) -> str:
        return (
            ("The GM" if self.who is None else "{who}")
            + " rolls {dice} for {why}"
            + ("[ ({working})]" if self.working else "")
            + (": {verdict}." if self.verdict else ".")
        )


class KeepsResults(RollsForRules):
    results: list[Result]
    """One for each roll of the step."""

    def throw(self, expression: Expression, is_apart: bool = False) -> Throw:
        throw = super().throw(expression, is_apart)
        if expression.pools:
            is_one_face = len(throw.faces) == 1 and not expression.bonus
            working = "" if is_apart or is_one_face else f"{throw.total} in all"
            self.results.append(Result(*self._announced[1:], working))
        return throw

    def grade(self, dice: Dice, marks: tuple[int, ...]) -> int:
        before, reached = len(self.results), super().grade(dice, marks)
        self._conclude(before, f"needs {_either(marks)}", _verdict(reached, marks))
        return reached

    def grade_of_margin(self, dice: Dice, theirs: Dice, marks: tuple[int, ...]) -> int:
        before, reached = len(self.results), super().grade_of_margin(dice, theirs, marks)
        verdict = f"beaten, level {reached} of {len(marks)}" if len(marks) > 1 else "beaten"
        self._conclude(
            before, f"beaten by a margin of {_either(marks)}", verdict if reached else "not beaten"
        )
        return reached

    def successes(self, dice: Dice, needed: int) -> int:
        before, count = len(self.results), super().successes(dice, needed)
        self._conclude(before, f"each needs {needed}", f"{count} success{'es' * (count != 1)}")
        return count

    def band(self, table: Table[Band]) -> Band:
        before, band = len(self.results), super().band(table)
        self._conclude(before, "", str(band))
        return band

    def _conclude(self, rolls_before: int, working: str, verdict: str) -> None:
        """Nothing is rolled for a plain number, or a pool of no dice."""
        if len(self.results) > rolls_before:
            last = self.results[-1]
            working = ", ".join(filter(None, [last.working, working]))
            self.results[-1] = last._replace(working=working, verdict=verdict)


def _either(marks: tuple[int, ...]) -> str:
    return " / ".join(map(str, marks))


def _verdict(reached: int, marks: tuple[int, ...]) -> str:
    if not reached:
        return "failure"
    return "success" if len(marks) == 1 else f"success, level {reached} of {len(marks)}"


def as_template(text: str, fighters: Iterable[Fighter]) -> tuple[str, dict[str, Any]]:
    """Each name becomes a field, so that the sentence is kept from players just as an event would be."""
    by_name = {fighter.name: fighter for fighter in fighters}
    names = "|".join(map(re.escape, sorted(by_name, key=len, reverse=True)))
    values: dict[str, Any] = {}

    def as_field(found: re.Match[str]) -> str:
        if found["name"] is None:
            return found[0] if found[0] == "{dice}" else found[0] * 2
        values[field := f"fighter_{len(values)}"] = by_name[found["name"]]
        return f"{{{field}}}"

    return re.sub(rf"(?<!\w)(?P<name>{names})(?!\w)|\{{dice\}}|[{{}}]", as_field, text), values
