"""The log, with its dice."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from affray.dice import Dice
from affray.dice.dice import is_pair_of_d10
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


def faces(dice: Dice, rolled: Sequence[int], kind: str = "") -> list[Node]:
    if is_pair_of_d10(dice):
        return [
            node(f"span.die.d10.{colour}{kind}", str(digit))
            for face in rolled
            for colour, digit in zip(("red", "white"), divmod(face, 10), strict=True)
        ]
    return [node(f"span.die.d{dice.sides}{kind}", str(face)) for face in rolled]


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
    who_rolled = "; ".join(f"{roll.request}: {roll}" for roll in rolls)
    return [
        node("details", node("summary.told", shown), node("p.working", line.text), node("p.note", who_rolled))
    ]


def _roll(roll: Roll) -> Node:
    return node("span.roll", faces(roll.request.dice, roll.faces[:12]))
