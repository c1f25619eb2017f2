"""What has been told of a fight: sentences, with the dice behind them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from string import Formatter
from typing import Any, NamedTuple

from affray.dice import Dice
from affray.dice.dice import show_faces
from affray.kit import Fighter

GM = "the GM"

ENDINGS = {
    "victory": "Victory",
    "defeat": "Defeat",
    "fled": "The heroes have fled",
    "submission": "Defeat by submission",
    "stalemate": "Stalemate",
}


class Request(NamedTuple):
    """A roll that the rules call for."""

    dice: Dice
    why: str
    who: str | None
    """None for the GM."""

    @property
    def notation(self) -> str:
        return str(self.dice._replace(bonus=0))

    def __str__(self) -> str:
        return f"{self.who or GM}'s {self.notation} for {self.why}"

    def as_json(self) -> dict[str, Any]:
        return {"who": self.who, "why": self.why, "dice": self.dice._asdict()}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Request":
        return cls(Dice(**saved["dice"]), saved["why"], saved["who"])


class Roll(NamedTuple):
    request: Request
    faces: tuple[int, ...]
    typed: bool

    def __str__(self) -> str:
        return show_faces(self.request.dice, self.faces)

    def as_json(self) -> dict[str, Any]:
        return self.request.as_json() | {"faces": list(self.faces), "typed": self.typed}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Roll":
        return cls(Request.from_json(saved), tuple(saved["faces"]), saved["typed"])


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

    def without_working(self) -> "Sentence":
        return replace(self, text=self.brief, rolls=() if self.dice_are_working else self.rolls)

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
