"""A handful of like dice, and the faces that it can show."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from affray.errors import BadInput
from affray.spelling import quoted

ALL, HIGHEST, LOWEST = 0, 1, -1
APART = 2
"""How the referee marks a pool, whose faces are not added up."""


class Dice(NamedTuple):
    """`Dice(2, 6, 1)` is 2d6+1. With no dice at all it is the plain number `bonus`."""

    number: int
    sides: int
    bonus: int = 0
    lowest_face: int = 1
    keep: int = ALL
    """Or the one HIGHEST or LOWEST die."""

    def __str__(self) -> str:
        if not self.number:
            return str(self.bonus)
        die = "d00" if is_pair_of_d10(self) else f"{self.number}d{self.sides}"
        die += {HIGHEST: "k1", LOWEST: "kl1"}.get(self.keep, "")
        return f"{die}{self.bonus:+}" if self.bonus else die


D6 = Dice(1, 6)
D10 = Dice(1, 10)
D20 = Dice(1, 20)
PERCENTILE = Dice(1, 100, lowest_face=0)
"""A red d10 for the tens and a white one for the ones: 00 to 99."""


def is_pair_of_d10(dice: Dice) -> bool:
    return dice.sides == 100 and dice.lowest_face == 0


def lowest_total(dice: Dice) -> int:
    return dice_that_count(dice) * dice.lowest_face + dice.bonus


def dice_that_count(dice: Dice) -> int:
    return max(0, dice.number if dice.keep == ALL else min(1, dice.number))


def with_face(dice: Dice, so_far: int, face: int) -> int:
    """What the dice come to, with one more of them."""
    return (
        so_far + face
        if dice.keep == ALL
        else max(so_far, face)
        if dice.keep == HIGHEST
        else min(so_far, face)
    )


def faces_of(dice: Dice) -> range:
    return range(dice.lowest_face, dice.lowest_face + dice.sides)


def show_face(dice: Dice, face: int) -> str:
    return f"{face:02}" if is_pair_of_d10(dice) else str(face)


def show_faces(dice: Dice, faces: Sequence[int]) -> str:
    return {ALL: "+", APART: " "}.get(dice.keep, " and ").join(show_face(dice, face) for face in faces)


def face_range(dice: Dice) -> str:
    faces = faces_of(dice)
    return f"{show_face(dice, faces[0])} to {show_face(dice, faces[-1])}"


def read_faces(dice: Dice, typed: str) -> tuple[int, ...]:
    """The faces that a person typed for one roll of real dice: `4`, `3+4`, `3 4`, `07` or `0 7`."""
    numbers = re.split(r"[\s+,]+", typed.strip())
    if not all(re.fullmatch(r"\d{1,7}", number) for number in numbers):
        raise BadInput(f"{quoted(typed)} is not a roll: give each die's face, {face_range(dice)}")
    if is_pair_of_d10(dice) and dice.number == 1 and [len(number) for number in numbers] == [1, 1]:
        numbers = ["".join(numbers)]
    if len(numbers) != dice.number:
        example = "+".join(str(faces_of(dice)[die % dice.sides]) for die in range(2, 2 + dice.number))
        wanted = "one face" if dice.number == 1 else f"{dice.number} faces, such as {example}"
        raise BadInput(f"{quoted(typed)} is not a roll of {dice}: give {wanted}")
    faces = tuple(int(number) for number in numbers)
    if dice.sides == 10 and dice.lowest_face == 1:
        faces = tuple(face or 10 for face in faces)  # a real d10 shows its ten as 0
    for face in faces:
        if face not in faces_of(dice):
            raise BadInput(f"{face} cannot be rolled on {dice}: the range is {face_range(dice)}")
    return faces
