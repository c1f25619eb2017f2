"""What each seat is shown of a fight, and what the fight is waiting for."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Literal, NamedTuple

from affray.campaign.fights import SavedFight
from affray.campaign.history import lines_in
from affray.play.seats import GM, Seat
from affray.play.settings import Order, Settings
from affray.referee.choices import as_if_turn_of
from affray.referee.log import Request
from affray.referee.steps import verdict_wanted
from affray.referee.view import MoveView, View, for_players, line_for_players, moves_in, view_of

ENTRIES_SHOWN = 30


class Awaited(NamedTuple):
    """What a fight is waiting for, and from whom. The GM can always give it in their place."""

    kind: Literal["action", "roll", "word"]
    who: str | None = None
    """A fighter, or None for the GM."""
    roll: Request | None = None
    question: str = ""
    """What the GM's word is wanted on. Players are not told."""


@dataclass(frozen=True)
class SeatView:
    fight: int
    view: View
    revision: str
    """Given back with a command, it has that refused if what this seat can see has since moved on."""
    awaited: Awaited | None
    """None once the fight is over."""
    is_asked: bool = False
    """This seat may give what is awaited."""
    moves: tuple[MoveView, ...] = ()
    """If that is an action."""
    hero: str | None = None
    orders: tuple[tuple[str, Order], ...] = ()
    """This seat's own, or for the GM everyone's, each with whose it is."""

    @property
    def orders_in_words(self) -> dict[str, str]:
        by_fighter = groupby(self.orders, lambda given: given[0])
        return {name: ", then ".join(str(order) for _, order in own) for name, own in by_fighter}


def awaited_in(saved: SavedFight) -> Awaited | None:
    game = saved.game
    if game.is_finished:
        return None
    if saved.needs:
        return Awaited("word", question=saved.needs)
    if saved.waits_for:
        return Awaited("roll", saved.waits_for.who, saved.waits_for)
    return (
        Awaited("action", game.actor.name) if game.actor else Awaited("word", question=verdict_wanted(game))
    )


class Views:
    """Of one revision of a fight. Each part is worked out once, however many seats there are."""

    def __init__(self, saved: SavedFight, entries: int = ENTRIES_SHOWN) -> None:
        self.id, self.revision, self.game = saved.id, saved.revision, saved.game
        self.awaited = awaited_in(saved)
        self._entries = [(entry["id"], lines_in(entry)) for entry in saved.history.told(entries)]
        log = [line for _, lines in self._entries for line in lines]
        self._gm = view_of(saved.game, saved.name, log, saved.waits_for)
        self._moves: dict[str, tuple[MoveView, ...]] = {}

    def of(self, seat: Seat, settings: Settings) -> SeatView:
        hero = None if seat == GM else seat.hero_in(self.game)
        own = hero.name if hero else None
        shown = SeatView(self.id, self._gm, self.revision, self.awaited) if seat == GM else self._players
        awaited = shown.awaited
        is_asked = awaited is not None and (seat == GM or (own is not None and awaited.who == own))
        orders = [
            (name, order)
            for name, its in settings.orders.items()
            for order in its
            if seat == GM or name == own
        ]
        return replace(
            shown,
            is_asked=is_asked,
            moves=self._moves_for(seat, awaited.who)
            if is_asked and awaited and awaited.kind == "action" and awaited.who
            else (),
            hero=own,
            orders=tuple(orders) if awaited else (),
        )

    def moves_of(self, name: str) -> tuple[MoveView, ...]:
        """What a fighter could do if it were its turn now."""
        if name not in self._moves:
            fighter = next(fighter for fighter in self.game.fight.fighters if fighter.name == name)
            self._moves[name] = tuple(moves_in(as_if_turn_of(self.game, fighter))) if fighter.in_fight else ()
        return self._moves[name]

    def _moves_for(self, seat: Seat, name: str) -> tuple[MoveView, ...]:
        is_anyone_unseen = len(self.game.seen) < len(self.game.fight.enemies)
        return tuple(moves_in(self.game.fight)) if seat == GM and is_anyone_unseen else self.moves_of(name)

    @cached_property
    def _players(self) -> SeatView:
        """Nothing in it changes when an unseen enemy takes a turn unnoticed."""
        view, actor = for_players(self._gm), self.game.actor
        is_unseen_turn = actor is not None and self.game.is_unseen(actor)
        if self.awaited is None:
            awaited = None
        elif view.waits_for and self.awaited.kind == "roll":
            return SeatView(self.id, view, self.revision, self.awaited)
        elif view.turn and (
            self.awaited.kind == "action" or (is_unseen_turn and self.awaited.kind == "roll")
        ):
            awaited = Awaited("action", view.turn)
        else:
            awaited = Awaited("word")
        public = (
            entry
            for entry, lines in reversed(self._entries)
            if any(not line.undone and line_for_players(line, view.known) for line in lines)
        )
        return SeatView(self.id, view, f"{next(public, 0)} {awaited and awaited.who}", awaited)
