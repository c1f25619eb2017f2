"""Keeping a channel up with its fight. Each message is saved before it is sent, and sent until it arrives."""

import asyncio
import logging
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from typing import TYPE_CHECKING, NamedTuple

import discord

from affray.bot.controls import IN_A_ROW, Press, Rows, as_view, for_what_is_awaited, tag
from affray.bot.records import Channel, nonce, seats_by_fighter, seats_by_hero
from affray.bot.text import clipped, mention, plain, short_status
from affray.errors import AffrayError, CannotStore
from affray.play.fight import FightInPlay
from affray.play.seats import SPECTATOR
from affray.referee.export import situation
from affray.referee.view import Line

if TYPE_CHECKING:
    from affray.bot.client import Bot

log = logging.getLogger(__name__)

STEPS_AT_ONCE = 100
LONGEST_PAUSE = 60  # looks, of a second each
UNKNOWN_CHANNEL, UNKNOWN_MESSAGE, THREAD_IS_ARCHIVED, THREAD_IS_LOCKED = 10003, 10008, 50083, 160005


class Status(NamedTuple):
    text: str
    controls: Rows
    user: int | None
    """Whom the fight is waiting for."""
    call: str
    """It changes when they should be mentioned anew."""
    is_final: bool


def status_of(fight: FightInPlay, channel: Channel, so_far: list[Line]) -> Status:
    shown, players = fight.view(SPECTATOR), channel.users_by_hero(fight)
    view, awaited = shown.view, shown.awaited
    closing = [f"Round {view.round}: over to the GM." if awaited and fight.needs else situation(view)]
    if awaited is None:
        return Status(short_status(view, players, (), plain(closing[0])), [], None, "", is_final=True)
    press, who = Press("act", fight.id), awaited.who or ""
    if seat := seats_by_fighter(fight).get(who):
        shown, user = fight.view(seat), players.get(who)
        closing += [
            f"Its order was {order}." for name, order in shown.orders if name == who and order.why_not
        ]
    else:
        user = None if fight.needs_nobody() else channel.gm
    others = [press.to("order").button("Order ahead"), press.to("gm").button("GM")]
    present = {fighter.name for fighter in view.fighters}
    free = [hero for hero in seats_by_hero(fight) if hero in present and hero not in players]
    claims = [press._replace(verb="claim", path=[tag(hero)]).button(f"Play {hero}") for hero in free]
    if len(claims) > IN_A_ROW:
        claims = [press.to("claim").button("Claim a hero")]
    words = plain(clipped(" ".join(closing), 400))
    return Status(
        short_status(view, players, so_far, f"{mention(user)} {words}" if user else words),
        [*for_what_is_awaited(shown, press, *others), claims],
        user,
        f"{user} {view.round} {view.turn} {who}" if user else "",
        is_final=False,
    )


class Poster:
    """For one channel, so that one which is slow or closed to the bot holds up no other."""

    def __init__(self, bot: "Bot", place: int) -> None:
        self.bot, self.place = bot, place
        self.trouble = ""
        """Why the last try failed."""
        self._destination = bot.get_partial_messageable(place)
        self._task: asyncio.Task[None] | None = None
        self._is_due, self._failures, self._pause = False, 0, 0
        self._shown: tuple[int, object] | None = None
        self._gm_told_of: object = None

    def wake(self, at_once: bool = False) -> None:
        """The fight may have changed. After a failure it waits out its pause, unless `at_once`."""
        self._is_due, self._pause = True, 0 if at_once else self._pause
        self._start()

    def look(self) -> None:
        self._pause = max(0, self._pause - 1)
        self._start()

    def check_status(self, deleted: set[int] | None = None) -> None:
        """Make sure that it is still there, if it is one of these or if anything may have been missed."""
        if deleted is None or (self._shown and self._shown[0] in deleted):
            self._shown = None
            self.wake(at_once=True)

    def _start(self) -> None:
        if self._is_due and not self._pause and (self._task is None or self._task.done()):
            self._task = asyncio.create_task(self._run())

    async def _run(self) -> None:
        while self._is_due and not self._pause:
            self._is_due = False
            try:
                if await self._play_on():
                    self._is_due, self._pause = True, 1
                await self._post()
                self._failures, self.trouble = 0, ""
            except Exception as error:  # whatever it was, nothing is dropped for it
                self._is_due, self._failures = True, self._failures + 1
                self._pause = min(2**self._failures, LONGEST_PAUSE)
                await self._failed(error)

    async def _failed(self, error: Exception) -> None:
        if isinstance(error, discord.NotFound) and error.code == UNKNOWN_CHANNEL:
            with suppress(CannotStore):
                await self.bot.write(partial(self.bot.records.keep, self.place, None))
            return
        is_forbidden = isinstance(error, discord.Forbidden)
        trouble = "the bot is not allowed to post there" if is_forbidden else "it could not be sent"
        if trouble != self.trouble:
            self.trouble = trouble
            is_foreseen = isinstance(error, discord.HTTPException | OSError | AffrayError)
            log.warning(
                "A post to channel %s will be tried again: %s", self.place, error, exc_info=not is_foreseen
            )
            if is_forbidden:
                await self._tell_gm("The bot is not allowed to post there. It will catch up once it is.")

    # Turns that need nobody.

    async def _play_on(self) -> bool:
        """True if there is more to play, or being worked out."""
        for _ in range(STEPS_AT_ONCE):
            try:
                has_played, is_more, notice = await self.bot.write(self._play_one)
            except CannotStore:
                raise
            except AffrayError as error:
                await self.bot.write(self._stop_tactics)
                has_played, is_more, notice = False, False, f"No side plays itself now: {error}"
            if notice:
                await self._tell_gm(notice)
            if not has_played:
                return is_more
        return True

    def _play_one(self) -> tuple[bool, bool, str]:
        """Whether it did, whether there may be more, and anything that the GM alone should be told."""
        if (fight := self._fight()) is None:
            return False, False, ""
        if not fight.needs_nobody():
            return False, False, self._hidden_wait(fight)
        if not self.bot.consulting.is_ready(fight):
            return False, True, ""
        return True, True, self.bot.consulting.play(fight)

    def _stop_tactics(self) -> None:
        if fight := self._fight():
            fight.stop_tactics()

    def _hidden_wait(self, fight: FightInPlay) -> str:
        """The channel cannot call on the GM for an enemy that the players have not seen."""
        as_known = fight.view(SPECTATOR).awaited
        if not as_known or as_known.kind == "word" or as_known == fight.awaited:
            return ""
        wait = fight.id, fight.view(SPECTATOR).view.round, fight.awaited
        is_new, self._gm_told_of = self._gm_told_of != wait, wait
        return "The fight is waiting for you, and the players cannot tell: see /gm view." * is_new

    async def _tell_gm(self, sentence: str) -> None:
        with suppress(discord.HTTPException, OSError, AffrayError):  # they may take no direct messages
            log.warning("In channel %s: %s", self.place, sentence)
            if channel := await self.bot.read(self._channel):
                gm = channel.gm if channel.gm in self.bot.gms else self.bot.gms.owner
                direct = await self.bot.create_dm(discord.Object(gm))
                await direct.send(f"<#{self.place}>: {plain(clipped(sentence, 900))}")

    # Messages.

    async def _post(self) -> None:
        channel, status = await self.bot.write(self._collect)
        if channel is None:
            return
        for its_nonce, text in channel.outbox:
            await self._send_result(text, its_nonce)
            await self.bot.write(partial(self._note_sent, its_nonce))
        if status:
            await self._show(channel, status)
        for message in await self.bot.write(self._to_delete):
            try:
                await self._destination.get_partial_message(message).delete()
            except discord.HTTPException as error:
                if error.code not in (UNKNOWN_MESSAGE, THREAD_IS_ARCHIVED):
                    raise
            await self.bot.write(partial(self._note_deleted, message))
        if status is None or status.is_final:
            await self.bot.write(partial(self._note_done, channel))

    async def _send_result(self, text: str, its_nonce: str) -> None:
        try:
            await self._destination.send(text, nonce=its_nonce, suppress_embeds=True)
        except discord.HTTPException as error:
            if error.status == HTTPStatus.BAD_REQUEST and error.code not in (
                THREAD_IS_ARCHIVED,
                THREAD_IS_LOCKED,
            ):
                # It would be refused for ever, and hold up all that follows.
                await self._tell_gm(f"Discord refused a post for its words ({error.text}): see /gm log.")
            elif error.code != UNKNOWN_MESSAGE:  # which means that it did arrive, and has been deleted
                raise

    async def _show(self, channel: Channel, status: Status) -> None:
        """An edit mentions nobody and stays where it is, so news or a new turn is given a new message."""
        view = as_view(status.controls)
        whole, is_call = (status.text, view.to_components()), status.call not in ("", channel.called)
        if channel.status and not (is_call or channel.outbox or channel.is_status_buried):
            try:
                if self._shown != (channel.status, whole):
                    message = self._destination.get_partial_message(channel.status)
                    await message.edit(content=status.text, view=view)
                    self._shown = channel.status, whole
                return
            except discord.HTTPException as error:
                if error.code not in (UNKNOWN_MESSAGE, THREAD_IS_ARCHIVED):
                    raise
        called = [discord.Object(status.user)] if status.user and is_call else []
        sent = await self._destination.send(
            status.text,
            view=view,
            nonce=channel.status_nonce,
            allowed_mentions=discord.AllowedMentions(users=called),
        )
        await self.bot.write(partial(self._note_status, sent.id, status.call))
        self._shown = sent.id, whole
        if self._failures or sent.content != status.text:  # an earlier try may have arrived after all
            await sent.edit(content=status.text, view=view)

    # Each of these is called with the campaign held.

    def _channel(self) -> Channel | None:
        return self.bot.records.channels().get(self.place)

    def _fight(self) -> FightInPlay | None:
        channel, summaries = self._channel(), {one.id: one for one in self.bot.play.fights}
        if channel is None or channel.fight not in summaries:
            return None
        return self.bot.play.fight(channel.fight)

    def _collect(self) -> tuple[Channel | None, Status | None]:
        if self._channel() is None:
            return None, None
        with self.bot.records.changing(self.place) as channel:
            if (fight := self._fight()) is None:
                channel.to_delete += filter(None, [channel.status])
                channel.fight = channel.status = None
                return channel, None
            return channel, status_of(fight, channel, channel.collect(fight))

    def _note_sent(self, its_nonce: str) -> None:
        with self.bot.records.changing(self.place) as channel:
            channel.outbox = [post for post in channel.outbox if post[0] != its_nonce]
            channel.is_status_buried = True

    def _note_status(self, message: int, call: str) -> None:
        with self.bot.records.changing(self.place) as channel:
            channel.to_delete += filter(None, [channel.status])
            channel.status, channel.status_nonce = message, nonce()
            channel.called, channel.is_status_buried = call, False

    def _to_delete(self) -> list[int]:
        return channel.to_delete if (channel := self._channel()) else []

    def _note_deleted(self, message: int) -> None:
        with self.bot.records.changing(self.place) as channel:
            channel.to_delete = [other for other in channel.to_delete if other != message]

    def _note_done(self, posted: Channel) -> None:
        channel = self._channel()
        if channel and channel.fight == posted.fight and not channel.outbox:
            channel.done_at = posted.bookmark.entry
            self.bot.records.keep(self.place, None if channel.fight is None else channel)
