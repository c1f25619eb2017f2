"""What people fill in: sheets, house rules and scenes."""

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Annotated, Any, ClassVar, Self, TypeVar, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    model_validator,
)
from pydantic.fields import FieldInfo
from pydantic_core import core_schema

from affray import limits
from affray.dice import Dice, Table
from affray.errors import BadInput
from affray.spelling import fold_key, plain_characters, quoted, suggestion

Value = TypeVar("Value")

MISTAKES_SHOWN = 12

_NUMBER = re.compile(r"[-+]?[0-9]{1,30}(?:[.,][0-9]{1,30})?(?:[eE][-+]?[0-9]{1,2})?")
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}(?:[.,][0-9]{3})+")


def _read_whole(value: object) -> object:
    """`"12"`, `12.0`, `"12,0"` and `"1.2E+01"` as 12. What is no whole number is left for others to refuse."""
    if isinstance(value, bool):
        raise BadInput(f"should be a whole number, not {quoted(value)}")
    if not isinstance(value, str):
        return int(value) if isinstance(value, float) and value.is_integer() else value
    text = plain_characters(value).strip()
    if _MAYBE_THOUSANDS.fullmatch(text):
        raise BadInput(f"{quoted(value)} may have thousands or decimals: write the digits alone, as in 1200")
    if _NUMBER.fullmatch(text) and (number := Fraction(text.replace(",", "."))).denominator == 1:
        return number.numerator
    return value


def _tidy_name(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if not 1 <= len(name) <= limits.NAME_LENGTH:
        raise BadInput(f"should have from 1 to {limits.NAME_LENGTH} characters")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise BadInput(f"{quoted(name)} has a control character: use printable ones only")
    return name


def _read_dice(value: object) -> Dice:
    if isinstance(value, Dice):
        return value
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise BadInput(f'should be dice in quotes, such as "1d8+2", not {quoted(value)}')
    return Dice.parse(str(_read_whole(value)))


Whole = Annotated[int, BeforeValidator(_read_whole)]
Stat = Annotated[Whole, Field(ge=0, le=limits.STAT)]
Positive = Annotated[Whole, Field(ge=1, le=limits.STAT)]
Modifier = Annotated[Whole, Field(ge=-limits.STAT, le=limits.STAT)]
Name = Annotated[str, AfterValidator(_tidy_name)]
DiceKey = Annotated[Dice, PlainValidator(_read_dice, json_schema_input_type=str), PlainSerializer(str)]


def _listed(value: object) -> object:
    if isinstance(value, str):
        value = [word for word in re.split("[,;]", value) if word.strip()]
    _require_short(value, "this")
    return value


def _require_short(value: object, what: str) -> None:
    if isinstance(value, list | tuple | dict) and len(value) > limits.ITEMS_IN_A_LIST:
        raise BadInput(f"{what} is past the limit of {limits.ITEMS_IN_A_LIST:,} items in a list or table")


OneOrMore = BeforeValidator(_listed)
"""Marks a tuple of words that a file may also give as `"stun"` or `"stun, sleep"`."""


def left_out(description: str, means: str, placeholder: object = 0, **more: Any) -> Any:
    """A key whose default is no plain value. If it depends on other keys, a validator fills it in."""
    return Field(placeholder, description=description, json_schema_extra={"left_out": means}, **more)


def fold_keys(table: Mapping[Any, Value], known: Collection[str] | None = None) -> dict[str, Value]:
    """The table with its keys in house spelling. A repeated key is an error, as is one not `known`."""
    folded: dict[str, Value] = {}
    problems = []
    for written, value in table.items():
        key = fold_key(str(written))
        if key in folded:
            problems.append(f"{key} is given twice: keep one")
        elif known is not None and key not in known:
            problems.append(f"unknown key {quoted(written)}: {suggestion(key, known)}")
        folded[key] = value
        if len(problems) > MISTAKES_SHOWN:
            break
    if problems:
        raise BadInput("\n".join(problems))
    return folded


def look_up(word: str, table: Mapping[str, Value], what: str) -> Value:
    if fold_key(word) not in table:
        raise BadInput(f"unknown {what} {quoted(word)}: {suggestion(word, table)}")
    return table[fold_key(word)]


class Form(BaseModel):
    """A table in an encounter file. It never changes during a step of a fight."""

    model_config = ConfigDict(
        frozen=True, serialize_by_alias=True, coerce_numbers_to_str=True, defer_build=True
    )

    @classmethod
    def field_names(cls) -> dict[str, str]:
        """The attribute that holds each key. The two differ where Python has taken the key's name."""
        return {field.alias or name: name for name, field in cls.model_fields.items() if not field.exclude}

    @classmethod
    @cache
    def keys_by_fold(cls) -> Mapping[str, str]:
        """From each key as `fold_key` gives it to that key as it is declared."""
        return {fold_key(key): key for key in cls.field_names()}

    @model_validator(mode="before")
    @classmethod
    def _read_keys(cls, table: Any) -> Any:
        if not isinstance(table, Mapping):
            return table
        declared = cls.keys_by_fold()
        given = {declared[key]: value for key, value in fold_keys(table, declared).items()}
        for key, value in given.items():
            _require_short(value, key)
        return given

    def stated(self) -> dict[str, Any]:
        """The keys that were given, as a file would hold them."""
        return self.model_dump(mode="json", exclude_unset=True, exclude_none=True)

    def fill_in(self, **values: object) -> None:
        """For a validator: give values to the keys that were left out. They still count as left out."""
        self.__dict__.update({name: v for name, v in values.items() if name not in self.model_fields_set})

    def raised(self, name: str, amount: int) -> Self:
        """A copy with that number higher by `amount`, as far as its bounds allow."""
        least, most = bounds(type(self).model_fields[name])
        return self.model_copy(update={name: max(least, min(most, getattr(self, name) + amount))})

    def check(self, name: str) -> None:
        """Hold a number that was filled in to the bounds of one that is given."""
        least, most = bounds(type(self).model_fields[name])
        if not least <= (value := getattr(self, name)) <= most:
            raise BadInput(f"{name} works out at {value:,}, and should be from {least:,} to {most:,}")


def bounds(field: FieldInfo) -> tuple[int, int]:
    least = [bound.ge for bound in field.metadata if hasattr(bound, "ge")]
    most = [bound.le for bound in field.metadata if hasattr(bound, "le")]
    return max(least, default=-limits.STAT), min(most, default=limits.STAT)


class Sheet(Form):
    """A fighter on paper. Its validators find `rules` and `side` in their context."""

    name: Name = Field(description="what it is called")
    count: Annotated[Whole, Field(ge=1, le=limits.FIGHTERS)] = Field(
        default=1, description="how many of them there are; several are numbered"
    )
    secret: bool = Field(
        default=False, description="an enemy that waits outside the fight until the GM reveals it"
    )
    arrives_in_round: Positive | None = left_out(
        "it joins as that round begins, or as soon as the rest of its side is out",
        "there from the start",
        None,
    )
    hp: Positive = Field(description="hit points; at 0 it is defeated")
    prefers: Name = Field(
        default="weakest", description="tactic: its target is the weakest, strongest, random, or a foe's name"
    )

    other_names: ClassVar[Mapping[str, str]] = {
        "name": "monster name, creature name, character name, monster, creature, character, combatant, "
        "fighter, enemy name, enemy, hero name, hero, npc name, npc, pc name, pc, party member name, "
        "party member, player name, player, unit",
        "count": "qty, quantity, how many, amount, number appearing, no. appearing, number, num, no.",
        "hp": "max hp, hp max, maximum hp, max hit points, hit points max, maximum hit points, "
        "hit point maximum, max health, hp, hit points, hit pts, health, health points, life, life points, "
        "average hp, avg hp, hp avg, hp average, total hp, base hp",
        "prefers": "preferred target",
    }
    """What a list may head each key's column, the surest first. The key's own name is, unless it is listed.

    A ruleset's names come before those that its sheet inherits.
    """
    side_names: ClassVar[Mapping[str, str]] = {
        "heroes": "hero, pc, pcs, player, players, player character, character, characters, party, "
        "adventurer, adventurers, ally, allies, friend, friends, friendly",
        "enemies": "enemy, monster, monsters, foe, foes, hostile, opponent, opponents, villain, villains, "
        "adversary, adversaries, mob, mobs, boss, minion, minions",
    }
    """What a list may call each side."""

    @property
    def waits_for_the_gm(self) -> bool:
        return self.secret and self.arrives_in_round is None


def changes_to(defaults: Mapping[Any, object]) -> BeforeValidator:
    """Marks a table of which a file states only the rows, or the parts of rows, that differ."""

    def merge(table: Any) -> Any:
        if not isinstance(table, Mapping):
            return table
        rows = fold_keys(defaults)
        for key, row in fold_keys(table).items():
            if isinstance(usual := rows.get(key), Form) and isinstance(row, Mapping):
                row = usual.model_dump(exclude_unset=True) | fold_keys(row)
            rows[key] = row
        return rows

    return BeforeValidator(merge)


@dataclass(frozen=True)
class Ranges:
    """Marks a `Table` that files write band by band: `{ hit = "01-60", miss = "00, 61-99" }`."""

    die: Dice

    def __get_pydantic_core_schema__(self, source: Any, handler: Callable[..., Any]) -> Any:
        bands = {band.key: band for band in get_args(source)[0]}

        def read(ranges: object) -> Table[Any]:
            if isinstance(ranges, Table):
                return ranges
            if not isinstance(ranges, Mapping):
                raise BadInput(f"should be a table of ranges, with keys from {', '.join(bands)}")
            return Table.of_ranges(
                self.die, {bands[key]: str(text) for key, text in fold_keys(ranges, bands).items()}
            )

        return core_schema.no_info_plain_validator_function(
            read,
            json_schema_input_schema=core_schema.dict_schema(
                core_schema.literal_schema(list(bands)), core_schema.str_schema()
            ),
            serialization=core_schema.plain_serializer_function_ser_schema(
                lambda table: {band.key: text for band, text in table.ranges().items()}
            ),
        )
