import re

from affray import limits
from simulated import in_discord, text_of
from support import ubber


@in_discord
async def test_anyone_rolls_dice_or_a_test_in_the_open_and_a_mistake_stays_private(group):
    async def roll(dice, **options):
        result = await group.stranger.slash(group.channel, "roll", dice=dice, **options)
        return text_of(result), result.ephemeral

    assert await roll("3d1k2+4 # @here") == ("3d1k2+4 \\# @\u200bhere: \\[1, 1, (1)\\] + 4 = 6", False)
    assert await roll("1000d1", private=True) == ("1000d1: 1000", True)
    told, is_private = await roll("stealth sneak=3 perception=0 light=dim")
    assert (bool(re.search(r"The chance that .*: \d+\.\d%", told)), is_private) == (True, False)
    for mistake, why in [("2d", "2d"), ("stelth", "did you mean stealth"), ("stealth sneek=1", "sneak")]:
        told, is_private = await roll(mistake)
        assert (why in told, is_private) == (True, True)
    assert text_of(await group.stranger.user.slash("roll", dice="1d1")).endswith("= 1")


@in_discord
async def test_a_player_saves_rolls_of_their_own_which_outlast_a_restart(group):
    await group.start(ubber())
    await group.press(group.ann, "Play Ash")
    await group.say(group.ann, "rolls save", name="Big Axe", dice="2d1+3")
    assert "Not done" in await group.say(group.ann, "rolls save", name="Oops", dice="2d")
    assert "itself a roll" in await group.say(group.ann, "rolls save", name="d20", dice="1d1+19")
    await group.restart()
    assert await group.names(group.ann, "roll", "dice", "axe") == ["axe", "Big Axe"]
    rolled = text_of(await group.ann.slash(group.channel, "roll", dice="big axe"))
    assert (rolled.startswith("Big Axe (2d1+3)"), rolled.endswith("= 5")) == (True, True)
    assert "neither dice" in await group.say(group.bob, "roll", dice="big axe")
    for number in range(limits.SAVED_ROLLS - 1):
        await group.say(group.ann, "rolls save", name=f"Spell {number}", dice="1d6")
    assert "at most 25" in await group.say(group.ann, "rolls save", name="One more", dice="1d6")
    await group.say(group.ann, "rolls forget", roll="big")
    assert len((await group.say(group.ann, "rolls list")).splitlines()) == limits.SAVED_ROLLS - 1
