"""Free rolls, outside any fight."""

from dataclasses import dataclass

from affray import limits
from affray.dice.dice import faces_of, is_pair_of_d10, show_face
from affray.dice.notation import Expression, Term
from affray.dice.stream import Stream


@dataclass(frozen=True)
class Die:
    faces: tuple[int, ...]
    """More than one if it exploded."""
    kept: bool


@dataclass(frozen=True)
class FreeRoll:
    expression: Expression
    dice: tuple[tuple[Die, ...], ...]
    """The dice of each term."""

    @property
    def total(self) -> int:
        return self.expression.constant + sum(
            term.sign * sum(die.faces)
            for term, dice in zip(self.expression.terms, self.dice, strict=True)
            for die in dice
            if die.kept
        )

    def __str__(self) -> str:
        """`[6, 5, 3, (1)] + 2 = 16`, where a dropped die is in round brackets."""
        parts = [
            f"{'+' if term.sign > 0 else '−'} [{', '.join(_show_die(term, die) for die in dice)}]"
            for term, dice in zip(self.expression.terms, self.dice, strict=True)
        ]
        if (constant := self.expression.constant) or not parts:
            parts.append(f"{'−' if constant < 0 else '+'} {abs(constant)}")
        return f"{' '.join(parts).removeprefix('+ ')} = {self.total}"


def roll(expression: Expression, stream: Stream) -> FreeRoll:
    return FreeRoll(expression, tuple(_roll_term(term, stream) for term in expression.terms))


def _roll_term(term: Term, stream: Stream) -> tuple[Die, ...]:
    rolled = [_roll_die(term, stream) for _ in range(term.dice.number)]
    best_first = sorted(range(len(rolled)), key=lambda die: sum(rolled[die]), reverse=term.keeps_highest)
    kept = set(best_first[: term.kept])
    return tuple(Die(faces, die in kept) for die, faces in enumerate(rolled))


def _roll_die(term: Term, stream: Stream) -> tuple[int, ...]:
    possible = faces_of(term.dice)
    faces = [possible[stream.below(len(possible))]]
    while term.explodes and faces[-1] == possible[-1] and len(faces) <= limits.EXPLOSIONS:
        faces.append(possible[stream.below(len(possible))])
    return tuple(faces)


def _show_die(term: Term, die: Die) -> str:
    text = "!+".join(
        f"red {face // 10} white {face % 10}" if is_pair_of_d10(term.dice) else show_face(term.dice, face)
        for face in die.faces
    )
    return text if die.kept else f"({text})"
