"""The bot: its connection to Discord, and to one campaign."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from typing import Any, TypeVar

import discord
from discord import Interaction, InteractionType, app_commands
from discord.ext import tasks

from affray.bot import gm_commands, hand_commands, player_commands, roll_commands
from affray.bot.controls import Press, as_view, dice_form
from affray.bot.posting import Poster
from affray.bot.presses import is_for_the_gm, pressed
from affray.bot.records import GameMasters, Records
from affray.bot.text import clipped, messages, said
from affray.bot.visit import After, Reply, Visit
from affray.campaign.campaign import Campaign
from affray.campaign.store import Busy
from affray.errors import AffrayError, BadInput, Illegal, Stale, TooLarge
from affray.play.access import IN_USE, CampaignAccess
from affray.play.campaign import CampaignInPlay
from affray.play.consulting import Consulting
from affray.play.worker import Task, Worker
from affray.plugins.catalogue import stamps_of_rules

T = TypeVar("T")
log = logging.getLogger(__name__)

PERMISSIONS = discord.Permissions(view_channel=True, send_messages=True, send_messages_in_threads=True)
INTENTS = discord.Intents(guilds=True, guild_messages=True)
"""Neither is privileged. The second tells of deleted messages, and gives nobody's words."""
MENUS_REMEMBERED = 1_000


class Bot(discord.Client):
    gms: GameMasters
    records: Records

    def __init__(self, campaign: Campaign, worker: Worker, on_invite: Callable[[str], object]) -> None:
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        super().__init__(intents=INTENTS, allowed_mentions=discord.AllowedMentions.none(), max_messages=None)
        self.play, self._worker = CampaignInPlay(campaign), worker
        self.consulting = Consulting(worker)
        self.used_menus: deque[int] = deque(maxlen=MENUS_REMEMBERED)
        self._access, self._on_invite = CampaignAccess(campaign.store), on_invite
        self._posters: dict[int, Poster] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._data_version, self._rule_stamps = None, stamps_of_rules()
        self.tree = app_commands.CommandTree(
            self, allowed_installs=app_commands.AppInstallationType(guild=True)
        )
        self.tree.add_command(roll_commands.roll)
        for module in (player_commands, roll_commands, gm_commands, hand_commands):
            for command in module.command.top:
                self.tree.add_command(command)

    async def setup_hook(self) -> None:
        application = self.application
        assert application
        owner = (application.team and application.team.owner_id) or application.owner.id
        self.gms = GameMasters(owner, application.id, self.play.campaign.store.path)
        self.records = Records(self.play, application.id)
        await self.tree.sync()
        self._on_invite(discord.utils.oauth_url(application.id, permissions=PERMISSIONS))
        self._look.start()

    async def close(self) -> None:
        self._look.cancel()
        await super().close()

    # The campaign, which other programs are using too.

    async def read(self, work: Callable[[], T]) -> T:
        return await self._access.read(lambda: self._on_the_latest(work))

    async def write(self, work: Callable[[], T]) -> T:
        return await self._access.write(lambda: self._on_the_latest(work))

    def _on_the_latest(self, work: Callable[[], T]) -> T:
        self.play.refresh()
        return work()

    @tasks.loop(seconds=1)
    async def _look(self) -> None:
        with suppress(AffrayError):  # whoever acts next is told what is wrong with the file
            if (stamps := stamps_of_rules()) != self._rule_stamps:
                self._data_version, self._rule_stamps = None, stamps
                self.play.forget_rules()
            for poster in await self._access.read(self._behind_if_changed):
                poster.wake()
        for poster in self._posters.values():
            poster.look()

    def _behind_if_changed(self) -> list[Poster]:
        version = self.play.campaign.store.row("PRAGMA data_version")[0]
        behind = [] if version == self._data_version else self._on_the_latest(self._unfinished)
        self._data_version = version
        return behind

    def _unfinished(self) -> list[Poster]:
        """Those of channels whose fight is open, or has something left to post."""
        latest = {fight.id: fight.latest_entry for fight in self.play.fights}
        return [
            self._posters.get(place) or self._posters.setdefault(place, Poster(self, place))
            for place, channel in self.records.channels().items()
            if channel.done_at != latest.get(channel.fight or 0, "gone")
        ]

    # What Discord tells it.

    async def on_ready(self) -> None:
        """After a break in the connection too, if what happened meanwhile is lost."""
        for poster in await self.read(self._unfinished):
            poster.check_status()

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        if poster := self._posters.get(event.channel_id):
            poster.check_status({event.message_id})

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        if poster := self._posters.get(event.channel_id):
            poster.check_status(event.message_ids)

    async def on_interaction(self, interaction: Interaction["Bot"]) -> None:
        if interaction.type not in (InteractionType.component, InteractionType.modal_submit):
            return
        data: Any = interaction.data
        press = Press.read(data["custom_id"], data.get("values", ()))
        if press.verb == "type":  # a form must be the first answer, so who sent it is checked when it is back
            await interaction.response.send_modal(dice_form(press))
            return
        faces = data["components"][0]["component"]["value"] if press.verb == "typed" else ""
        await self.answer(interaction, lambda visit: pressed(visit, press, faces), is_for_the_gm(press))

    # What it answers.

    async def answer(
        self, interaction: Interaction["Bot"], work: Callable[[Visit], Reply | After], for_the_gm: bool
    ) -> None:
        """Privately. Nothing is done unless Discord has taken its word in time that an answer is coming."""
        menu, is_gm = interaction.message, interaction.user.id in self.gms
        try:
            await interaction.response.defer(ephemeral=True, thinking=menu is None)
        except discord.HTTPException:
            return
        try:
            if for_the_gm and not is_gm:
                raise Illegal("only the GM can do that")
            rows, controls = await self._carry_out(interaction, work)
        except Exception as error:
            await self._send(interaction, Reply(self.explain(error, is_gm)), in_place=False)
            return
        if (poster := self._posters.get(interaction.channel_id or 0)) and poster.trouble:
            rows = [*rows, f"The channel is behind, as {poster.trouble}. Nothing is lost: it will catch up."]
        if rows or menu is None or menu.flags.ephemeral:
            in_place = menu is not None and menu.flags.ephemeral
            await self._send(interaction, Reply(rows or ["Done."], controls), in_place)

    async def _carry_out(
        self, interaction: Interaction["Bot"], work: Callable[[Visit], Reply | After]
    ) -> Reply:
        reply, posters = await self.write(
            lambda: (work(Visit(interaction)), self._on_the_latest(self._unfinished))
        )
        if isinstance(reply, After):
            await asyncio.to_thread(reply.slow_part)
            return await self._carry_out(interaction, reply.work)
        for poster in posters:
            poster.wake(at_once=poster.place == interaction.channel_id)
        return reply

    def answer_later(self, interaction: Interaction["Bot"], task: Task, *arguments: object) -> None:
        """With the words that the worker yields, which are for the GM."""
        context = copy_context()  # in which discord.py keeps its way of sending answers

        def hear(words: str) -> None:
            sending = self._send(interaction, Reply(said(words)), in_place=False)
            self._tasks.add(task := asyncio.create_task(sending, context=context))
            task.add_done_callback(self._tasks.discard)

        self._worker.ask(("answer", interaction.id), hear, task, *arguments)

    def explain(self, error: Exception, to_the_gm: bool) -> list[str]:
        """What is wrong with the GM's files or rules is not for players."""
        if isinstance(error, Busy):
            return said(f"{IN_USE} Nothing was changed: try again.")
        is_harmless = isinstance(error, BadInput | Illegal | Stale | TooLarge)
        if is_harmless or (to_the_gm and isinstance(error, AffrayError)):
            return said(f"Not done: {clipped(str(error), 1500)}")
        log.error("A command failed: %s", error, exc_info=not isinstance(error, AffrayError))
        return said("That could not be done, and nothing was changed. The GM's terminal says why.")

    async def _send(self, interaction: Interaction["Bot"], reply: Reply, in_place: bool) -> None:
        texts = list(messages(reply.rows))
        try:
            for number, text in enumerate(texts, 1):
                view = as_view((reply.controls or []) if number == len(texts) else [])
                if in_place and number == 1:
                    await interaction.edit_original_response(content=text, view=view)
                else:
                    await interaction.followup.send(text, view=view, ephemeral=True)
        except (discord.HTTPException, OSError) as error:
            log.warning("A private answer could not be sent: %s", error)


def run(campaign: Campaign, token: str, on_invite: Callable[[str], object]) -> None:
    """Until Ctrl-C. discord.py connects again by itself after a break."""
    with Worker(niceness=5) as worker:
        try:
            Bot(campaign, worker, on_invite).run(token, log_level=logging.WARNING, root_logger=True)
        except discord.LoginFailure:
            raise BadInput(
                "Discord does not know that token: reset it on the application's Bot page"
            ) from None
        except (discord.DiscordException, OSError) as error:
            raise AffrayError(f"Discord could not be reached: {error}") from None
