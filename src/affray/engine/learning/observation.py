"""What a learner sees of a fight: features made from whatever fields the ruleset's state has."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numba import types

from affray.engine.compiler.machine import bit_length, shift_down
from affray.engine.compiler.packing import Packed, Part
from affray.engine.compiler.shapes import is_reference
from affray.engine.learning.episode import Episode
from affray.engine.native import NONE, Floats, Native, Numbers, Words
from affray.engine.options import Options
from affray.kit import Fight, Fighter, Status

# A fighter's features. Each field has BUCKETS of them, after these.
PRESENT, OUT, IN_RESERVE, HP_SHARE, FIRST_HP_BUCKET = range(5)
HP_BUCKETS, BUCKETS = 36, 8
FIRST_FIELD = FIRST_HP_BUCKET + HP_BUCKETS

Path = tuple[str | int, ...]


class Field(NamedTuple):
    owner: int
    """A fighter's place or, for the fight's own, the number of fighters."""
    path: Path


class Observation(Native):
    words: Words
    """The packed fight, or else the values that `look_at` has read."""
    hp: Numbers
    status: Numbers
    """Which word each fighter's is."""
    per_hp: Floats
    first_field: Numbers
    word: Numbers
    """For each field."""
    is_number: Numbers
    """Otherwise it is only there or not."""
    feature: Numbers
    features: int
    """How many each owner has."""

    def __init__(self, fight: Fight[Any], fields: Sequence[Field], packed: Packed | None) -> None:
        self.fields, fighters = fields, len(fight.fighters)
        columns = list(dict.fromkeys(field.path for field in fields))
        self.feature = np.array(
            [FIRST_FIELD + BUCKETS * columns.index(each.path) for each in fields], np.int32
        )
        self.features = FIRST_FIELD + BUCKETS * len(columns)
        self.first_field = np.searchsorted([each.owner for each in fields], range(fighters + 2)).astype(
            np.int32
        )
        self.per_hp = np.array([1 / fighter.sheet.hp for fighter in fight.fighters])
        self.read = [
            *fields,
            *(Field(place, (name,)) for name in ("hp", "status") for place in range(fighters)),
        ]
        if packed:
            parts = _parts_by_owner(packed)
            found = [_word_of(parts[_holder(fight, field)]) for field in self.read]
        else:
            found = [(word, True) for word in range(len(self.read))]
        self.words = packed.words if packed else np.zeros(len(found), np.int64)
        self.word, self.is_number = np.array(found, np.int32).T.copy()
        self.hp, self.status = self.word[len(fields) :].reshape(2, -1)

    def look_at(self, fight: Fight[Any]) -> None:
        """For a fight that is not packed."""
        self.words[:] = [_number_in(fight, field) for field in self.read]

    def add_features(self, episode: Episode, options: Options) -> None:
        fighters = len(self.hp)
        for owner in range(fighters + 1):
            if owner < fighters and self.words[self.status[owner]] != Status.STANDING.value:
                is_in_reserve = self.words[self.status[owner]] == Status.IN_RESERVE.value
                episode.add_feature(IN_RESERVE if is_in_reserve else OUT, 1.0)
            else:
                episode.add_feature(PRESENT, 1.0)
                if owner < fighters:
                    hp = max(0, self.words[self.hp[owner]])
                    episode.add_feature(HP_SHARE, min(2.0, hp * self.per_hp[owner]) * 2 - 1)
                    episode.add_feature(FIRST_HP_BUCKET + min(HP_BUCKETS - 1, bucket_of(hp, 3)), 1.0)
                elif options.latest != NONE:  # the fight has no HP, so its buckets are free for the rolls
                    half = HP_BUCKETS // 2
                    episode.add_feature(FIRST_HP_BUCKET + min(half - 1, bucket_of(options.latest, 3)), 1.0)
                    episode.add_feature(
                        FIRST_HP_BUCKET + half + min(half - 1, bucket_of(options.earlier, 3)), 1.0
                    )
                for field in range(self.first_field[owner], self.first_field[owner + 1]):
                    value = self.words[self.word[field]]
                    if value:
                        bucket = min(BUCKETS - 1, bucket_of(max(0, value), 2)) if self.is_number[field] else 1
                        episode.add_feature(self.feature[field] + bucket, 1.0)
            episode.end_owner()


def bucket_of(number: int, digits: int) -> int:
    """Numbers share a bucket if they are of one length, and begin with so many of the same binary digits."""
    dropped = max(0, bit_length(number) - digits)
    return (dropped << digits - 1) + shift_down(number, dropped)


def fields_in(fight: Fight[Any], packed: Packed | None) -> list[Field]:
    """The ruleset's own. If the fight is packed, only those that the rules can change."""
    fields = [
        Field(number, path)
        for number, owner in enumerate([*fight.fighters, fight])
        for path in _paths_in(
            owner, (Fight if owner is fight else Fighter).__dataclass_fields__.keys() - {"arrival_clock"}
        )
    ]
    changeable = {(id(part.owner), part.key) for part in packed.parts} if packed else None
    return [field for field in fields if changeable is None or _holder(fight, field) in changeable]


def _paths_in(value: Any, leaving_out: Any = ()) -> Iterator[Path]:
    is_list = isinstance(value, list)
    for key in range(len(value)) if is_list else (each.name for each in dataclasses.fields(value)):
        held = value[key] if is_list else getattr(value, str(key))
        is_record = dataclasses.is_dataclass(held) and not isinstance(held, Fighter)
        if key in leaving_out:
            continue
        if isinstance(held, list) or (is_record and not held.__dataclass_params__.frozen):
            yield from ((key, *path) for path in _paths_in(held))
        else:
            yield (key,)


def _follow(fight: Fight[Any], owner: int, path: Path) -> Any:
    value: Any = fight.fighters[owner] if owner < len(fight.fighters) else fight
    for key in path:
        value = value[key] if isinstance(key, int) else getattr(value, key)
    return value


def _holder(fight: Fight[Any], field: Field) -> tuple[int, str | int]:
    return id(_follow(fight, field.owner, field.path[:-1])), field.path[-1]


def _number_in(fight: Fight[Any], field: Field) -> int:
    try:
        value = _follow(fight, *field)
    except (IndexError, AttributeError):  # a list has shrunk, or an object is gone
        return 0
    return max(-1, min(value, 2**62)) if isinstance(value, int) else int(bool(value))


def _parts_by_owner(packed: Packed) -> dict[tuple[int, str | int], Part]:
    return {(id(part.owner), part.key): part for part in packed.all_parts}


def _word_of(part: Part) -> tuple[int, bool]:
    shape, word = part.shape, part.words.start
    if (
        isinstance(shape, types.Optional)
        and not is_reference(shape.type)
        and not isinstance(shape.type, types.BaseTuple)
    ):
        shape, word = shape.type, word + 1
    return word, isinstance(shape, types.Integer | types.Boolean | types.IntEnumMember)
