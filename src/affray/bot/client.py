"""The bot: its connection to Discord, and to one campaign."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import discord
from discord import Interaction, InteractionType, app_commands
from discord.ext import tasks

from affray.bot import gm_commands, hand_commands, player_commands, presses, roll_commands
from affray.bot.posting import Poster
from affray.bot.records import GameMasters, Records
from affray.campaign.campaign import Campaign
from affray.errors import AffrayError, BadInput
from affray.play.access import CampaignAccess
from affray.play.campaign import CampaignInPlay
from affray.play.consulting import Consulting
from affray.play.held_rules import HeldRules
from affray.play.worker import Worker

T = TypeVar("T")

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
        self._rules, self.access, self._on_invite = HeldRules(), CampaignAccess(campaign.store), on_invite
        self.play, self.worker, self.consulting = CampaignInPlay(campaign), worker, Consulting(worker)
        self.samples = campaign.encounters.samples()
        self.used_menus: deque[int] = deque(maxlen=MENUS_REMEMBERED)
        self.posters: dict[int, Poster] = {}
        self._data_version = None
        self.tree = app_commands.CommandTree(
            self, allowed_installs=app_commands.AppInstallationType(guild=True)
        )
        self.tree.add_command(roll_commands.roll)
        for module in (player_commands, roll_commands, gm_commands, hand_commands):
            module.command.add_to(self.tree)

    async def setup_hook(self) -> None:
        application = self.application
        assert application
        owner = (application.team and application.team.owner_id) or application.owner.id
        self.gms = GameMasters(owner, application.id, self.play.campaign.store.path)
        self.records = Records(self.play, application.id)
        await self.tree.sync()
        self._on_invite(discord.utils.oauth_url(application.id, permissions=PERMISSIONS))
        self._watch_campaign.start()
        self._watch_rules.start()

    async def connect(self, *, reconnect: bool = True) -> None:
        try:
            await super().connect(reconnect=reconnect)
        except AttributeError:  # discord.py tries to resume a first connection that was never made
            if self.ws is not None:
                raise
            raise ConnectionError(
                "no WebSocket could be opened to it, which a firewall may prevent"
            ) from None

    async def close(self) -> None:
        self._watch_campaign.cancel()
        self._watch_rules.cancel()
        await super().close()

    # The campaign, which other programs are using too.

    async def read(self, work: Callable[[], T]) -> T:
        return await self.access.read(lambda: self._on_the_latest(work))

    async def write(self, work: Callable[[], T]) -> T:
        """With whatever it changes in the records."""

        def and_store() -> T:
            result = self._on_the_latest(work)
            self.records.store()
            return result

        return await self.access.write(and_store)

    async def change(self, work: Callable[[], T], place: int) -> T:
        """As `write`, for a command in that channel, which every channel's fight may feel."""
        result, posters = await self.write(lambda: (work(), self._behind()))
        for poster in posters:
            poster.wake(at_once=poster.place == place)
        return result

    def _on_the_latest(self, work: Callable[[], T]) -> T:
        self.play.refresh()
        self.records.refresh()
        return work()

    def _behind(self) -> list[Poster]:
        """Of channels that may have something to post, or a status that a restored backup knows nothing of."""
        self.play.refresh()
        showing = [one.place for one in self.posters.values() if one.shown]
        return [
            self.posters.get(place) or self.posters.setdefault(place, Poster(self, place))
            for place in self.records.unfinished(showing)
        ]

    @tasks.loop(seconds=1)
    async def _watch_campaign(self) -> None:
        for poster in self.posters.values():
            poster.count_a_second()
        with suppress(AffrayError):  # whoever acts next is told what is wrong with the file
            for poster in await self.access.read(self._behind_if_changed):
                poster.wake()

    def _behind_if_changed(self) -> list[Poster]:
        version = self.play.campaign.store.row("PRAGMA data_version")[0]
        behind = [] if version == self._data_version else self._on_the_latest(self._behind)
        self._data_version = version
        return behind

    @tasks.loop(seconds=1)
    async def _watch_rules(self) -> None:
        with suppress(AffrayError):
            if await self._rules.reload_if_edited():
                self.play.forget_rules()
                self._data_version = None
                self.samples = await asyncio.to_thread(self.play.campaign.encounters.samples)

    # What Discord tells it.

    async def on_ready(self) -> None:
        """After a break in the connection too, if what happened meanwhile is lost."""
        for poster in self.posters.values():
            poster.check_status()

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        if poster := self.posters.get(event.channel_id):
            poster.check_status({event.message_id})

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        if poster := self.posters.get(event.channel_id):
            poster.check_status(event.message_ids)

    async def on_interaction(self, interaction: Interaction["Bot"]) -> None:
        if interaction.type in (InteractionType.component, InteractionType.modal_submit):
            await presses.answer(interaction)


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
