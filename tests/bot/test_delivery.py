"""Discord's own rules, and its failures."""

import asyncio
import shutil
import sqlite3
import threading
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import discord
import pytest
from hypothesis import given
from hypothesis import strategies as st

import affray
from affray.bot.text import MESSAGE_LENGTH, length, messages, plain, said
from affray.campaign.backups import back_up, restore
from affray.play.commands import Act
from affray.play.seats import GM
from simulated import in_discord, labels, text_of
from support import PROJECT, ubber, written

STURDY = ubber([{"hp": 500}, {"hp": 500}], [{"hp": 500}])
POSTS = "/channels/*/messages"


def posts_tried(group):
    return [
        one.json for one in group.env.http_requests if one.path == f"/channels/{group.channel.id}/messages"
    ]


@pytest.mark.parametrize("status", [429, 503])
@in_discord
async def test_a_post_that_fails_is_sent_later_under_the_same_nonce_even_after_a_restart(group, status):
    await group.start(STURDY)
    await group.seat_both()
    group.env.inject_error("POST", POSTS, status=status, times=None)
    tried = len(posts_tried(group))
    await group.press(group.ann, "Attack Ogre")
    assert "will catch up" in await group.say(group.bob, "act", action="attack")
    await group.restart()
    await group.wait(30)
    failed = posts_tried(group)[tried:]
    assert (len({post["nonce"] for post in failed}), 4 <= len(failed) <= 8) == (1, True)
    assert failed[0]["enforce_nonce"]
    group.env.backend.faults.clear()
    await group.wait(60)
    assert group.is_all_told_once()
    assert "Round 2: Ash to act" in group.status.content


@in_discord
async def test_the_gm_is_told_of_a_lost_permission_and_the_channel_catches_up(group):
    await group.start(STURDY)
    group.let_the_bot_post(False)
    group.fight.do(GM, Act("attack"))
    await group.wait(10)
    assert ["not allowed to post" in told for told in group.direct_messages(group.gm)] == [True]
    assert "needs to be allowed" in await group.say(group.gm, "gm start", encounter="guard-room")
    group.let_the_bot_post(True)
    await group.wait(60)
    assert group.is_all_told_once()
    assert "Bryn to act" in group.status.content


@in_discord
async def test_a_post_that_discord_will_never_take_holds_up_no_other(group):
    await group.start(STURDY)
    group.env.inject_error("POST", POSTS, status=400, code=200000, message="Blocked")
    await group.say(group.gm, "hand narrate", text="One.")
    await group.say(group.gm, "hand narrate", text="Two.")
    assert group.results[-2:] == ["**Round 1**", "Two."]
    assert "refused a post" in group.direct_messages(group.gm)[0]


@in_discord
async def test_a_deleted_status_comes_back_and_a_deleted_channel_is_forgotten(group):
    await group.start(STURDY)
    await group.seat_both()
    backend, was = group.env.backend, group.status
    backend.delete_message(group.channel.id, was.id)
    await group.env.settle()
    assert (group.status.content, group.pinged_by(group.status)) == (was.content, [])

    del backend.messages[group.channel.id][group.status.id]  # while the connection is down
    group.env.bot.dispatch("ready")
    await group.until(lambda: any(one.components for one in group.public))
    assert labels(group.status) == labels(was)

    group.env.inject_error("PATCH", f"{POSTS}/*", status=400, code=50083, message="Thread is archived")
    await group.say(group.bob, "release")
    assert "Play Bryn" in labels(group.status)

    backend.delete_channel(group.channel.id)
    group.fight.do(GM, Act("attack"))
    await group.wait()
    assert group.env.bot.records.unfinished([]) == []


@in_discord
async def test_a_press_is_answered_and_dice_are_rolled_while_another_program_holds_the_campaign(
    group, campaign_path
):
    await group.start(STURDY)
    await group.seat_both()
    status = group.status
    with closing(sqlite3.connect(campaign_path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with patch.object(group.env, "settle", lambda: asyncio.sleep(0.1)):
            pressed, rolled = await group.at_once(
                group.press(group.ann, "Attack Ogre", status),
                group.bob.slash(group.channel, "roll", dice="7"),
            )
            async with asyncio.timeout(10):
                while not text_of(rolled):
                    await asyncio.sleep(0.01)
        assert (pressed.acknowledged, text_of(rolled).startswith("7: 7")) == (True, True)
    await group.env.settle()
    assert group.results[-1].startswith("Ash uses Attack on Ogre")


@in_discord
async def test_no_file_of_rules_encounters_or_gms_is_opened_on_the_event_loop(group):
    affray.use_rules(rules := Path(shutil.copy(PROJECT / "tests/engine/rules/tricks.py", ".")))
    duel = written(
        {"ruleset": "tricks", "heroes": [{"name": "Ash", "hp": 9}], "enemies": [{"name": "Ogre", "hp": 9}]}
    )
    rules.write_text(rules.read_text() + "\n# edited\n")
    opened, open_path = [], Path.open

    def noting(path, *arguments, **options):
        opened.append((path.suffix, threading.current_thread() is threading.main_thread()))
        return open_path(path, *arguments, **options)

    with patch.object(Path, "open", noting):
        await group.wait()
        assert await group.names(group.gm, "gm start", "encounter", "guard") == ["The guard room"]
        assert "played here" in await group.say(group.gm, "gm start", encounter=duel)
        await group.say(group.gm, "gm auto")
        await group.say(group.gm, "gm appoint", user=group.bob)
        await group.say(group.gm, "roll", dice="stealth sneak=1 perception=1", private=True)
    assert {".py", ".toml", ".new"} <= {suffix for suffix, _ in opened}
    assert [suffix for suffix, is_on_the_loop in opened if is_on_the_loop] == []


@in_discord
async def test_a_restored_backup_leaves_no_status_that_it_knows_nothing_of(group, campaign_path):
    back_up(campaign_path, Path("empty.db"))
    await group.start(STURDY)
    back_up(campaign_path, Path("begun.db"))
    await group.say(group.gm, "act", action="attack")
    restore(campaign_path, Path("begun.db"))
    await group.wait()
    assert "Ash to act" in group.status.content
    restore(campaign_path, Path("empty.db"))
    await group.wait()
    assert [one for one in group.public if one.components] == []


@in_discord
async def test_the_gm_is_told_why_a_status_is_refused(group):
    await group.start(STURDY)
    group.env.inject_error("PATCH", f"{POSTS}/*", status=400, code=160005, message="Thread is locked")
    await group.say(group.bob, "claim", hero="Bryn")
    assert "Thread is locked" in group.direct_messages(group.gm)[0]
    await group.wait(2)
    assert group.bob.mention in group.status.content


@in_discord
async def test_an_answer_edits_the_message_that_it_was_promised_in_and_is_no_follow_up(group):
    """Discord has deprecated taking the first follow-up as that edit."""
    for command, options in [("status", {}), ("rolls list", {}), ("roll", {"dice": "1d6"})]:
        assert text_of(await group.ann.slash(group.channel, command, **options))
    assert [one.method for one in group.env.http_requests if "/webhooks/" in one.path] == ["PATCH"] * 3


@in_discord
async def test_a_press_that_discord_has_given_up_on_is_not_carried_out(group):
    await group.start(STURDY)
    await group.seat_both()
    group.env.inject_error("POST", "/interactions/*", status=404, code=10062)
    assert text_of(await group.press(group.ann, "Attack Ogre")) == ""
    assert group.fight.awaited.who == "Ash"


@in_discord
async def test_names_and_narration_stay_text(group):
    await group.start(ubber([{"name": "@everyone"}], [{"name": "**Big** <@&1>"}]))
    text = f"@here {group.ann.mention} ||x|| [a](https://example.com)\n# Big\n" + "`_ " * 1500
    await group.say(group.gm, "hand narrate", text=text)
    assert "\\*\\*Big\\*\\* \\<@\u200b&1\\>" in group.status.content
    assert "\n".join(group.results).count("\\`\\_") == 1500
    assert not any(one.mention_everyone or one.mentions or group.pinged_by(one) for one in group.public)


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("1. One. 2. Two", "1\\. One. 2. Two"),
        ("- a\n  + b\n-# c", "\\- a\n  \\+ b\n\\-\\# c"),
        ("> :smile: <t:0>", "\\> \\:smile: \\<t\\:0\\>"),
        ("https://example.com/a_b", "https\\://example.com/a\\_b"),
        ("Ash attacks: 3 - 1. Hit", "Ash attacks: 3 - 1. Hit"),
    ],
)
def test_just_what_discord_would_read_as_markup_is_escaped(text, escaped):
    assert plain(text) == escaped


@given(
    st.lists(st.tuples(st.sampled_from(["*", "@", "🗡", "a ", "\n", "\\"]), st.integers(1, 2500)), max_size=4)
)
def test_any_text_is_split_into_messages_that_fit_and_none_is_lost(runs):
    text = "".join(piece * times for piece, times in runs)
    sent = list(messages(said(text, "~~")))
    assert all(0 < length(message) <= MESSAGE_LENGTH for message in sent)
    assert "".join("".join(sent).replace("~~", "").split()) == "".join(plain(text).split())


@in_discord
async def test_the_invite_asks_for_three_permissions_and_no_intent_is_privileged(group):
    (invite,) = group.invites
    asked = discord.Permissions(int(invite.rpartition("permissions=")[2]))
    assert {name for name, on in asked if on} == {
        "read_messages",
        "send_messages",
        "send_messages_in_threads",
    }
    intents = group.env.bot.intents
    assert [intents.members, intents.presences, intents.message_content] == [False] * 3
