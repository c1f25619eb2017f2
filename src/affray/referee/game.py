"""A fight being played: its state, and what the referee knows beside the rules."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from affray.kit import Fight, Fighter, Outcome, Phase, Ruleset, Sheet
from affray.kit.turns import make_moves


class Pin(NamedTuple):
    """A note of the GM's on a fighter. The rules know nothing of it."""

    who: str
    text: str
    is_private: bool
    last_round: int | None


@dataclass(eq=False)
class Game:
    fight: Fight[Any]
    round: int = 0
    initiative: dict[str, int] = field(default_factory=dict)
    """As it stood when this round's order was fixed."""
    seen: list[str] = field(default_factory=list)
    """The enemies that the players know of."""
    secret: tuple[Sheet, ...] = ()
    """Enemies that wait outside the fight."""
    arrive_hidden: list[str] = field(default_factory=list)
    """Those of the secret who are to be hidden when they come in."""
    pins: list[Pin] = field(default_factory=list)
    party: dict[str, str] = field(default_factory=dict)
    """For each hero from a campaign's party, its key there."""
    is_finished: bool = False
    """The fight is over, and its rewards are counted."""

    @property
    def ruleset(self) -> Ruleset:
        return self.fight.ruleset

    @property
    def actor(self) -> Fighter | None:
        choosing = self.fight.phase is Phase.CHOOSING and not self.fight.is_over
        return self.fight.actor if choosing else None

    @property
    def outcome(self) -> Outcome | None:
        return self.fight.outcome if self.is_finished else None

    @property
    def awaits_verdict(self) -> bool:
        """The heroes have won unless the GM now reveals an enemy that is still secret."""
        return self.fight.is_over and not self.is_finished

    def standing_order(self) -> list[Fighter]:
        """This round's, whoever has had a turn. Those who have joined since it began are last."""
        order = sorted(
            self.fight.fighters,
            key=lambda one: (one.name not in self.initiative, -self.initiative.get(one.name, 0)),
        )
        make_moves(order, self.fight.moved)
        return order

    def to_come(self) -> list[tuple[int, Fighter]]:
        """Those who are due in a round, each with its round, the soonest first."""
        waiting = [(one.sheet.arrives_in_round, one) for one in self.fight.fighters if one.is_in_reserve]
        return sorted(((due, one) for due, one in waiting if due), key=lambda pair: pair[0])

    def named(self, name: str) -> Fighter:
        fighter: Fighter = next(fighter for fighter in self.fight.fighters if fighter.name == name)
        return fighter

    @property
    def is_unseen_turn(self) -> bool:
        return self.actor is not None and self.is_unseen(self.actor)

    def is_unseen(self, fighter: Fighter) -> bool:
        return not fighter.is_hero and fighter.name not in self.seen
