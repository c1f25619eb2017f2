"""Keeping a channel up with its fight. Each message is saved before it is sent, and sent until it arrives."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from http import HTTPStatus
from typing import TYPE_CHECKING, Any

import discord

from affray.bot.controls import as_view
from affray.bot.records import Channel, Post
from affray.bot.status import Status, status_of
from affray.bot.text import clipped, plain
from affray.errors import AffrayError, CannotStore
from affray.play.fight import FightInPlay
from affray.play.players import Seating, waits_unnoticed

if TYPE_CHECKING:
    from affray.bot.client import Bot

log = logging.getLogger(__name__)

STEPS_AT_ONCE = 100
LONGEST_PAUSE = 60  # seconds
UNKNOWN_CHANNEL, UNKNOWN_MESSAGE, THREAD_IS_ARCHIVED, THREAD_IS_LOCKED = 10003, 10008, 50083, 160005


class Poster:
    """For one channel, so that one which is slow or closed to the bot holds up no other."""

    def __init__(self, bot: "Bot", place: int) -> None:
        self.bot, self.place = bot, place
        self.trouble = ""
        """Why the last try failed."""
        self.shown: int | None = None
        """The status message that it is keeping current."""
        self._showing: object = None
        self._destination = bot.get_partial_messageable(place)
        self._task: asyncio.Task[None] | None = None
        self._is_due, self._failures, self._pause = False, 0, 0
        self._gm_told_of: object = None

    def wake(self, at_once: bool = False) -> None:
        """The fight may have changed. After a failure it waits out its pause, unless `at_once`."""
        self._is_due, self._pause = True, 0 if at_once else self._pause
        if not self._pause and (self._task is None or self._task.done()):
            self._task = asyncio.create_task(self._run())

    def count_a_second(self) -> None:
        self._pause = max(0, self._pause - 1)
        if self._is_due:
            self.wake()

    def check_status(self, deleted: set[int] | None = None) -> None:
        """Make sure that it is still there, if it is one of these or if anything may have been missed."""
        if self.shown and (deleted is None or self.shown in deleted):
            self._showing = None
            self.wake(at_once=True)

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
        refused = error if isinstance(error, discord.HTTPException) else None
        if refused and refused.code == UNKNOWN_CHANNEL:
            self.shown = None
            with suppress(CannotStore):
                await self.bot.write(lambda: self.bot.records.channels.pop(self.place, None))
        elif refused and refused.status in (HTTPStatus.BAD_REQUEST, HTTPStatus.FORBIDDEN):
            if self.trouble != (trouble := f"the bot is not allowed to post there ({refused.text})"):
                self.trouble = trouble
                await self._tell_gm(f"The channel is behind, as {trouble}. It will catch up once it is.")
        elif not self.trouble:
            self.trouble = "a post could not be sent"
            is_new = not isinstance(error, discord.HTTPException | OSError | AffrayError)
            log.warning("A post to channel %s will be tried again: %s", self.place, error, exc_info=is_new)

    async def _tell_gm(self, sentence: str) -> None:
        log.warning("In channel %s: %s", self.place, sentence)
        with suppress(discord.HTTPException, OSError, AffrayError):  # they may take no direct messages
            gm = await self.bot.read(lambda: self.bot.gms.in_charge_of(self._channel))
            direct = await self.bot.create_dm(discord.Object(gm))
            await direct.send(f"<#{self.place}>: {plain(clipped(sentence, 900))}")

    @property
    def _channel(self) -> Channel:
        return self.bot.records.channels[self.place]

    async def _note(self, change: Callable[..., None], *details: object) -> None:
        await self.bot.write(lambda: change(self._channel, *details))

    async def _with_the_fight(self, work: Callable[[FightInPlay], Any]) -> Any:
        return await self.bot.write(lambda: (fight := self.bot.records.fight_in(self.place)) and work(fight))

    # Turns that need nobody.

    async def _play_on(self) -> bool:
        """True if there is more to play, or being worked out."""
        for _ in range(STEPS_AT_ONCE):
            try:
                notice = await self._with_the_fight(self._play_one)
            except CannotStore:
                raise
            except AffrayError as error:
                await self._with_the_fight(FightInPlay.stop_tactics)
                await self._tell_gm(f"No side plays itself now: {error}")
                return False
            if notice is None:
                break
            if notice:
                await self._tell_gm(notice)
        return bool(await self._with_the_fight(FightInPlay.needs_nobody))

    def _play_one(self, fight: FightInPlay) -> str | None:
        """Anything that the GM alone should be told of it, or None if there is nothing to do."""
        if fight.needs_nobody():
            return self.bot.consulting.play(fight) if self.bot.consulting.is_ready(fight) else None
        wait = fight.id, fight.saved.game.round, fight.awaited
        if not waits_unnoticed(fight) or wait == self._gm_told_of:
            return None
        self._gm_told_of = wait
        return "The fight is waiting for you, and the players cannot tell: see /gm view."

    # Messages.

    async def _post(self) -> None:
        channel, status = await self.bot.write(self._collect)
        for post in channel.outbox:
            await self._note(Channel.note_sent, post, await self._send(post))
        if status:
            await self._show(channel, status)
        for message in await self.bot.read(lambda: self._channel.to_delete):
            await _unless_gone(self._destination.get_partial_message(message).delete())
            await self._note(Channel.note_deleted, message)
        if status and not status.controls:
            await self._note(Channel.note_done, channel.fight, channel.bookmark.entry)
            self.shown = None

    def _collect(self) -> tuple[Channel, Status | None]:
        channel = self._channel
        if self.shown and self.shown != channel.status:  # the fight has left, or a backup has been restored
            channel.to_delete, self.shown = [*{*channel.to_delete, self.shown}], None
        if fight := self.bot.records.fight_in(self.place):
            seating, gm = Seating(fight, channel.players), self.bot.gms.in_charge_of(channel)
            return channel, status_of(seating, gm, channel.collect(fight))
        self.bot.records.close(self.place)
        return self._channel, None

    async def _send(self, post: Post) -> int | None:
        try:
            return (await self._destination.send(post.text, nonce=post.nonce, suppress_embeds=True)).id
        except discord.HTTPException as error:
            is_closed = error.code in (THREAD_IS_ARCHIVED, THREAD_IS_LOCKED)
            if error.status == HTTPStatus.BAD_REQUEST and not is_closed:  # it would hold up the rest for ever
                await self._tell_gm(f"Discord refused a post for its words ({error.text}): see /gm log.")
            elif error.code != UNKNOWN_MESSAGE:  # which means that it did arrive, and has been deleted
                raise
            return None

    async def _show(self, channel: Channel, status: Status) -> None:
        """An edit mentions nobody and stays where it is, so news or a new turn is given a new message."""
        view = as_view(status.controls)
        whole, is_call = (status.text, view.to_components()), status.call not in ("", channel.called)
        if channel.status and not (is_call or channel.outbox or channel.is_status_buried):
            message = self._destination.get_partial_message(channel.status)
            is_current = (self.shown, self._showing) == (channel.status, whole)
            if is_current or await _unless_gone(message.edit(content=status.text, view=view)):
                self.shown, self._showing = channel.status, whole
                return
        mentions = discord.AllowedMentions(
            users=[discord.Object(status.user)] if status.user and is_call else []
        )
        sent = await self._destination.send(
            status.text, view=view, nonce=channel.status_nonce, allowed_mentions=mentions
        )
        await self._note(Channel.note_status, sent.id, status.call)
        self.shown, self._showing = sent.id, whole
        if self._failures or sent.content != status.text:  # an earlier try may have arrived after all
            await sent.edit(content=status.text, view=view)


async def _unless_gone(change: Awaitable[object]) -> object:
    """None if the message has been deleted, or cannot be changed as its thread is archived."""
    try:
        return await change
    except discord.HTTPException as error:
        if error.code not in (UNKNOWN_MESSAGE, THREAD_IS_ARCHIVED):
            raise
        return None
