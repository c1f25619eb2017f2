"""Reading dice notation. docs/dice.md describes it."""

import re
from bisect import bisect_left, bisect_right
from functools import reduce
from typing import NamedTuple, NoReturn

from affray import limits
from affray.dice.expression import Expression, Op, Step
from affray.dice.pool import ALL, ENDLESS, Pool, Span
from affray.errors import BadInput
from affray.spelling import plain_characters, quoted


class Limits(NamedTuple):
    dice: int = limits.DICE_IN_A_ROLL
    sides: int = limits.SIDES
    explosions: int = limits.EXPLOSIONS
    number: int = limits.STAT
    length: int = limits.ROLL_LENGTH
    total: int = limits.ROLL_TOTAL
    where: str = ""


FREE = Limits()
IN_A_FIGHT = Limits(explosions=limits.EXPLOSIONS_IN_A_FIGHT)
ON_A_SHEET = IN_A_FIGHT._replace(
    dice=limits.DICE_ON_A_SHEET, sides=limits.SIDES_ON_A_SHEET, where=" on a sheet"
)
AS_SAVED = Limits(ENDLESS, ENDLESS, limits.EXPLOSIONS_IN_A_FIGHT, ENDLESS, ENDLESS, ENDLESS)
"""For what Affray wrote itself, since rules may make any dice."""

_NAMED_DICE = {
    "%": Pool(1, 100),
    "00": Pool(1, 100, lowest_face=0),
    "66": Pool(1, 36, lowest_face=11, is_d66=True),
    "f": Pool(1, 3, lowest_face=-1),
}
_ADVANTAGE = r"(adv(?:antage)?|dis(?:adv(?:antage)?)?)\b"
_COMPARISON = r"[<>]=?|[=≤≥]"
_MISTAKES = {
    r"\)": "no bracket is open",
    ",": "a comma belongs inside max(…) or min(…)",
    "[/÷]": "dice cannot be divided",
    r"[x×](?![a-ce-z])": "this could be a product or a number of attacks: for a product, write *",
    r"\.\d": "numbers must be whole",
    _COMPARISON: "a comparison counts dice, so it goes straight after them, as in 10d10>=8",
    r"!|ro?(?![a-z])|k[hl]?(?![a-z])": "this goes straight after dice, as in 2d20k1+5",
    r"[\d(]|[dw][\d%f]|m(?:ax|in)\b": "put +, - or * before it",
    _ADVANTAGE: "adv or dis goes once, at the end",
}
"""What is wrong with each of these, where a sign or the end should be."""


def parse(text: str, within: Limits = FREE) -> Expression:
    return _Reader(text, within).whole()


class _Reader:
    def __init__(self, text: str, within: Limits) -> None:
        self.text = re.sub(r"\s", " ", plain_characters(text.partition("#")[0])).partition("#")[0].rstrip()
        self.within = within
        self.position = self.start = self.dice = 0
        """`start` is that of what was last taken."""

    def whole(self) -> Expression:
        if not self.text:
            raise BadInput("there is nothing to roll: write dice such as 2d6+1")
        if len(self.text) > self.within.length:
            raise BadInput(f"this is past the limit of {self.within.length:,} characters in a roll")
        expression = self.sum(depth=0)
        if word := self.take(_ADVANTAGE):
            expression = self.with_advantage(expression, Op.MAX if word.startswith("adv") else Op.MIN)
        if self.position < len(self.text):
            self.fail_at_a_join("write dice such as 2d6+1, and put # before a comment")
        return expression

    def sum(self, depth: int) -> Expression:
        expression = Expression.of_number(0)
        signs = self.take(r"\+ *-|[-+]") or "+"
        while signs:
            op = Op.SUBTRACT if signs.count("-") == 1 else Op.ADD
            expression = self.bounded(expression.combined(op, self.product(depth)))
            signs = self.take(r"[-+](?: *-)?")
        return expression

    def product(self, depth: int) -> Expression:
        expression = self.factor(depth)
        while self.take(r"\*"):
            op = Op.SUBTRACT if self.take("-") else Op.ADD
            factor = Expression.of_number(0).combined(op, self.factor(depth))
            expression = self.bounded(expression.combined(Op.MULTIPLY, factor))
        return expression

    def factor(self, depth: int) -> Expression:
        if self.sees(r"\d* *[dw](?!is)(?![a-eg-z])"):
            return Expression.of_pool(self.pool())
        if digits := self.take(r"\d+"):
            return Expression.of_number(self.at_most(digits, self.within.number, "for a number in a roll"))
        function = self.take(r"m(?:ax|in)(?![a-z])")
        if not self.take(r"\("):
            if function:
                self.fail(f"write its rolls in brackets, as in {function}(1d8,1d6)", self.start)
            if self.position == len(self.text):
                self.fail("dice or a number must follow it", self.start)
            self.fail("write dice such as 2d6+1, or a number")
        opening = self.start
        if depth == limits.NESTING and self.within is not AS_SAVED:
            self.fail(f"it is past the limit of {limits.NESTING} brackets in one another", opening)
        parts = [self.sum(depth + 1)]
        while function and self.take(","):
            parts.append(self.sum(depth + 1))
        if self.position == len(self.text):
            self.fail("this bracket is never closed", opening)
        if not self.take(r"\)"):
            self.fail_at_a_join("close the bracket first")
        if function and len(parts) == 1:
            self.fail(
                f"{function} needs two rolls or more; for one die of several, write 2d20kh or 2d20kl", opening
            )
        return reduce(lambda left, right: left.combined(Op[function.upper()], right), parts)

    def pool(self) -> Pool:
        number = self.take(r"\d*") or "1"
        start = self.start
        pool = self.die(self.count_dice(number))
        if not pool.number or pool.sides < 1:
            self.refuse(start, "rolls nothing: there must be at least one die, with at least one side")
        done: set[str] = set()
        while word := self.take(rf"!|ro?(?![a-z])|(?:k[hl]?|d[hl]?)(?![a-ce-qs-z])|(?={_COMPARISON})."):
            kind = {"!": "explode", "r": "reroll", "k": "keep or drop", "d": "keep or drop"}.get(
                word[0], "count"
            )
            if kind in done:
                self.fail(f"these dice already {kind}", self.start)
            done.add(kind)
            if kind == "explode":
                pool = pool._replace(explosions=self.within.explosions)
            elif kind == "reroll":
                pool = pool._replace(rerolled=self.condition(), rerolls_once=word == "ro")
            elif kind == "count":
                self.position = self.start
                pool = pool._replace(counted=self.condition())
            else:
                pool = pool._replace(keep=self.keep(word, pool.number, start))
        if mistake := mistake_in(pool):
            self.refuse(start, mistake)
        return pool

    def die(self, number: int) -> Pool:
        self.take("[dw]")
        if ends := re.findall(r"-?\d+", self.take(r"\[ *-?\d+ *\.\. *-?\d+ *\]")):
            low, high = map(self.face, ends)
            return Pool(number, self.sides(str(high - low + 1)), low)
        if not (sides := self.take(r"\d+|%|f")):
            self.fail("give the die's sides, as in d6, d% or dF", self.start)
        return (_NAMED_DICE.get(sides) or Pool(1, self.sides(sides)))._replace(number=number)

    def condition(self) -> Span:
        start = self.start
        comparison = self.take(_COMPARISON)
        if not (digits := self.take(r"-?\d+" if comparison else r"\d+")):
            self.fail("give a face after it, as in 1d6r1, 2d6ro<3 or 10d10>=8", start)
        face = self.face(digits)
        match comparison:
            case "<" | "<=" | "≤":
                return Span(high=face - (comparison == "<"))
            case ">" | ">=" | "≥":
                return Span(low=face + (comparison == ">"))
        return Span(face, face)

    def keep(self, word: str, number: int, start: int) -> int:
        at = self.start
        digits = self.take(r"\d+")
        if word == "d" and not digits:
            self.fail("say how many to drop, as in 4d6d1", at)
        chosen = self.at_most(digits or "1", self.within.dice, "dice in a roll")
        kept = chosen if word.startswith("k") else number - chosen
        if not 1 <= kept <= number:
            self.refuse(start, f"must keep from 1 to {number} of its dice")
        return ALL if kept == number else -kept if word in ("kl", "dh") else kept

    def with_advantage(self, expression: Expression, op: Op) -> Expression:
        """The first d20 is rolled twice or, if there is none, the first dice."""
        pools, steps = list(expression.pools), list(expression.steps)
        if not pools:
            self.fail("there are no dice to roll twice", self.start)
        place = next((place for place, pool in enumerate(pools) if pool.sides == 20), 0)
        pool = pools[place]
        if pool.keep and pool.kept == 1:
            self.fail(f"{pool} already keeps one die of several", self.start)
        self.count_dice(str(pool.number))
        if pool.number == 1 and not pool.counted:
            pools[place] = pool._replace(number=2, keep=1 if op is Op.MAX else -1)
        else:
            at = [at for at, step in enumerate(steps) if step.op is Op.POOL][place]
            steps[at:at], pools[place:place] = [Step(Op.POOL)], [pool]
            steps.insert(at + 2, Step(op))
        return Expression(tuple(pools), tuple(steps), expression.bonus, expression.lowest, expression.highest)

    def sees(self, pattern: str) -> re.Match[str] | None:
        return re.match(f" *+({pattern})", self.text[self.position :], re.IGNORECASE | re.ASCII)

    def take(self, pattern: str) -> str:
        if not (found := self.sees(pattern)):
            return ""
        self.start, self.position = self.position + found.start(1), self.position + found.end(1)
        return found[1].lower()

    def count_dice(self, digits: str) -> int:
        what = f"dice in a roll{self.within.where}"
        self.dice = self.at_most(
            str(self.dice + self.at_most(digits, self.within.dice, what)), self.within.dice, what
        )
        return int(digits)

    def sides(self, digits: str) -> int:
        return self.at_most(digits, self.within.sides, f"sides for a die{self.within.where}")

    def face(self, digits: str) -> int:
        size = self.at_most(digits.removeprefix("-"), self.within.number, "for a number in a roll")
        return -size if digits.startswith("-") else size

    def bounded(self, expression: Expression) -> Expression:
        self.at_most(
            str(max(expression.highest, -expression.lowest)), self.within.total, "for the total of a roll"
        )
        return expression

    @staticmethod
    def at_most(digits: str, limit: int, what: str) -> int:
        if len(digits) > 18 or int(digits) > limit:
            raise BadInput(f"{digits[:18]}{'…' * (len(digits) > 18)} is past the limit of {limit:,} {what}")
        return int(digits)

    def fail_at_a_join(self, otherwise: str) -> NoReturn:
        self.fail(next((why for pattern, why in _MISTAKES.items() if self.sees(pattern)), otherwise))

    def fail(self, why: str, position: int | None = None) -> NoReturn:
        rest = self.text[self.position if position is None else position :].lstrip()
        where = f"position {len(self.text) - len(rest) + 1} of {quoted(self.text)}"
        raise BadInput(f"cannot read {quoted(rest)} at {where}: {why}")

    def refuse(self, start: int, why: str) -> NoReturn:
        raise BadInput(f"{quoted(self.text[start : self.position])} {why}")


def mistake_in(pool: Pool) -> str | None:
    """Why it cannot be rolled, or cannot be what was meant."""
    faces, standing = pool.faces, pool.sides
    if pool.rerolled:
        rerolled = bisect_right(faces, pool.rerolled.high) - bisect_left(faces, pool.rerolled.low)
        if not rerolled:
            return f"never rerolls: its faces are {pool.face_range}"
        standing -= 0 if pool.rerolls_once else rerolled
        if standing * limits.THROWS_FOR_A_FACE < pool.sides:
            return (
                f"would reroll for ever, or nearly: at least 1 face in {limits.THROWS_FOR_A_FACE} must stand"
            )
    if pool.explosions:
        if standing == 1 and not (pool.rerolled and pool.rerolled.holds(pool.top_face)):
            return f"would explode for ever: the limit is {pool.explosions} explosions a die"
        if pool.top_face < 1:
            return "cannot explode: its top face must be 1 or more"
        if pool.keep and pool.counts_each_throw:
            return "counts each throw of its exploding dice, so it cannot also keep or drop some"
    if pool.counted and (
        pool.counted.high < faces[0] or (pool.counted.low > faces[-1] and not pool.explosions)
    ):
        return f"counts the dice that show {pool.counted}, and none can: their faces are {pool.face_range}"
    return None
