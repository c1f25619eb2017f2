"""A roll as people see it: throw by throw, with every face remembered."""

from collections import deque
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple, Self

from affray.dice.expression import Expression, Op
from affray.dice.pool import Pool
from affray.dice.rolling import after_throw, total_of, unthrown
from affray.dice.stream import Stream

_WORKING = {Op.ADD: " + ", Op.SUBTRACT: " − ", Op.MULTIPLY: " × ", Op.MAX: ", ", Op.MIN: ", "}


class Face(NamedTuple):
    number: int
    is_rerolled: bool


class ShownDie(NamedTuple):
    faces: list[Face]
    """More than one if it exploded or was rerolled."""
    kept: bool


class Handful(NamedTuple):
    """Like dice that are to be thrown."""

    pool: Pool
    number: int

    def __str__(self) -> str:
        return self.pool.so_many(self.number)


class Throw:
    """It is finished once no more dice are `wanted`."""

    def __init__(self, expression: Expression, faces: Iterable[int] = ()) -> None:
        self.expression, self.dice = expression, unthrown(expression)
        self.faces: list[int] = []
        self._shown: list[list[Face]] = [[] for _ in self.dice]
        self._waiting = deque(range(len(self.dice)))
        for face in faces:
            self.add(face)

    @property
    def wanted(self) -> list[Handful]:
        """All that can be thrown now, in the order in which their faces are to be added."""
        runs = groupby(self._waiting, lambda at: (self.dice[at].pool, len(self._shown[at])))
        return [Handful(self.expression.pools[place], len(list(run))) for (place, _), run in runs]

    def add(self, face: int) -> None:
        at = self._waiting.popleft()
        die = self.dice[at] = after_throw(self._pool_of(at), self.dice[at], face)
        self.faces.append(face)
        self._shown[at].append(Face(face, die.is_rerolled))
        if not die.is_settled:
            self._waiting.append(at)

    def finish(self, stream: Stream) -> Self:
        while self._waiting:
            pool = self._pool_of(self._waiting[0])
            self.add(pool.face(stream.below(pool.sides)))
        return self

    @property
    def total(self) -> int:
        return total_of(self.expression, self.dice)

    def by_pool(self) -> list[list[ShownDie]]:
        shown = []
        for place, run in groupby(range(len(self.dice)), lambda at: self.dice[at].pool):
            pool, members = self.expression.pools[place], list(run)
            best_first = sorted(members, key=lambda at: self.dice[at].worth, reverse=pool.keep > 0)
            kept = set(best_first[: pool.kept])
            shown.append([ShownDie(self._shown[at], at in kept) for at in members])
        return shown

    def working(self, colours: bool = False) -> str:
        """`[6!+2, 1→5, (3)] + 2`: a die that exploded, one that was rerolled, and one that was dropped."""
        pools, dice = self.expression.pools, self.by_pool()

        def of_pool(place: int) -> str:
            pool = pools[place]
            return f"[{', '.join(_show_die(pool, die, colours) for die in dice[place])}]{pool.counted or ''}"

        return self.expression.written(of_pool, _WORKING)

    def __str__(self) -> str:
        return f"{self.working(colours=True)} = {self.total}"

    def _pool_of(self, at: int) -> Pool:
        return self.expression.pools[self.dice[at].pool]


def _show_die(pool: Pool, die: ShownDie, colours: bool) -> str:
    text = ""
    for face, is_rerolled in die.faces:
        text += (
            f"red {face // 10} white {face % 10}" if colours and pool.is_pair_of_d10 else pool.show_face(face)
        )
        text += "→" if is_rerolled else "!+"
    text = text.removesuffix("!+")
    return text if die.kept else f"({text})"
