"""Playing a fight through the bot."""

import shutil
from pathlib import Path

import affray
from affray.play.commands import Act
from affray.play.posts import mark_posted, write_post
from affray.play.seats import GM
from simulated import answers_to, choose, in_discord, labels, text_of
from support import PROJECT, seppia, ubber

PAIR = seppia([{"hp": 30}, {"hp": 30}], [{"hp": 14}, {"hp": 14}])
STURDY = ubber([{}, {}], [{"hp": 500}, {"hp": 500}])
PARRYING = {
    "ruleset": "tricks",
    "heroes": [{"name": "Ash", "hp": 99, "tokens": 5}],
    "enemies": [{"name": "Ogre", "hp": 99, "tokens": 0}],
}


@in_discord
async def test_two_players_and_a_gm_play_a_whole_fight(group):
    await group.start(PAIR, enemies="me")
    await group.press(group.ann, "Play Ash")
    assert await group.names(group.bob, "claim", "hero", "b") == ["Bryn"]
    await group.say(group.bob, "claim", hero="bry")
    users, called = {"Ash": group.ann, "Bryn": group.bob}, set()
    while awaited := group.fight.awaited:
        user = users.get(awaited.who, group.gm)
        assert group.status.content.splitlines()[-1].startswith(user.mention)
        called |= set(group.pinged_by(group.status))
        message = group.status if user is not group.gm else answers_to(await group.press(user, "GM"))[-1]
        if awaited.roll and user is group.ann:
            form = await group.press(user, "Type my d00")
            await user.submit_modal(form, {"faces": "2 5"})
        elif awaited.roll:
            await group.press(user, "Always roll for me")
        else:
            await group.press(user, labels(message)[0], message)
    assert called == {group.ann.id, group.bob.id, group.gm.id}
    assert group.is_all_told_once()
    assert any("Ash attacks Guard: 25" in row for row in group.results)
    assert group.status == group.public[-1]
    assert ("The fight is over: victory" in group.status.content, labels(group.status)) == (True, [])


@in_discord
async def test_the_buttons_of_a_roll_that_is_owed_work_after_a_restart(group):
    await group.start(PAIR)
    await group.seat_both(own_dice=True)
    await group.press(group.ann, "attack Thug")
    before, form = group.status, await group.press(group.ann, "Type my d00")
    await group.restart()
    assert (group.status.id, group.status.content) == (before.id, before.content)
    assert "is not a roll" in text_of(await group.ann.submit_modal(form, {"faces": "high"}))
    await group.ann.submit_modal(await group.press(group.ann, "Type my d00"), {"faces": "99"})
    assert "Ash attacks Thug: 99" in "\n".join(one.content for one in group.public)
    while group.fight.awaited.roll:
        await group.say(group.gm, "dice")
    assert group.is_all_told_once()


@in_discord
async def test_a_double_or_stale_press_changes_nothing(group):
    await group.start(ubber([{}], [{"hp": 500}]))
    await group.press(group.ann, "Play Ash")
    await group.say(group.ann, "dice", own=False)
    status = group.status
    first, second = await group.at_once(*(group.press(group.ann, "Attack Ogre", status) for _ in range(2)))
    assert (text_of(first), "had moved on" in text_of(second)) == ("", True)
    assert group.fight.view(GM).view.round == 2

    (menu,) = answers_to(await group.press(group.ann, "Order ahead"))
    await group.at_once(*(group.press(group.ann, "Attack Ogre", menu) for _ in range(2)))
    assert (group.fight.view(GM).view.round, group.fight.view(GM).orders) == (3, ())

    (view,) = answers_to(await group.press(group.gm, "GM"))
    await group.at_once(*(group.press(group.gm, "Undo", view) for _ in range(2)))
    assert group.fight.view(GM).view.round == 2

    group.fight.do(GM, Act("wait"))
    log = group.log
    assert "had moved on" in text_of(await group.press(group.ann, "Attack Ogre"))
    assert group.log == log


@in_discord
async def test_an_order_is_given_ahead_by_menu_or_command_and_carried_out_in_turn(group):
    await group.start(STURDY, enemies="me")
    await group.seat_both()
    (menu,) = answers_to(await group.press(group.bob, "Order ahead"))
    assert "Bryn's order: Attack Imp" in text_of(await group.press(group.bob, "Attack Imp", menu))
    assert await group.names(group.bob, "order", "target", "o", action="attack") == ["Ogre"]
    await group.say(group.bob, "order", action="attack", target="Ogre", then=True)
    assert "Attack Imp, then Attack Ogre" in await group.say(group.bob, "status")
    assert "order" not in await group.say(group.ann, "status")
    assert "Attack" in await group.names(group.ann, "act", "action")
    await group.say(group.ann, "act", action="wait")
    assert any(row.startswith("Bryn uses Attack on Imp") for row in group.results)
    assert group.pinged_by(group.status) == [group.gm.id]
    await group.say(group.bob, "cancel")
    assert group.fight.view(GM).orders == ()


@in_discord
async def test_what_is_done_at_the_table_is_posted_and_a_forum_post_takes_none_of_it(group):
    await group.start(STURDY)
    await group.seat_both()
    group.fight.do(GM, Act("Attack Imp"))
    mark_posted(group.fight, write_post(group.fight, "new", "bbcode"))
    await group.wait()
    assert group.is_all_told_once()
    assert group.pinged_by(group.status) == [group.bob.id]
    await group.press(group.bob, "Attack Imp")
    assert "Bryn uses Attack on Imp" in write_post(group.fight, "new", "bbcode").text


@in_discord
async def test_an_undone_action_is_struck_out_and_a_finished_fight_can_be_undone(group):
    await group.start(STURDY)
    await group.say(group.gm, "act", action="attack", target="Imp")
    told = group.results[-1]
    await group.say(group.gm, "gm undo")
    assert group.results[-1] == f"~~{told}~~"
    await group.say(group.gm, "gm redo")
    assert group.results[-1] == told
    await group.say(group.gm, "hand end", outcome="fled")
    await group.restart()
    assert labels(group.status) == []
    await group.say(group.gm, "gm undo")
    assert "Attack Imp" in labels(group.status)


@in_discord
async def test_a_fight_moves_to_a_thread_with_its_players_who_keep_their_heroes_for_the_next(group):
    await group.start(STURDY)
    await group.seat_both()
    assert "still being played here" in await group.say(group.gm, "gm start", encounter="guard-room")
    assert "here already" in await group.say(group.gm, "gm open", fight="1")
    group.env.backend.create_thread(group.channel.id, "the bridge", group.gm.id)
    await group.env.settle()
    first, (group.channel,) = group.channel, group.channel.threads
    (fight,) = await group.names(group.gm, "gm open", "fight")
    await group.say(group.gm, "gm open", fight=fight)
    assert [one for one in first.history() if one.components] == []
    assert first.last_message.content == "Test is no longer played here."
    await group.press(group.ann, "Attack Imp")
    assert group.is_all_told_once()
    (menu,) = answers_to(await group.press(group.ann, "Order ahead"))
    await group.say(group.gm, "gm close")
    assert "no fight in this channel" in await group.say(group.bob, "act", action="wait")
    await group.start(STURDY)
    assert group.pinged_by(group.status) == [group.ann.id]
    assert "earlier fight" in text_of(await group.press(group.ann, "wait", menu))
    await group.say(group.ann, "release")
    await group.say(group.gm, "gm seat", hero="Bryn", player=group.ann)
    assert "Play Ash" in labels(group.status)
    assert f"**Bryn** ({group.ann.mention})" in group.status.content


@in_discord
async def test_eighty_fighters_with_the_longest_names_can_all_be_seen_and_aimed_at(group):
    kind = "_*" * 37
    heroes = [{"name": f"Hero {letter}" + "🗡" * 70} for letter in "ABCDEFGH"]
    await group.start(ubber() | {"heroes": heroes, "enemies": [{"name": kind + "x", "count": 80}]})
    assert "more: /status lists everyone" in group.status.content
    assert (await group.say(group.ann, "status")).count("unhurt") == 80
    (menu,) = answers_to(await group.press(group.ann, "Claim a hero"))
    await group.press(group.ann, labels(menu)[0], menu)
    await group.say(group.ann, "dice", own=False)
    assert len(await group.names(group.ann, "act", "target", action="attack")) == 25
    (menu,) = answers_to(await group.press(group.ann, "Attack…"))
    (menu,) = answers_to(await group.press(group.ann, "More (this is 1 of 2)", menu))
    await choose(group.ann, menu, f"{kind}x 80")
    assert f"Attack on {kind}x 80" in group.log[-1]
    await group.say(group.gm, "gm tactics", sides="heroes")
    await group.say(group.gm, "hand damage", fighters="enemies", amount="1")
    assert (await group.say(group.gm, "gm view")).count("/20") >= 88
    assert group.is_all_told_once()


@in_discord
async def test_each_part_of_the_gms_hand_changes_the_fight(group):
    await group.start(ubber([{}, {}], [{}, {"secret": True}]), enemies="me")
    for command, options, told in [
        ("damage", {"fighters": "Ash Ogre", "amount": "1d1+2"}, "17"),
        ("heal", {"fighters": "heroes", "amount": "1"}, "17 → 18"),
        ("set", {"fighter": "ogre", "keys": "armor=3 hp=9"}, "armor"),
        ("give", {"fighter": "Ash", "condition": "poison"}, "Ash"),
        ("cure", {"fighter": "Ash", "condition": "poison"}, "Ash"),
        ("scene", {"keys": "light=dim"}, "dim"),
        ("add", {"name": "Old Tom", "keys": "hp=7", "side": "heroes"}, "Old Tom"),
        ("reveal", {"in_round": 3}, "round 3"),
        ("reveal", {}, "Imp"),
        ("add", {"name": "Wolf", "keys": "hp=7 arrives_in_round=5"}, "Wolf"),
        ("call-off", {"enemy": "Wolf"}, "will not come"),
        ("move", {"fighter": "Ogre", "where": "before", "other": "Bryn"}, "Ogre"),
        ("pin", {"fighter": "Ash", "text": "Holds the door", "rounds": 2}, "Holds the door"),
        ("unpin", {"fighter": "Ash"}, "Ash"),
        ("narrate", {"text": "Rain falls."}, "Rain falls."),
        ("improvise", {"text": "Ash bars the door."}, "bars the door"),
        ("remove", {"fighter": "Imp"}, "Imp"),
        ("surprise", {"side": "heroes"}, "heroes"),
        ("abandon", {}, "abandon"),
    ]:
        revision = group.fight.revision
        assert told in await group.say(group.gm, f"hand {command}", **options), command
        assert group.fight.revision != revision, command
    assert group.is_all_told_once()


@in_discord
async def test_odds_and_careless_play_are_worked_out_by_the_worker(group):
    await group.say(group.gm, "gm start", encounter="bridge-duel", enemies="careless", seed=1)
    asked = await group.gm.slash(group.channel, "gm odds")
    assert all(one.ephemeral for one in answers_to(asked))
    assert "Exactly: victory 69.9%" in text_of(asked)
    assert "if Ash chooses" in text_of(asked)
    await group.say(group.gm, "act", action="wait")
    await group.until(lambda: "Round 2" in group.status.content)
    assert group.is_all_told_once()


@in_discord
async def test_a_reaction_is_asked_of_its_player_and_outlasts_a_restart_an_undo_and_broken_rules(group):
    rules = Path(shutil.copy(PROJECT / "tests/engine/rules/tricks.py", "."))
    affray.use_rules(rules)
    await group.wait()
    await group.start(PARRYING, enemies="me")
    await group.press(group.ann, "Play Ash")
    await group.say(group.ann, "dice", own=False)

    async def ogre_attacks():
        await group.press(group.ann, "attack Ogre")
        await group.say(group.gm, "act", action="attack")

    await ogre_attacks()
    assert group.pinged_by(group.status) == [group.ann.id]
    assert await group.names(group.ann, "answer", "answer") == ["parry", "take it"]
    await group.restart()
    take_it = next(label for label in labels(group.status) if label.startswith("take it"))
    assert "another player's" in text_of(await group.press(group.bob, take_it))
    await group.press(group.ann, take_it)
    assert "take it" in await group.names(group.ann, "always", "answer")
    await group.say(group.ann, "always", answer="take it")
    await ogre_attacks()
    assert group.fight.awaited.kind == "action"
    await group.say(group.ann, "ask")
    await ogre_attacks()
    await group.say(group.ann, "answer", answer="take")
    assert (group.fight.view(GM).view.round, group.is_all_told_once()) == (4, True)

    await group.say(group.gm, "gm undo")
    assert (group.results[-1][:2], take_it in labels(group.status)) == ("~~", True)

    whole = rules.read_text()
    rules.write_text(f"{whole}\nhalf a line")
    await group.wait(2)
    assert group.status.content.endswith(f"{group.gm.mention} Round 3: over to the GM.")
    assert await group.say(group.ann, "act", action="attack") == "Not done: the fight is waiting for the GM"
    assert "tricks.py" in await group.say(group.gm, "gm view")
    rules.write_text(whole)
    await group.wait(2)
    assert take_it in labels(group.status)


@in_discord
async def test_an_adventure_goes_on_to_its_next_fight_with_the_same_players(group):
    tables = seppia([{}, {}], [{"hp": 1}])
    guards = {"enemies": tables.pop("enemies")}
    await group.start(tables | {"steps": [guards, {"rest": True}, guards]})
    await group.seat_both()
    assert "has not been won" in await group.say(group.gm, "gm next")
    await group.say(group.gm, "hand damage", fighters="enemies", amount="1")
    assert group.status.content.endswith("/gm next.")
    assert "fight 2 of 2" in await group.say(group.gm, "gm view")
    await group.say(group.gm, "gm next")
    assert (group.fight.id, group.pinged_by(group.status)) == (2, [group.ann.id])

    await group.say(group.gm, "gm undo")
    assert (group.results[-1], group.fight.id) == ("That fight has been taken back.", 1)
    assert group.status.content.endswith("/gm next.")
    await group.say(group.gm, "gm next")
    assert group.pinged_by(group.status) == [group.ann.id]
    group.elsewhere.go_back(group.fight)
    await group.wait()
    assert group.public[-1].content == "That fight has been taken back."
    assert [one for one in group.public if one.components] == []


@in_discord
async def test_the_owner_too_starts_an_encounter_by_the_start_of_its_name(group):
    assert "The guard room, is played" in await group.say(group.gm, "gm start", encounter="the guard")
    assert "no such file" in await group.say(group.gm, "gm start", encounter="lost.toml")


@in_discord
async def test_two_fights_of_one_name_in_two_channels_are_kept_apart(group):
    await group.start(STURDY)
    await group.press(group.ann, "Play Ash")
    first, group.channel = group.channel, group.server.create_text_channel("other")
    await group.start(STURDY)
    await group.say(group.gm, "gm seat", hero="Ash", player=group.bob)
    await group.press(group.bob, "wait")
    assert "Bryn to act" in group.status.content
    group.channel = first
    assert "another player's" in text_of(await group.press(group.bob, "wait"))
    assert group.status.content.endswith(f"{group.ann.mention} Round 1: Ash to act.")
