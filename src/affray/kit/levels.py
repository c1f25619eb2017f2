"""How well each side plays."""

from dataclasses import dataclass
from enum import auto

from affray.kit.choice import Choice
from affray.kit.fight import Outcome
from affray.kit.fighter import Side


class Level(Choice):
    CARELESS = auto()
    """Standard tactics, at random targets."""
    STANDARD = auto()
    BEST = auto()


@dataclass(frozen=True)
class Levels:
    heroes: Level = Level.STANDARD
    enemies: Level = Level.STANDARD
    barred: frozenset[tuple[int, str]] = frozenset()
    """Moves that a side at its best must do without, each by a fighter's place and the move's name.
    Fighters with the same sheet share them."""

    def of(self, side: Side) -> Level:
        return self.heroes if side is Side.HEROES else self.enemies

    @property
    def anyone_is_best(self) -> bool:
        return Level.BEST in (self.heroes, self.enemies)

    def payoff(self, outcome: Outcome) -> int:
        """What heroes at their best raise, and enemies at their best lower."""
        if outcome is Outcome.VICTORY:
            return int(self.heroes is Level.BEST)
        return -int(self.enemies is Level.BEST and outcome in (Outcome.DEFEAT, Outcome.SUBMISSION))

    def as_json(self) -> dict[str, str]:
        return {side.key: self.of(side).key for side in Side}


STANDARD = Levels()
