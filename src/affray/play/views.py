"""What each seat is shown of a fight, and what the fight is waiting for."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Literal, NamedTuple

from affray.campaign.fights import SavedFight
from affray.campaign.history import lines_in
from affray.play.seats import GM, Seat
from affray.play.settings import AUTO, Order, Settings
from affray.referee.choices import as_if_turn_of
from affray.referee.log import Request
from affray.referee.questions import Question
from affray.referee.steps import verdict_wanted
from affray.referee.view import MoveView, View, for_players, line_for_players, moves_in, view_of

ENTRIES_SHOWN = 30


class Awaited(NamedTuple):
    """What a fight is waiting for, and from whom. The GM can always give it in their place."""

    kind: Literal["action", "roll", "answer", "word"]
    who: str | None = None
    """A fighter, or None for the GM."""
    roll: Request | None = None
    question: str = ""
    """What the GM's word is wanted on. Players are not told."""
    asks: Question | None = None
    """What the answer is wanted to."""


class Standing(NamedTuple):
    """An answer that is given without asking."""

    who: str
    why: str
    answer: str

    def __str__(self) -> str:
        answer = "the usual" if self.answer == AUTO else self.answer
        return f"{self.who}'s standing answer for {self.why or 'anything else'}: {answer}"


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
    standing: tuple[Standing, ...] = ()
    """Likewise."""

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
    if saved.asks:
        return Awaited("answer", saved.asks.who, asks=saved.asks)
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
        self._gm = view_of(saved.game, saved.name, log, saved.waits_for, saved.asks)
        self._moves: dict[str, tuple[MoveView, ...]] = {}

    def of(self, seat: Seat, settings: Settings) -> SeatView:
        hero = None if seat == GM else seat.hero_in(self.game)
        own = seat.names_in(self.game)
        shown = SeatView(self.id, self._gm, self.revision, self.awaited) if seat == GM else self._players
        awaited = shown.awaited
        is_asked = awaited is not None and (seat == GM or awaited.who in own)
        orders = [
            (name, order)
            for name, its in settings.orders.items()
            for order in its
            if seat == GM or name in own
        ]
        standing = [
            Standing(name, *given)
            for name, its in settings.standing.items()
            for given in its.items()
            if seat == GM or name in own
        ]
        return replace(
            shown,
            is_asked=is_asked,
            moves=self._moves_for(seat, awaited.who)
            if is_asked and awaited and awaited.kind == "action" and awaited.who
            else (),
            hero=hero.name if hero else None,
            orders=tuple(orders) if awaited else (),
            standing=tuple(standing) if awaited else (),
        )

    def moves_of(self, name: str) -> tuple[MoveView, ...]:
        """What a fighter could do if it were its turn now."""
        if name not in self._moves:
            fighter = self.game.named(name)
            self._moves[name] = tuple(moves_in(as_if_turn_of(self.game, fighter))) if fighter.in_fight else ()
        return self._moves[name]

    def _moves_for(self, seat: Seat, name: str) -> tuple[MoveView, ...]:
        is_anyone_unseen = len(self.game.seen) < len(self.game.fight.enemies)
        return tuple(moves_in(self.game.fight)) if seat == GM and is_anyone_unseen else self.moves_of(name)

    @cached_property
    def _players(self) -> SeatView:
        """Nothing in it changes when an unseen enemy takes a turn unnoticed."""
        view = for_players(self._gm)
        if self.awaited is None:
            awaited = None
        elif (view.waits_for or view.asks) and self.awaited.kind != "word":
            return SeatView(self.id, view, self.revision, self.awaited)
        elif view.turn and (
            self.awaited.kind == "action" or (self.game.is_unseen_turn and self.awaited.kind != "word")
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
