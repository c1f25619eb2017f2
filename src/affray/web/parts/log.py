"""The log, with its dice."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from affray.dice.pool import Pool
from affray.dice.throw import Throw
from affray.referee.log import Roll, Sentence
from affray.referee.view import Line
from affray.web.live import Node, node


def log_lines(lines: Sequence[Line]) -> Iterator[Node]:
    """A line keeps its key from turn to turn, so that a screen reader announces only the new ones."""
    repeats: Counter[str] = Counter()
    for line in lines:
        identity = f"{line.round} {line.sentences[0].text}"
        repeats[identity] += 1
        yield node(
            f".line.{line.event}" + ".undone" * line.undone,
            _content(tuple(line.sentences), line.undone),
            key=f"{identity} {repeats[identity]}",
        )


def faces(throw: Throw, most: int, shows_sides: bool = True) -> list[Node]:
    """The first so many. Those that were dropped or rerolled are dimmed."""
    thrown = [
        (pool, face, "" if die.kept and not is_rerolled else ".dropped")
        for pool, dice in zip(throw.expression.pools, throw.by_pool(), strict=True)
        for die in dice
        for face, is_rerolled in die.faces
    ]
    return [drawn for each in thrown[:most] for drawn in _face(*each, shows_sides)]


def _face(pool: Pool, face: int, kind: str, shows_sides: bool) -> list[Node]:
    if pool.is_pair_of_d10 or pool.is_d66:
        return [
            node(f"span.die.d6{kind}" if pool.is_d66 else f"span.die.d10.{colour}{kind}", str(digit))
            for colour, digit in zip(("red", "white"), divmod(face, 10), strict=True)
        ]
    if pool.is_fate:
        return [node(f"span.die.d6{kind}", "−0+"[face + 1])]
    return [node("span.die" + f".d{pool.sides}" * shows_sides + kind, str(face))]


@lru_cache(maxsize=512)  # every turn shows the same last few again
def _content(sentences: tuple[Sentence, ...], undone: bool) -> list[Node]:
    line = Line(list(sentences), undone)
    rolls = [roll for sentence in line.sentences for roll in sentence.rolls]
    brief = " ".join(sentence.brief or sentence.text for sentence in line.sentences)
    marks = ["undone"] * line.undone + ["typed"] * any(roll.typed for roll in rolls)
    dice = node("span.dice", map(_roll, rolls[:8]), aria_hidden="true")
    shown = [node("span.words", brief), *(node("span.tag", mark) for mark in marks), *[dice] * bool(rolls)]
    if not rolls and brief == line.text:
        return [node(".told", shown)]
    who_rolled = "; ".join(f"{roll.label}: {roll}" for roll in rolls)
    return [
        node("details", node("summary.told", shown), node("p.working", line.text), node("p.note", who_rolled))
    ]


def _roll(roll: Roll) -> Node:
    return node("span.roll", faces(roll.throw, 12, not roll.hides_its_dice))
