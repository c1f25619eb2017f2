"""Who plays whom: several heroes, summons, and leaving."""

from simulated import answers_to, in_discord, labels
from support import seppia

CALLER = {"name": "Ash", "hp": 99, "speed": 9, "nerve": 9, "summons": [{"name": "Hawk"}]}
WALL = {
    "ruleset": "bulwark",
    "house_rules": {"will_needs": 1, "wound_penalty": 0},
    "heroes": [CALLER, {"name": "Bryn", "hp": 50, "speed": 8, "nerve": 9, "guard": 4}],
    "enemies": [{"name": "Ogre", "hp": 99, "might": 20, "prefers": "Bryn"}],
}


@in_discord
async def test_a_player_of_several_heroes_names_one_only_where_it_matters(group):
    await group.start(WALL)
    for hero in ("Ash", "Bryn"):
        await group.press(group.ann, f"Play {hero}")
    assert {"strike", "summon"} <= set(await group.names(group.ann, "order", "action"))
    assert "say which fighter" in await group.say(group.ann, "order", action="wait")
    await group.press(group.ann, "strike Ogre")
    await group.press(group.ann, "Always roll for me")
    assert [group.fight.rolls_own_dice(hero) for hero in ("Ash", "Bryn")] == [False, False]
    await group.press(group.ann, "wait")
    assert group.fight.awaited.asks.who == "Bryn"
    assert "block" in await group.names(group.ann, "always", "answer")
    assert "Bryn's standing answer" in await group.say(group.ann, "always", answer="block")
    assert "each roll of Ash and Bryn" in await group.say(group.ann, "dice", own=True)


@in_discord
async def test_a_summon_is_played_by_its_summoners_player_whose_commands_still_mean_the_hero(group):
    await group.start(WALL, enemies="me")
    await group.seat_both()
    await group.press(group.ann, "summon")
    assert f"**Hawk** ({group.ann.mention})" in group.status.content
    assert "Ash's order" in await group.say(group.ann, "order", action="wait")
    assert "Hawk's order" in await group.say(group.ann, "order", action="wait", fighter="hawk")
    await group.say(group.gm, "hand damage", fighters="Hawk", amount="9")
    (menu,) = answers_to(await group.press(group.ann, "Order ahead"))
    assert menu.content.startswith("What will Ash do")
    assert "Ash has no player" in await group.say(group.ann, "release")


@in_discord
async def test_nobody_is_asked_for_the_rolls_of_a_hero_whose_player_has_left(group):
    await group.start(seppia([{}, {}]))
    await group.seat_both(own_dice=True)
    group.server.remove_member(group.ann)
    await group.say(group.gm, "gm seat", hero="Ash")
    await group.say(group.gm, "gm auto")
    assert group.fight.awaited[:2] == ("action", "Bryn")
    assert await group.names(group.stranger, "claim", "hero") == ["Ash"]
    await group.press(group.stranger, "Play Ash")
    assert (group.fight.rolls_own_dice("Ash"), "Play Ash" in labels(group.status)) == (True, False)
