"""The faces of real dice, as people type them: `4`, `3+4`, `3 4`, `07`, `0 7`, `-1 0 1 1` or `-0++`."""

import re
from collections.abc import Sequence

from affray.dice.expression import Expression
from affray.dice.pool import Pool
from affray.dice.throw import Handful, Throw
from affray.errors import BadInput
from affray.spelling import listing, plain_characters, quoted

_GAP = r"[\s+,!]*+"
_NUMBER = re.compile(rf"{_GAP}(-?\d{{1,7}})(?!\d)")
_FATE_SIGNS = {"-": -1, "0": 0, "+": 1}


def read_faces(expression: Expression, typed: str, given: Sequence[int] = ()) -> tuple[int, ...]:
    """Those `given` before, and then these. They may stop after any handful, and go on past an explosion."""
    throw, rest = Throw(expression, given), plain_characters(typed).strip()
    wanted = throw.wanted
    if not rest or not re.fullmatch(r"[-\d\s+,!]+" if has_negative_faces(wanted) else r"[\d\s+,!]+", rest):
        raise BadInput(f"{quoted(typed)} is not a roll: give each die's face, {face_ranges(wanted)}")
    if len(expression.pools) == wanted[0].number == 1 and wanted[0].pool.is_pair_of_d10:
        rest = re.sub(r"^(\d)[\s+,]+(\d)$", r"\1\2", rest)
    while True:
        handful = throw.wanted[0]
        faces, rest = _read_handful(handful, rest)
        if len(faces) < handful.number:
            raise _wrong_count(typed, throw.wanted, is_for_more=len(throw.faces) > len(given))
        for face in faces:
            throw.add(face)
        if re.fullmatch(_GAP, rest) and not ("+" in rest and handful.pool.is_fate):
            return tuple(throw.faces)
        if not throw.wanted:
            raise _wrong_count(typed, wanted)


def typed_throw(expression: Expression, typed: str) -> Throw:
    """From all its faces at once."""
    if not expression.pools:
        raise BadInput(f"{expression} has no dice to give faces for")
    throw = Throw(expression, read_faces(expression, typed))
    if throw.wanted:
        raise _wrong_count(typed, throw.wanted, is_for_more=True)
    return throw


def split_rolls(typed: str) -> list[str]:
    """Several rolls on one line, with spaces or commas between them: `42 3+4 -0++`."""
    parts = re.split(r"(?<![^\s,])([-+0]{3,})(?![^\s,])", typed)  # the plus of a Fate die joins nothing
    return [roll for part in parts for roll in re.sub(r"\s*\+\s*", "+", part).replace(",", " ").split()]


def has_negative_faces(wanted: Sequence[Handful]) -> bool:
    return any(handful.pool.face(0) < 0 for handful in wanted)


def face_ranges(wanted: Sequence[Handful]) -> str:
    return ", then ".join(dict.fromkeys(handful.pool.face_range for handful in wanted))


def example(wanted: Sequence[Handful], gap: str = " ") -> str:
    faces = [
        pool.show_face(pool.face(die % pool.sides)) for pool, number in wanted for die in range(2, 2 + number)
    ]
    return gap.join(faces).replace("+-", "-")


def _read_handful(handful: Handful, text: str) -> tuple[list[int], str]:
    """As many of its faces as the text begins with, and what is left."""
    pool, number = handful
    signs = pool.is_fate and re.match(rf"(?:[\s,]*[-+0](?![1-9])){{{number}}}", text)
    if signs and not re.match(rf"(?:{_GAP}(?:-1|[01])(?!\d)){{{number}}}", text):
        return [_FATE_SIGNS[sign] for sign in re.findall("[-+0]", signs[0])], text[signs.end() :]
    faces: list[int] = []
    while len(faces) < number:
        if pool.is_d66:
            text = re.sub(rf"^{_GAP}(\d)[\s+,]+(\d)(?!\d)", r"\1\2", text)
        if not (found := _NUMBER.match(text)):
            break
        faces.append(int(found[1]))
        text = text[found.end() :]
    return [_possible(pool, face, handful) for face in faces] if len(faces) == number else faces, text


def _possible(pool: Pool, face: int, handful: Handful) -> int:
    if face == 0 and (pool.sides, pool.lowest_face) == (10, 1):
        return 10  # a real d10 shows its ten as 0
    if face not in pool.faces:
        digits = ", with each digit from 1 to 6" * pool.is_d66
        raise BadInput(f"{face} cannot be rolled on {handful}: the range is {pool.face_range}{digits}")
    return face


def _wrong_count(typed: str, wanted: Sequence[Handful], is_for_more: bool = False) -> BadInput:
    number, dice = sum(handful.number for handful in wanted), listing(map(str, wanted), "and")
    faces = "one face" if number == 1 else f"{number} faces, such as {example(wanted, '+')}"
    if is_for_more:
        return BadInput(f"{quoted(typed)} is not a whole roll: it must go on with {dice}, which is {faces}")
    return BadInput(f"{quoted(typed)} is not a roll of {dice}: give {faces}")
