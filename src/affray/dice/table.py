"""Roll tables: each face of a die belongs to one band."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from itertools import groupby
from typing import Generic, Self, TypeVar

from affray.dice.dice import Dice, pool_of
from affray.errors import BadInput, BadRules
from affray.spelling import plain_characters, quoted

Band = TypeVar("Band", bound=IntEnum)


@dataclass(frozen=True)
class Table(Generic[Band]):
    die: Dice
    sides: int
    """The length of `by_face`. Compiled, a field is quicker to roll on."""
    by_face: tuple[Band, ...]
    """The band of each face, from the lowest up."""
    bands: tuple[Band, ...]
    chances: tuple[float, ...]
    """The chance of each of `bands`."""

    @classmethod
    def of_faces(cls, die: Dice, by_face: Iterable[Band]) -> Self:
        if pool_of(die).number != 1 or not pool_of(die).is_bare:
            raise BadRules(f"a roll table takes one die that is thrown once, such as d20 or d66, not {die}")
        by_face = tuple(by_face)
        bands = tuple(dict.fromkeys(by_face))
        return cls(
            die, len(by_face), by_face, bands, tuple(by_face.count(band) / len(by_face) for band in bands)
        )

    @classmethod
    def of_ranges(cls, die: Dice, ranges: Mapping[Band, str]) -> Self:
        """From ranges such as `01-30`, `99` or `1, 6`, which must cover every face exactly once."""
        owners: dict[int, Band] = {}
        for band, text in ranges.items():
            for face in _read_ranges(die, text):
                if face in owners:
                    both = f"{owners[face].name} and {band.name}".lower()
                    raise BadInput(
                        f"{pool_of(die).show_face(face)} is in both {both}: each roll needs one band"
                    )
                owners[face] = band
        if missing := [face for face in pool_of(die).faces if face not in owners]:
            raise BadInput(
                f"no band has {_show_ranges(die, missing)}: cover all of {pool_of(die).face_range}"
            )
        return cls.of_faces(die, (owners[face] for face in pool_of(die).faces))

    def faces(self, band: Band) -> list[int]:
        return [
            face for face, owner in zip(pool_of(self.die).faces, self.by_face, strict=True) if owner is band
        ]

    def ranges(self) -> dict[Band, str]:
        return {band: _show_ranges(self.die, self.faces(band)) for band in self.bands}


def _read_ranges(die: Dice, text: str) -> list[int]:
    faces: dict[int, None] = {}
    possible = pool_of(die).faces
    for part in dict.fromkeys(plain_characters(text).lower().split(",")):
        span = re.fullmatch(r"\s*(\d{1,7})\s*(?:(?:-|\.\.|to)\s*(\d{1,7})\s*)?", part)
        if not span:
            raise BadInput(f'{quoted(text)} is not a range: write one such as "01-30", or one number')
        first, last = int(span[1]), int(span[2] or span[1])
        if first not in possible or last not in possible:
            raise BadInput(f"{quoted(text)} is off the die: the range is {pool_of(die).face_range}")
        if first > last:
            raise BadInput(f"{quoted(text)} runs backwards: write the lower number first")
        faces |= dict.fromkeys(face for face in range(first, last + 1) if face in possible)
    return list(faces)


def _show_ranges(die: Dice, faces: list[int]) -> str:
    runs = ([face for _, face in run] for _, run in groupby(enumerate(faces), lambda at: at[1] - at[0]))
    return ", ".join(
        "-".join(pool_of(die).show_face(end) for end in sorted({run[0], run[-1]})) for run in runs
    )
