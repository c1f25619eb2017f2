"""One command or press: who it is from, where, and how it is answered."""

import inspect
import logging
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from discord import HTTPException, Interaction

from affray.bot.controls import Rows, as_view
from affray.bot.records import Channel
from affray.bot.text import clipped, log_rows, messages, said
from affray.campaign.store import Busy
from affray.errors import AffrayError, BadInput, Illegal, Stale, TooLarge
from affray.play.access import IN_USE
from affray.play.fight import Command, FightInPlay, Result
from affray.play.players import Player, StandUp, sit_down
from affray.play.seats import GM, Seat

if TYPE_CHECKING:
    from affray.bot.client import Bot

log = logging.getLogger(__name__)


class Reply(NamedTuple):
    """It is seen only by whoever asked."""

    rows: Sequence[str] = ()
    controls: Rows | None = None


Work = Callable[..., Reply | Awaitable[Reply]]
"""A plain function runs with the campaign held. One that is async may wait, and takes the campaign for itself."""


class Visit:
    def __init__(self, interaction: Interaction["Bot"]) -> None:
        self.interaction, self.bot = interaction, interaction.client
        self.user, self.server = interaction.user.id, interaction.guild_id
        self.place = interaction.channel_id or 0
        self.play, self.records = self.bot.play, self.bot.records
        self.is_gm = self.user in self.bot.gms

    async def answer(self, work: Callable[[], Any], for_the_gm: bool) -> None:
        """Privately. Nothing is done unless Discord has taken its word in time that an answer is coming."""
        menu = self.interaction.message
        try:
            await self.interaction.response.defer(ephemeral=True, thinking=menu is None)
        except HTTPException:
            return
        try:
            if for_the_gm and not self.is_gm:
                raise Illegal("only the GM can do that")
            is_async = inspect.iscoroutinefunction(work)
            rows, controls = await (work() if is_async else self.bot.change(work, self.place))
        except Exception as error:
            await self.send(explained(error, self.is_gm), in_place=menu is None)
            return
        if (poster := self.bot.posters.get(self.place)) and poster.trouble:
            rows = [*rows, f"The channel is behind, as {poster.trouble}. Nothing is lost: it will catch up."]
        in_place = menu is None or menu.flags.ephemeral
        await self.send(Reply(rows or ["Done."] * in_place, controls), in_place)

    async def send(self, reply: Reply, in_place: bool, is_private: bool = True) -> None:
        texts = list(messages(reply.rows))
        try:
            for number, text in enumerate(texts, 1):
                view = as_view((reply.controls or []) if number == len(texts) else [])
                if in_place and number == 1:
                    await self.interaction.edit_original_response(content=text, view=view)
                else:
                    await self.interaction.followup.send(text, view=view, ephemeral=is_private)
        except (HTTPException, OSError) as error:
            log.warning("An answer could not be sent: %s", error)

    # The rest is used with the campaign held.

    @property
    def channel(self) -> Channel:
        return self.records.channels[self.place]

    @property
    def fight(self) -> FightInPlay:
        if (fight := self.records.fight_in(self.place)) is None:
            raise Illegal("there is no fight in this channel")
        if fight.needs and not self.is_gm:
            raise Illegal("the fight is waiting for the GM")
        return fight

    @property
    def player(self) -> Player:
        return Player(self.fight, self.channel.players, self.user, self.is_gm)

    def do(self, seat: Seat, command: Command, seen: str | None = None) -> Reply:
        return reply_to(self.fight.do(seat, command, seen), seat)

    def give_seat(self, hero: str, user: int | None) -> None:
        """In this fight, and in later ones on this server."""
        seat, usual = self.player.heroes[hero], self.records.usual_players(self.server)
        for players in (self.channel.players, usual):
            players.pop(seat, None)
            players |= sit_down(self.fight, {seat: user}) if user else {}
        self.records.keep_usual_players(self.server, usual)
        if user is None:
            self.fight.do(seat, StandUp())

    def claim(self, hero: str) -> Reply:
        if self.player.users.get(hero, self.user) != self.user:
            raise Illegal(f"{hero} is another player's")
        self.give_seat(hero, self.user)
        return Reply(said(f"You play {hero}."))


def reply_to(result: Result, seat: Seat | None = None) -> Reply:
    """A player reads what happened in the channel."""
    return Reply([*log_rows(result.lines if seat == GM else ()), *said(result.notice)])


def explained(error: Exception, to_the_gm: bool) -> Reply:
    """What is wrong with the GM's files or rules is not for players."""
    if isinstance(error, Busy):
        return Reply(said(f"{IN_USE} Nothing was changed: try again."))
    if isinstance(error, AffrayError if to_the_gm else BadInput | Illegal | Stale | TooLarge):
        return Reply(said(f"Not done: {clipped(str(error), 1500)}"))
    log.error("A command failed: %s", error, exc_info=not isinstance(error, AffrayError))
    return Reply(said("That could not be done, and nothing was changed. The GM's terminal says why."))
