"""The real bot, in a simulated Discord. Nothing here opens a connection."""

import asyncio
import json
import os
import pickle
from contextlib import ExitStack
from functools import wraps
from inspect import signature
from unittest.mock import AsyncMock, patch

import discord
import simcord
from simcord.backend.models import Overwrite
from simcord.enums import OverwriteType

from affray import Campaign
from affray.bot.client import Bot
from affray.bot.text import log_rows
from affray.engine.job import Job
from affray.play.campaign import CampaignInPlay
from affray.play.seats import GM, SPECTATOR
from support import source


class Worker:
    """In place of the second process, which takes seconds to start. A task must still be fit to send to it."""

    def ask(self, channel, hear, *work):
        task, *arguments = pickle.loads(pickle.dumps(work))
        for result in task(Job(), *arguments):
            asyncio.get_running_loop().call_soon(hear, pickle.loads(pickle.dumps(result)))

    def drop(self, channel):
        pass


class Group:
    """A server with a GM, who owns the bot, two players and a stranger."""

    def __init__(self, stack):
        self.stack, self.invites = stack, []
        self.elsewhere = CampaignInPlay(self.open_campaign())
        """As the table or a command has the campaign."""

    def open_campaign(self):
        campaign = self.stack.enter_context(Campaign(os.environ["AFFRAY_CAMPAIGN"]))
        campaign.store.rows("PRAGMA synchronous = OFF")
        return campaign

    def new_bot(self):
        return Bot(self.open_campaign(), Worker(), self.invites.append)

    async def gather(self, env):
        self.env, self.server = env, env.create_guild()
        self.channel = self.server.create_text_channel("fights")
        self.gm, self.ann, self.bob, self.stranger = (
            self.server.add_member(env.create_user(name)) for name in ("gm", "ann", "bob", "stranger")
        )
        env.bot.gms.owner = self.gm.id
        await env.settle()

    async def restart(self, team=None):
        application_info = discord.Client.application_info

        async def owned_by_the_gm(client):  # the simulation has the bot own itself
            application = await application_info(client)
            application.owner.id, application.team = self.gm.id, team
            return application

        with patch.object(Bot, "application_info", owned_by_the_gm):
            await self.env.restart_bot(self.new_bot())

    async def start(self, tables, seed=1, **options):
        self.elsewhere.campaign.encounters.save(source(tables), overwrite=True)
        assert "is played here" in await self.say(self.gm, "gm start", encounter="Test", seed=seed, **options)

    async def seat_both(self, own_dice=False):
        for player, hero in ((self.ann, "Ash"), (self.bob, "Bryn")):
            await self.press(player, f"Play {hero}")
            await self.say(player, "dice", own=own_dice)

    async def say(self, user, command, /, **options):
        """The answer, which must be private."""
        result = await user.slash(self.channel, command, **options)
        assert result.ephemeral
        return text_of(result)

    async def names(self, user, command, option, typed="", **filled):
        return [
            one["value"] for one in await user.autocomplete(self.channel, command, option, typed, **filled)
        ]

    async def press(self, user, label, message=None):
        return await user.click(message or self.status, label=label)

    async def at_once(self, *doings):
        """All are on their way before the bot has answered the first."""
        with patch.object(self.env, "_settle_internal", AsyncMock()):
            results = [await doing for doing in doings]
        await self.env.settle()
        return results

    def let_the_bot_post(self, allowed):
        deny = discord.Permissions(send_messages=not allowed).value
        overwrite = Overwrite(target_id=self.env.bot.user.id, type=OverwriteType.MEMBER, allow=0, deny=deny)
        self.env.backend.set_overwrite(self.channel.id, overwrite)

    def direct_messages(self, member):
        return [one.content for one in member.user.dm_channel.history()]

    async def wait(self, seconds=1):
        await self.env.advance_time(seconds)

    async def until(self, is_there):
        async with asyncio.timeout(60):
            while not is_there():
                await asyncio.sleep(0.1)
                await self.wait()

    @property
    def fight(self):
        self.elsewhere.refresh()
        return self.elsewhere.fight(self.elsewhere.fights[-1].id)

    @property
    def log(self):
        return [line.text for line in self.fight.view(GM, -1).view.log]

    @property
    def public(self):
        return self.channel.history()

    @property
    def status(self):
        (only,) = [one for one in self.public if "\n· " in one.content]
        return only

    @property
    def results(self):
        return [row for one in self.public if "\n· " not in one.content for row in one.content.splitlines()]

    def is_all_told_once(self):
        return self.results == log_rows(self.fight.view(SPECTATOR, -1).view.log)

    def pinged_by(self, message):
        return self.env.backend.get_message(message.channel.id, message.id).ping_user_ids

    def all_sent(self):
        """Every request that the bot has made, edits and completions too."""
        return json.dumps([request.json for request in self.env.http_requests if request.method != "PUT"])


def text_of(result):
    return "\n".join(one.content for one in answers_to(result))


def answers_to(result):
    """Not the status message, which a press is on."""
    sent = [one for one in [result.response, *result.followups] if one]
    return [one for one in sent if one.ephemeral or "\n· " not in one.content]


def controls(message):
    rows = [row if isinstance(row, dict) else row.to_dict() for row in message.components]
    return [item for row in rows for item in row["components"]]


def labels(message):
    return [one["label"] for item in controls(message) for one in item.get("options", [item])]


async def choose(user, message, label):
    for item in controls(message):
        for option in item.get("options", []):
            if option["label"] == label:
                return await user.select(message, [option["value"]], custom_id=item["custom_id"])
    return await user.click(message, label=label)


def in_discord(test):
    """Runs an async test, whose first argument is the Group."""

    @wraps(test)
    def run(*arguments, **fixtures):
        async def main():
            with ExitStack() as stack:
                # How long the simulation sleeps between looks at a busy bot.
                stack.enter_context(patch.dict(simcord.Env._settle_internal.__kwdefaults__, idle=0.002))
                group = Group(stack)
                unprivileged = discord.Intents.default()
                async with simcord.run(
                    group.new_bot(), approved_intents=unprivileged, settle_timeout=60
                ) as env:
                    await group.gather(env)
                    await test(group, *arguments, **fixtures)

        asyncio.run(main())

    whole = signature(test)
    run.__signature__ = whole.replace(parameters=list(whole.parameters.values())[1:])
    return run
