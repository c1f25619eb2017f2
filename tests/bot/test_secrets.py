"""Who is told what, and who may do what."""

import json
import re
from types import SimpleNamespace

import discord
from discord import app_commands

from affray.play.seats import GM
from simulated import answers_to, in_discord, labels, text_of
from support import source, ubber, written

LURKER = {"name": "Lurker", "sneaking": True, "sneak": 99, "agi": 9}
AMBUSH = ubber([{}, {}], [{"hp": 7777}, LURKER])
AMBUSH["enemies"].append({"name": "Wyvern", "secret": True})
SECRETS = ["Lurker", "Wyvern", "7777", "777", "trapdoor", "cursed", "Dragon's den"]


def every_command(group):
    """With a value for each option that it needs."""
    for command in group.env.bot.tree.walk_commands():
        if isinstance(command, app_commands.Command):
            yield command, {one.name: value_for(one, group) for one in command.parameters if one.required}


def value_for(option, group):
    if option.type is discord.AppCommandOptionType.user:
        return group.stranger.user
    words = {"encounter": "guard-room", "fight": "1", "action": "wait", "amount": "1", "keys": "hp=1"}
    return option.choices[0].value if option.choices else words.get(option.name, "Ash")


async def all_completions(group, user, channel):
    found = []
    for command, _ in every_command(group):
        for option in (one.name for one in command.parameters if one.autocomplete):
            filled = {"action": "attack"} if option == "target" else {}
            found += await user.autocomplete(channel, command.qualified_name, option, "", **filled)
    return [one["value"] for one in found]


def stored(group):
    return list(group.elsewhere.campaign.store.connection.iterdump())


@in_discord
async def test_nothing_that_players_are_sent_in_an_ambush_holds_a_secret(group):
    group.elsewhere.campaign.encounters.save(source(ubber(), "Dragon's den"))
    await group.start(AMBUSH, enemies="me")
    await group.seat_both()
    await group.say(group.gm, "hand narrate", text="There is a trapdoor.", private=True)
    await group.say(group.gm, "hand pin", fighter="Ash", text="cursed", private=True)
    assert group.fight.awaited.who == "Lurker"
    assert group.status.content.endswith(f"{group.ann.mention} Round 1: Ash to act.")
    assert ["waiting for you" in told for told in group.direct_messages(group.gm)] == [True]

    to_the_gm = await group.say(group.gm, "gm view") + await group.say(group.gm, "gm log")
    to_the_gm += str(await all_completions(group, group.gm, group.channel))
    assert [secret for secret in SECRETS if secret not in to_the_gm] == []

    start = len(group.env.http_requests)
    for player in (group.ann, group.bob):
        await all_completions(group, player, group.channel)
        await group.say(player, "status")
        await group.press(player, "Order ahead")
        await group.press(player, "GM")
        for guess in ("Lu", "Wy"):
            await group.say(player, "act", action="attack", target=guess)
            await group.say(player, "order", action="attack", target=guess)
            await group.say(player, "always", answer=guess, fighter=guess)
    status = group.status
    assert text_of(await group.press(group.ann, "Attack Ogre")) == ""
    assert (group.status.id, group.status.content) == (status.id, status.content)
    to_players = [request.json for request in group.env.http_requests[start:]]

    await group.say(group.gm, "act", action="wait")
    await group.press(group.bob, "Attack Ogre")
    await group.say(group.gm, "gm auto")
    await group.say(group.gm, "gm undo")
    assert any(row.startswith("Ash uses Attack on Ogre") for row in group.results)
    in_the_channel = [one.json for one in group.env.http_requests if f"/{group.channel.id}/" in one.path]
    kept = [[one.content, labels(one)] for one in group.channel.history(viewer=group.ann)]
    sent = json.dumps([to_players, in_the_channel, kept])
    words = re.sub(r'"(custom_id|nonce)": "[^"]*"|\d{15,}', "", sent)
    assert [secret for secret in SECRETS if secret in words] == []


@in_discord
async def test_a_stranger_changes_and_learns_nothing_by_any_command_from_anywhere(group):
    await group.start(AMBUSH)
    await group.seat_both()
    their_server = group.env.create_guild("Theirs", owner=group.stranger.user)
    at_home, their_channel = (
        their_server.add_member(group.stranger.user),
        their_server.create_text_channel("c"),
    )
    await group.env.settle()
    before = stored(group)
    for stranger, channel in ((group.stranger, group.channel), (at_home, their_channel)):
        for command, options in every_command(group):
            result = await stranger.slash(channel, command.qualified_name, **options)
            assert result.ephemeral
            if command.root_parent and command.root_parent.name in ("gm", "hand"):
                assert text_of(result) == "Not done: only the GM can do that"
            elif command.name != "list" and (command.name, channel) != ("status", group.channel):
                assert text_of(result).startswith("Not done"), command.name
    assert await all_completions(group, group.stranger, group.channel) == ["stealth"]
    assert await all_completions(group, at_home, their_channel) == ["stealth"]
    for label in labels(group.status):
        assert text_of(await group.press(group.stranger, label)).startswith("Not done"), label
    assert group.stranger.user.available_commands() == ("roll",)
    assert stored(group) == before
    assert group.env.bot.gms.named == set()


@in_discord
async def test_a_player_cannot_act_or_roll_for_anothers_hero(group):
    await group.start(ubber([{}, {}]))
    await group.seat_both(own_dice=True)
    before = stored(group)
    assert "another player's" in text_of(await group.press(group.bob, "Attack Ogre"))
    for command, options in [
        ("act", {"action": "wait"}),
        ("order", {"action": "wait", "fighter": "Ash"}),
        ("cancel", {"fighter": "Ash"}),
        ("always", {"answer": "auto", "fighter": "Ash"}),
        ("dice", {"own": False, "fighter": "Ash"}),
        ("claim", {"hero": "Ash"}),
        ("release", {"fighter": "Ash"}),
    ]:
        assert "another player's" in await group.say(group.bob, command, **options), command
    assert stored(group) == before
    await group.press(group.ann, "Attack Ogre")
    form = await group.press(group.bob, labels(group.status)[1])
    assert "another player's" in text_of(await group.bob.submit_modal(form, {"faces": "1"}))
    assert group.fight.awaited.roll


@in_discord
async def test_of_a_team_that_owns_the_bot_only_its_owner_is_a_gm(group):
    await group.restart(team=SimpleNamespace(owner_id=group.ann.id))
    assert "only the GM" in await group.say(group.gm, "gm start", encounter="guard-room")
    assert "played here" in await group.say(group.ann, "gm start", encounter="guard-room")


@in_discord
async def test_the_owner_alone_names_gms_and_loads_files(group):
    await group.say(group.gm, "gm appoint", user=group.bob)
    await group.restart()
    assert "only the bot's owner" in await group.say(group.bob, "gm appoint", user=group.ann)
    assert "no encounter" in await group.say(group.bob, "gm start", encounter=written(AMBUSH))
    assert "played here" in await group.say(group.gm, "gm start", encounter=written(AMBUSH))
    (view,) = answers_to(await group.press(group.bob, "GM"))
    assert "Wyvern" in view.content
    await group.say(group.gm, "gm dismiss", user=group.bob)
    revision = group.fight.view(GM).revision
    for label in ("wait", "Refresh"):
        assert "only the GM" in (await group.press(group.bob, label, view)).followups[0].content
    assert group.fight.view(GM).revision == revision
    assert str(group.bob.id) not in str(stored(group))


@in_discord
async def test_an_edit_that_is_undone_is_taken_out_of_the_channel_or_never_reaches_it(group):
    await group.start(AMBUSH)
    await group.say(group.gm, "hand narrate", text="Rain falls.")
    await group.say(group.gm, "hand narrate", text="There is a trapdoor.")
    await group.restart()
    await group.say(group.gm, "gm undo")
    assert group.results[-1] == "Rain falls."
    await group.say(group.gm, "gm redo")
    assert group.results[-2:] == ["Rain falls.", "There is a trapdoor."]

    group.let_the_bot_post(False)
    await group.say(group.gm, "hand reveal")
    await group.say(group.gm, "gm undo")
    group.let_the_bot_post(True)
    start = len(group.env.http_requests)
    await group.say(group.gm, "hand narrate", text="Night comes.")
    assert group.results[-2:] == ["There is a trapdoor.", "Night comes."]
    assert "Wyvern" not in str([one.json for one in group.env.http_requests[start:]])


@in_discord
async def test_no_answer_names_a_hero_who_has_yet_to_arrive(group):
    await group.start(ubber([{}, {"arrives_in_round": 3}]))
    await group.press(group.ann, "Play Ash")
    for command, options in [("cancel", {"fighter": "x"}), ("cancel", {"fighter": "b"}), ("status", {})]:
        assert "Bryn" not in await group.say(group.ann, command, **options)
