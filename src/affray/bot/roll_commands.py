"""/roll, outside any fight, and /rolls, for those that a player has saved."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

from discord import Interaction, app_commands

from affray import limits
from affray.bot.slash import SECONDS_TO_ANSWER, Commands, Completed, group
from affray.bot.text import clipped, messages, said
from affray.bot.visit import Reply, Visit
from affray.chances import percent
from affray.dice.notation import parse
from affray.dice.stream import fresh_seed, seeded
from affray.dice.throw import Throw
from affray.encounters.forms import read_form
from affray.encounters.settings import read_settings
from affray.engine.lone import roll_lone_test
from affray.errors import BadInput, Illegal, mistakes_in
from affray.play.rolls import is_not_dice, lone_test_named
from affray.play.words import pick, split_words
from affray.plugins.catalogue import lone_tests
from affray.spelling import fold_name, quoted

if TYPE_CHECKING:
    from affray.bot.client import Bot

LONGEST_WORKING = 600
DICE = "Dice such as 2d6+1 or 1d20+5 adv, or a ruleset's test with its keys"

command = Commands({"name": "What you call it", "dice": DICE}, group("rolls", "Your saved rolls"))


def _saved(visit: Visit) -> dict[str, str]:
    return visit.records.rolls(visit.user)


def _is_in_the_group(visit: Visit) -> bool:
    """Anyone at all can roll dice, but only these use or add to the campaign."""
    players = [user for channel in visit.records.channels().values() for user in channel.players.values()]
    return visit.is_gm or visit.user in [*players, *visit.records.usual_players(visit.server).values()]


async def _rolled(interaction: Interaction["Bot"], typed: str) -> str:
    bot = interaction.client
    saved = await bot.read(lambda: _saved(Visit(interaction)))
    name = next((name for name in saved if fold_name(name) == fold_name(typed)), None)
    words = saved[name] if name else typed
    return await _roll(interaction, words, f"{name} ({words})" if name else words)


async def _roll(interaction: Interaction["Bot"], words: str, title: str) -> str:
    first, _, keys = words.strip().partition(" ")
    stream, title = seeded(fresh_seed()), clipped(title, 200)
    if not is_not_dice(first):
        throw = await asyncio.to_thread(lambda: Throw(parse(words)).finish(stream))
        return f"{title}: {throw if len(str(throw)) <= LONGEST_WORKING else throw.total}"
    ruleset, test = lone_test_named(first)

    def house_rules() -> dict[str, object]:
        visit = Visit(interaction)
        return visit.play.campaign.party.house_rules(ruleset) if _is_in_the_group(visit) else {}

    given, rules = read_settings(split_words(keys)), await interaction.client.read(house_rules)
    with mistakes_in(first):
        result = await asyncio.to_thread(roll_lone_test, ruleset, test, given, rules, stream)
    chance = f"The chance that {test.success}: {percent(result.chance)}."
    return "\n".join([f"{title}:", *(line.text for line in result.lines), chance])


def _rolls_and_tests(visit: Visit) -> Iterable[str]:
    return [*_saved(visit), *lone_tests()]


@app_commands.command(description="Roll dice, a ruleset's test, or a roll that you have saved.")
@app_commands.describe(dice=f"{DICE}, or a saved roll", private="Only you see it")
async def roll(
    interaction: Interaction["Bot"],
    dice: Annotated[str, Completed(_rolls_and_tests, keeps_typed=True)],
    private: bool = False,
) -> None:
    """Discord must be told whether an answer is private before the answer, and a mistake should be."""
    rolling = asyncio.create_task(_rolled(interaction, dice))
    await asyncio.wait([rolling], timeout=SECONDS_TO_ANSWER)
    is_mistake = rolling.done() and rolling.exception() is not None
    await interaction.response.defer(ephemeral=private or is_mistake, thinking=True)
    try:
        rows = said(await rolling)
    except Exception as error:
        rows = interaction.client.explain(error, to_the_gm=False)
    for text in messages(rows):
        await interaction.followup.send(text, ephemeral=private or is_mistake)


@command
def save(visit: Visit, name: str, dice: str) -> Reply:
    """Save a roll under a name, for /roll."""
    if not _is_in_the_group(visit):
        raise Illegal("only the GM and those who play a hero can save rolls")
    name = " ".join(name.split())
    saved = {other: words for other, words in _saved(visit).items() if fold_name(other) != fold_name(name)}
    if not 0 < len(name) <= limits.NAME_LENGTH:
        raise BadInput(f"a name has from 1 to {limits.NAME_LENGTH} characters")
    if len(saved) >= limits.SAVED_ROLLS:
        raise BadInput(f"you can save at most {limits.SAVED_ROLLS} rolls: forget one first")
    if _is_a_roll(name):
        raise BadInput(f"{quoted(name)} is itself a roll: choose another name")
    _check(dice)
    visit.records.keep_rolls(visit.user, saved | {name: dice})
    return Reply(said(f"Saved. To roll it: /roll {name}"))


def _check(words: str) -> None:
    first, _, keys = words.strip().partition(" ")
    if not is_not_dice(first):
        parse(words)
        return
    test = lone_test_named(first)[1]
    with mistakes_in(first):
        read_form(test.form, read_settings(split_words(keys)))


def _is_a_roll(words: str) -> bool:
    with suppress(BadInput):
        _check(words)
        return True
    return False


@command
def forget(visit: Visit, name: Annotated[str, Completed(_saved)]) -> Reply:
    """Forget a roll that you have saved."""
    saved = _saved(visit)
    del saved[name := pick(name, saved, "saved roll")]
    visit.records.keep_rolls(visit.user, saved)
    return Reply(said(f"{name} is forgotten."))


@command
def list_(visit: Visit) -> Reply:
    """List the rolls that you have saved."""
    rows = (f"{name}: {clipped(words, 200)}" for name, words in _saved(visit).items())
    return Reply(said("\n".join(rows) or "You have saved no rolls. To save one: /rolls save"))
