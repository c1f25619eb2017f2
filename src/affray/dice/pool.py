"""Like dice, and what is done with them: `4d6k3`, `2d6ro<3`, `10d10!>=8`."""

from typing import NamedTuple

ALL, HIGHEST, LOWEST = 0, 1, -1
ENDLESS = 10**18


class Span(NamedTuple):
    """The faces that a condition such as `>=8` picks out, from `low` to `high`."""

    low: int = -ENDLESS
    high: int = ENDLESS

    def holds(self, face: int) -> bool:
        return self.low <= face <= self.high

    def __str__(self) -> str:
        if self.low == self.high:
            return f"={self.low}"
        return f">={self.low}" if self.high == ENDLESS else f"<{self.high + 1}"


class Pool(NamedTuple):
    number: int
    sides: int
    lowest_face: int = 1
    keep: int = ALL
    """So many of the highest or, if it is negative, of the lowest."""
    explosions: int = 0
    """How often one die may explode."""
    is_d66: bool = False
    """Its 36 sides are 11 to 16, 21 to 26, and so on."""
    rerolled: Span | None = None
    rerolls_once: bool = False
    counted: Span | None = None
    """The successes, if they are counted in place of adding the faces up."""

    def face(self, side: int) -> int:
        """Sides are numbered from 0."""
        return 11 + side // 6 * 10 + side % 6 if self.is_d66 else self.lowest_face + side

    @property
    def top_face(self) -> int:
        return self.face(self.sides - 1)

    @property
    def faces(self) -> range | list[int]:
        if self.is_d66:
            return [self.face(side) for side in range(self.sides)]
        return range(self.lowest_face, self.top_face + 1)

    @property
    def kept(self) -> int:
        return abs(self.keep) or self.number

    @property
    def counts_each_throw(self) -> bool:
        """As in `10d10!>=8`. In `6d6!>=8`, which no face reaches, a die's throws are added up first."""
        return self.explosions > 0 and self.counted is not None and self.counted.low <= self.top_face

    def worth_of(self, face: int) -> int:
        """What one throw adds to its die."""
        return int(self.counted.holds(face)) if self.counted is not None and self.counts_each_throw else face

    def score_of(self, worth: int) -> int:
        """What a die that is kept adds to the pool."""
        return worth if self.counted is None or self.counts_each_throw else int(self.counted.holds(worth))

    @property
    def bounds(self) -> tuple[int, int]:
        """The least and the most that it can come to, if rerolls are left aside."""
        if self.counted is not None:
            return 0, self.kept * (1 + self.explosions * self.counts_each_throw)
        return self.kept * self.face(0), self.kept * self.top_face * (1 + self.explosions)

    @property
    def is_bare(self) -> bool:
        """Each die is thrown once, and all are added up."""
        return not (self.keep or self.explosions or self.rerolled or self.counted)

    @property
    def is_pair_of_d10(self) -> bool:
        return (self.sides, self.lowest_face) == (100, 0)

    @property
    def is_fate(self) -> bool:
        return (self.sides, self.lowest_face) == (3, -1)

    @property
    def die_name(self) -> str:
        if self.is_d66 or self.is_pair_of_d10 or self.is_fate:
            return "d66" if self.is_d66 else "dF" if self.is_fate else "d00"
        if self.lowest_face == 1 and self.sides != 66:
            return f"d{self.sides}"
        return f"d[{self.lowest_face}..{self.top_face}]"

    def so_many(self, number: int) -> str:
        return "d00" if self.is_pair_of_d10 and number == 1 else f"{number}{self.die_name}"

    def show_face(self, face: int) -> str:
        return f"{face:02}" if self.is_pair_of_d10 else str(face)

    @property
    def face_range(self) -> str:
        return f"{self.show_face(self.face(0))} to {self.show_face(self.top_face)}"

    def __str__(self) -> str:
        text = self.so_many(self.number)
        if self.rerolled:
            condition = str(self.rerolled).removeprefix("=") if self.rerolled.low >= 0 else self.rerolled
            text += f"{'ro' if self.rerolls_once else 'r'}{condition}"
        text += "!" * bool(self.explosions)
        if self.keep:
            text += f"{'k' if self.keep > 0 else 'kl'}{self.kept}"
        return f"{text}{self.counted or ''}"
