"""One command or press: who it is from, where, and what they may do there."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from discord import Interaction

from affray.bot.controls import Press, Rows, for_what_is_awaited, tag
from affray.bot.records import Channel, seats_by_fighter, seats_by_hero
from affray.bot.text import left_ahead, log_rows, said, whole_status
from affray.errors import Ambiguous, Illegal, Stale
from affray.play.commands import SitDown
from affray.play.fight import Command, FightInPlay, Result
from affray.play.seats import GM, SPECTATOR, Seat
from affray.play.words import pick
from affray.referee.export import situation
from affray.spelling import listing

if TYPE_CHECKING:
    from affray.bot.client import Bot


class Reply(NamedTuple):
    """It is seen only by whoever asked."""

    rows: Sequence[str] = ()
    controls: Rows | None = None


class After(NamedTuple):
    """Work that must wait for something slow, which is done on a thread and without the campaign."""

    slow_part: Callable[[], object]
    work: Callable[["Visit"], Reply]


class Visit:
    """It is used while the campaign is held, and not after."""

    def __init__(self, interaction: Interaction["Bot"]) -> None:
        self.interaction, self.bot = interaction, interaction.client
        self.user, self.server = interaction.user.id, interaction.guild_id
        self.place = interaction.channel_id or 0
        self.play, self.records = self.bot.play, self.bot.records
        self.is_gm = self.user in self.bot.gms

    @cached_property
    def channel(self) -> Channel | None:
        return self.records.channels().get(self.place)

    @cached_property
    def fight(self) -> FightInPlay:
        if not self.channel or self.channel.fight is None:
            raise Illegal("there is no fight in this channel")
        fight = self.play.fight(self.channel.fight)
        if fight.needs and not self.is_gm:
            raise Illegal("the fight is waiting for the GM")
        return fight

    @property
    def players(self) -> dict[str, int]:
        """The user who plays each fighter that has one."""
        fight = self.fight
        return self.channel.users_by_hero(fight) if self.channel else {}

    @property
    def own_fighters(self) -> list[str]:
        return [name for name, user in self.players.items() if user == self.user]

    @property
    def heroes(self) -> dict[str, Seat]:
        present = {fighter.name for fighter in self.fight.view(SPECTATOR).view.fighters}
        return {name: seat for name, seat in seats_by_hero(self.fight).items() if name in present}

    def seat_for(self, fighter: str | None) -> Seat:
        """That of the fighter's player, if this is that player or the GM."""
        seats = seats_by_fighter(self.fight)
        if fighter is None or fighter not in seats:
            raise Illegal("the fight is not waiting for a player")
        if not (self.is_gm or fighter in self.own_fighters):
            taken = fighter in self.players
            raise Illegal(f"{fighter} is another player's" if taken else f"claim {fighter} first")
        return seats[fighter]

    def awaited_seat(self) -> Seat:
        """In which to give what the fight is waiting for."""
        if self.is_gm:
            return GM
        awaited = self.fight.view(SPECTATOR).awaited
        if awaited is None:
            raise Illegal("the fight is over")
        return self.seat_for(awaited.who)

    def meant(self, typed: str) -> tuple[Seat, str]:
        """The fighter that is named or else this user's only one, with the seat in which to speak for it."""
        own = self.own_fighters
        if typed and self.is_gm:
            return GM, typed
        if not own:
            raise Illegal("name the fighter" if self.is_gm else "you have no hero in this fight: /claim one")
        if not typed and len(own) > 1:
            raise Ambiguous(f"say which fighter: {listing(own)}")
        name = pick(typed, seats_by_fighter(self.fight), "hero") if typed else own[0]
        return self.seat_for(name), name

    def do(self, seat: Seat, command: Command, seen: str | None = None) -> Reply:
        return reply_to(self.fight.do(seat, command, seen), seat)

    @contextmanager
    def using_up_the_menu(self) -> Iterator[None]:
        """For a press that no revision guards. An order that is carried out at once could be given twice."""
        menu = self.interaction.message
        if menu and menu.id in self.bot.used_menus:
            raise Stale("that has been done already")
        yield
        self.bot.used_menus += [menu.id] if menu else []

    def give_seat(self, hero: str, user: int | None) -> None:
        seat = self.heroes[hero]
        with self.records.changing(self.place) as channel:
            channel.players = {seat: one for seat, one in (channel.players | {seat: user}).items() if one}
        self.records.keep_usual_player(self.server, seat, user)
        if user and SitDown().is_due(self.fight, seat):
            self.fight.do(seat, SitDown())

    def claim(self, hero: str) -> Reply:
        if self.players.get(hero, self.user) != self.user:
            raise Illegal(f"{hero} is another player's")
        self.give_seat(hero, self.user)
        return Reply(said(f"You play {hero}."))

    def gms_view(self, before: Sequence[str] = (), page: int = 0) -> Reply:
        fight = self.fight
        shown = fight.view(GM)
        press = Press("view", fight.id, tag(shown.revision), is_gms=True, page=page)
        others = [
            *[press.to("auto").button("Tactics")] * bool(shown.moves),
            *[press.to("undo").button("Undo")] * fight.can_undo,
            *[press.to("redo").button("Redo")] * fight.can_redo,
            press.to("view").button("Refresh"),
        ]
        notes = [*left_ahead(shown), situation(shown.view), shown.awaited.question if shown.awaited else ""]
        if step := fight.next_step:
            notes.append(f"Next in the adventure: {step}. To go on: /gm next")
        rows = [*before, *whole_status(shown.view, self.players), *said("\n".join(notes))]
        return Reply(rows, for_what_is_awaited(shown, press, *others))


def reply_to(result: Result, seat: Seat) -> Reply:
    """A player reads what happened in the channel."""
    return Reply([*log_rows(result.lines if seat == GM else ()), *said(result.notice)])
