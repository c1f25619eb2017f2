"""What has been told of a fight: sentences, with the dice behind them."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from string import Formatter
from typing import Any, NamedTuple

from affray.dice import Dice
from affray.dice.dice import expression_of
from affray.dice.expression import Expression, Op
from affray.dice.notation import AS_SAVED, parse
from affray.dice.pool import Pool
from affray.dice.throw import Handful, Throw
from affray.dice.typed import face_ranges
from affray.errors import BadInput
from affray.kit import Fighter
from affray.spelling import listing, plain_characters, quoted

GM = "the GM"
APART = 2
"""In JSON, the `keep` of like dice whose faces are not added up."""
TOTAL_MARK = "="
"""Before a total, which could otherwise be a slip: the first of several faces."""

ENDINGS = {
    "victory": "Victory",
    "defeat": "Defeat",
    "fled": "The heroes have fled",
    "submission": "Defeat by submission",
    "stalemate": "Stalemate",
}


class Request(NamedTuple):
    """A roll that the rules call for."""

    dice: Expression
    why: str
    who: str | None
    """None for the GM."""
    is_apart: bool = False
    """The rules look at each die, and add nothing up."""
    given: tuple[int, ...] = ()
    """The faces so far, of real dice that have more to come."""

    @property
    def wanted(self) -> list[Handful]:
        return Throw(self.dice, self.given).wanted

    @property
    def notation(self) -> str:
        """Of what is still to be thrown."""
        return listing(map(str, self.wanted), "and") if self.given else str(self.dice.without_bonus)

    @property
    def face_ranges(self) -> str:
        return face_ranges(self.wanted)

    @property
    def takes_total(self) -> bool:
        """Whether it is several dice that are just added up, so that a person can give their sum."""
        pools, steps = self.dice.pools, self.dice.steps
        return (
            not (self.is_apart or self.given)
            and sum(pool.number for pool in pools) > 1
            and all(pool.is_bare and not pool.is_d66 for pool in pools)
            and all(step.op in (Op.POOL, Op.ADD) for step in steps)
        )

    @property
    def totals(self) -> range:
        """Of the dice alone, without any bonus."""
        return range(self.dice.lowest - self.dice.bonus, self.dice.highest - self.dice.bonus + 1)

    @property
    def example_total(self) -> str:
        return f"{TOTAL_MARK}{self.totals[len(self.totals) // 2]}"

    def read_total(self, typed: str) -> int:
        if not self.takes_total:
            raise BadInput(f"{self.notation} cannot be given as a total: give each die's face")
        found = re.fullmatch(rf"\s*{TOTAL_MARK}\s*(-?\d{{1,13}})\s*", plain_characters(typed))
        if not (found and int(found[1]) in self.totals):
            raise BadInput(
                f"{quoted(typed)} is not a total of {self.notation}: "
                f"the dice alone come to from {self.totals[0]} to {self.totals[-1]}"
            )
        return int(found[1])

    @property
    def progress(self) -> str:
        """To follow `why`."""
        faces = ", ".join(map(str, self.given))
        return f", as {self.dice.without_bonus} goes on after {faces}" if self.given else ""

    def __str__(self) -> str:
        return f"{self.who or GM}'s {self.notation} for {self.why}{self.progress}"

    def as_json(self) -> dict[str, Any]:
        if pool := _simple_pool(self.dice):
            dice: dict[str, Any] = {"number": pool.number, "sides": pool.sides, "bonus": self.dice.bonus}
            dice |= {"lowest_face": pool.lowest_face, "keep": APART if self.is_apart else pool.keep}
        else:
            dice = {"notation": str(self.dice), "apart": self.is_apart}
        return {"who": self.who, "why": self.why, "dice": dice} | (
            {"given": self.given} if self.given else {}
        )

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Request":
        dice = saved["dice"]
        if "notation" in dice:
            expression, is_apart = parse(dice["notation"], AS_SAVED), dice["apart"]
        else:
            is_apart = dice.get("keep") == APART
            expression = expression_of(Dice(**dice | ({"keep": 0} if is_apart else {})))
        return cls(expression, saved["why"], saved["who"], is_apart, tuple(saved.get("given", ())))


def _simple_pool(dice: Expression) -> Pool | None:
    """Like dice that are thrown once, of which all count or only one."""
    pool = dice.lone_pool
    return (
        pool if pool and pool._replace(keep=0).is_bare and abs(pool.keep) <= 1 and not pool.is_d66 else None
    )


class Roll(NamedTuple):
    request: Request
    faces: tuple[int, ...]
    """In the order in which they were thrown."""
    typed: bool
    is_total: bool = False
    """A person gave only the sum, which stands as the one face."""
    hides_its_dice: bool = False
    """Players see an enemy's faces, but not which dice they are on, since those can be its stats."""

    @property
    def label(self) -> str:
        request = self.request
        return f"{request.who}'s roll for {request.why}" if self.hides_its_dice else str(request)

    @property
    def throw(self) -> Throw:
        dice = self.request.dice
        if self.is_total:
            totals = self.request.totals
            dice = Expression.of_pool(Pool(1, len(totals), totals[0])).plus(dice.bonus)
        return Throw(dice, self.faces)

    def __str__(self) -> str:
        if self.is_total:
            return str(self.faces[0])
        pool = _simple_pool(self.request.dice)
        if pool is None or pool.lowest_face < 0:
            return Throw(self.request.dice.without_bonus, self.faces).working()
        return (" " if self.request.is_apart else " and " if pool.keep else "+").join(
            map(pool.show_face, self.faces)
        )

    def as_json(self) -> dict[str, Any]:
        total = {"is_total": True} if self.is_total else {}
        request = self.request.as_json() | ({"dice": None} if self.hides_its_dice else {})
        return request | {"faces": list(self.faces), "typed": self.typed} | total

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Roll":
        return cls(
            Request.from_json(saved), tuple(saved["faces"]), saved["typed"], saved.get("is_total", False)
        )


@dataclass(frozen=True)
class Sentence:
    event: str
    round: int
    text: str
    brief: str
    """The text without its working."""
    continues: bool = False
    """It goes on the line of the sentence before."""
    rolls: tuple[Roll, ...] = ()
    enemies: tuple[str, ...] = ()
    """Those that it is about."""
    is_secret: bool = False
    """It is a note of the GM's or, when it was told, the players did not know of one of those enemies."""
    dice_are_working: bool = False
    is_working_secret: bool = False
    """Even if it is about no enemy."""

    def without_working(self) -> "Sentence":
        return replace(self, text=self.brief, rolls=() if self.dice_are_working else self.rolls)

    def without_dice_of(self, enemies: Container[str | None]) -> "Sentence":
        rolls = tuple(roll._replace(hides_its_dice=roll.request.who in enemies) for roll in self.rolls)
        return self if rolls == self.rolls else replace(self, rolls=rolls)

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"rolls": [roll.as_json() for roll in self.rolls]}

    @classmethod
    def from_json(cls, told: Mapping[str, Any]) -> "Sentence":
        rolls = tuple(Roll.from_json(roll) for roll in told["rolls"])
        return cls(**{**told, "rolls": rolls, "enemies": tuple(told["enemies"])})


def into_lines(sentences: Iterable[Sentence]) -> list[list[Sentence]]:
    lines: list[list[Sentence]] = []
    for sentence in sentences:
        if sentence.continues and lines:
            lines[-1].append(sentence)
        else:
            lines.append([sentence])
    return lines


def line_text(line: Sequence[Sentence]) -> str:
    typed = [str(roll) for sentence in line for roll in sentence.rolls if roll.typed]
    return " ".join(sentence.text for sentence in line) + (f" (typed: {', '.join(typed)})" if typed else "")


class _Wording(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        return value.name if isinstance(value, Fighter) else format(value, format_spec)


def fill_in(template: str, values: Mapping[str, Any]) -> tuple[str, str]:
    """The text with its working, and without. Brackets are read first, so those in a name are just text."""
    try:
        parts = [_Wording().vformat(part, (), values) for part in _by_brackets(template)]
    except KeyError as error:
        raise LookupError(
            f"the wording {template!r} names {error}, and can name {', '.join(values)}"
        ) from None
    return "".join(parts), "".join(parts[::2]).strip()


def has_dice_in_working_only(template: str) -> bool:
    return "{dice}" in template and "{dice}" not in "".join(_by_brackets(template)[::2])


def _by_brackets(template: str) -> list[str]:
    return re.split(r"[][]", template)
