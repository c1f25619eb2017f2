"""/roll, outside any fight, and /rolls, for those that a player has saved."""

import asyncio
from typing import TYPE_CHECKING

from discord import Interaction, app_commands

from affray.bot.slash import SECONDS_TO_ANSWER, Commands, Option, completing
from affray.bot.text import clipped, said
from affray.bot.visit import Reply, Visit, explained
from affray.errors import Illegal
from affray.play.free_rolls import FreeRoll, is_dice
from affray.plugins.catalogue import lone_tests

if TYPE_CHECKING:
    from affray.bot.client import Bot

DICE = "Dice such as 2d6+1 or 1d20+5 adv, or a ruleset's test with its keys"


def _saved(visit: Visit) -> dict[str, str]:
    return visit.records.rolls(visit.user).by_name


def _is_in_the_group(visit: Visit) -> bool:
    """Anyone at all can roll dice, but only these use or add to the campaign."""
    players = [user for channel in visit.records.channels.values() for user in channel.players.values()]
    return visit.is_gm or visit.user in [*players, *visit.records.usual_players(visit.server).values()]


async def _rolled(visit: Visit, typed: str) -> Reply:
    def read() -> tuple[FreeRoll, str, dict[str, object]]:
        name = visit.records.rolls(visit.user).spelled(typed)
        free = FreeRoll(words := _saved(visit)[name] if name else typed)
        party = visit.play.campaign.party
        house_rules = party.house_rules(free.ruleset) if free.ruleset and _is_in_the_group(visit) else {}
        return free, f"{name} ({words})" if name else words, house_rules

    # Plain dice are no saved roll's name, and need not wait for a campaign that is in use.
    free, title, house_rules = (FreeRoll(typed), typed, {}) if is_dice(typed) else await visit.bot.read(read)
    return Reply(said(await asyncio.to_thread(free.rolled, clipped(title, 200), house_rules)))


@app_commands.command(description="Roll dice, a ruleset's test, or a roll that you have saved.")
@app_commands.describe(dice=f"{DICE}, or a saved roll", private="Only you see it")
@app_commands.autocomplete(dice=completing(lambda visit: [*_saved(visit), *lone_tests()], keeps_typed=True))
async def roll(interaction: Interaction["Bot"], dice: str, private: bool = False) -> None:
    """Discord must be told whether an answer is private before the answer, and a mistake should be."""
    rolling = asyncio.create_task(_rolled(visit := Visit(interaction), dice))
    await asyncio.wait([rolling], timeout=SECONDS_TO_ANSWER)
    private |= rolling.done() and rolling.exception() is not None
    await interaction.response.defer(ephemeral=private, thinking=True)
    try:
        reply = await rolling
    except Exception as error:
        reply = explained(error, to_the_gm=False)
    await visit.send(reply, in_place=True, is_private=private)


command = Commands(
    "rolls",
    "Your saved rolls",
    name=Option("What you call it"),
    dice=Option(DICE),
    roll=Option("One of yours", _saved),
)


@command
def save(visit: Visit, name: str, dice: str) -> Reply:
    """Save a roll under a name, for /roll."""
    if not _is_in_the_group(visit):
        raise Illegal("only the GM and those who play a hero can save rolls")
    return Reply(said(f"Saved. To roll it: /roll {visit.records.rolls(visit.user).save(name, dice)}"))


@command
def forget(visit: Visit, roll: str) -> Reply:
    """Forget a roll that you have saved."""
    return Reply(said(f"{visit.records.rolls(visit.user).forget(roll)} is forgotten."))


@command
def list_(visit: Visit) -> Reply:
    """List the rolls that you have saved."""
    rows = (f"{name}: {clipped(words, 200)}" for name, words in _saved(visit).items())
    return Reply(said("\n".join(rows) or "You have saved no rolls. To save one: /rolls save"))
