"""/gm: starting a fight in a channel, and running it. Every answer is private."""

import asyncio
from collections.abc import Iterator
from typing import Literal

from discord import Member, Thread, User

from affray.bot.presses import gms_view
from affray.bot.slash import Commands, Option
from affray.bot.text import log_rows, mention, said
from affray.bot.visit import Reply, Visit
from affray.campaign.positions import Position
from affray.chances import percent, plus_or_minus
from affray.engine.effort import Effort
from affray.engine.job import Job
from affray.engine.results import Odds
from affray.errors import Illegal
from affray.kit import Side
from affray.kit.levels import Level, Levels
from affray.play.commands import Auto, SetLevel, SetTactics
from affray.play.fight import FightInPlay
from affray.play.forecast import odds_from, position_of
from affray.play.seats import GM, Seat
from affray.play.starting import ready_to_start
from affray.play.undoing import Redo, Undo
from affray.play.words import pick
from affray.spelling import listing

STEPS_SHOWN, OPTIONS_LISTED = 10, 15
LevelName = Literal["careless", "standard", "best"]


def _encounters(visit: Visit) -> list[str]:
    return [source.title for source in [*visit.play.campaign.encounters.saved(), *visit.bot.samples]]


def _fights(visit: Visit) -> dict[str, int]:
    latest_first = sorted(visit.play.fights, key=lambda one: (bool(one.outcome), -one.latest_entry))
    return {str(one): one.id for one in latest_first}


command = Commands(
    "gm",
    "Run a fight. Only the GM can, and only the GM sees the answers.",
    for_the_gm=True,
    encounter=Option(
        "A saved encounter or a sample. The bot's owner can give a file's path too", _encounters
    ),
    enemies=Option("How well the enemies play themselves, or me to play them yourself"),
    party=Option("Put the campaign's party in place of its heroes"),
    seed=Option("The same seed gives the same dice"),
    fight=Option("One of the campaign's fights", _fights),
    sides=Option("Who plays itself from now on"),
    level=Option("How well"),
    hero=Option("A hero in this fight", lambda visit: visit.player.heroes),
    player=Option("Left out, the hero has no player"),
    user=Option("A GM sees every secret of the campaign"),
)


@command
async def start(
    visit: Visit,
    encounter: str,
    enemies: Literal["careless", "standard", "best", "me"] = "standard",
    party: bool = False,
    seed: int | None = None,
) -> Reply:
    """Start an encounter or an adventure in this channel or thread."""
    is_owner = visit.user == visit.bot.gms.owner
    source = await visit.bot.access.apart(lambda own: ready_to_start(own, encounter, party, is_owner))

    def begin() -> Reply:
        _require_room(visit)
        usual = visit.records.usual_players(visit.server)
        fight = visit.play.start(source, seed, party=party, present=list(map(Seat, usual)))
        fight.do(GM, SetLevel(Side.ENEMIES, None if enemies == "me" else Level.named(enemies)))
        return _bring_here(visit, fight, usual)

    return await visit.bot.change(begin, visit.place)


@command
def next_(visit: Visit) -> Reply:
    """After a victory in an adventure, take any rest that is due and start its next fight."""
    players = visit.records.usual_players(visit.server) | visit.channel.players
    return _bring_here(visit, visit.play.go_on(visit.fight, present=list(map(Seat, players))), players)


@command
def open_(visit: Visit, fight: str) -> Reply:
    """Go on here with a fight that was begun elsewhere."""
    opened = visit.play.fight(_fights(visit).get(fight, fight))
    if opened.id == visit.channel.fight:
        raise Illegal(f"{opened.name} is played here already")
    _require_room(visit)
    return _bring_here(visit, opened, visit.records.usual_players(visit.server), STEPS_SHOWN)


@command
def close(visit: Visit) -> Reply:
    """Take the fight out of this channel. It stays in the campaign."""
    name = visit.fight.name
    visit.records.close(visit.place)
    return Reply(said(f"{name} stays in the campaign. To go on with it: /gm open"))


def _require_room(visit: Visit) -> None:
    allowed, is_thread = visit.interaction.app_permissions, isinstance(visit.interaction.channel, Thread)
    may_send = allowed.send_messages_in_threads if is_thread else allowed.send_messages
    if not (allowed.view_channel and may_send):
        raise Illegal("the bot needs to be allowed to view this channel and to send messages in it")
    if (fight := visit.records.fight_in(visit.place)) and fight.awaited:
        raise Illegal(f"{fight.name} is still being played here: use another channel, /hand end or /gm close")


def _bring_here(visit: Visit, fight: FightInPlay, players: dict[str, int], last: int | None = None) -> Reply:
    visit.records.open(visit.place, fight, visit.user, players).collect(fight, last)
    return Reply(said(f"Fight {fight.id}, {fight.name}, is played here. For your own view of it: /gm view"))


@command
def view(visit: Visit) -> Reply:
    """Show the fight as the GM sees it, with controls for whoever is up."""
    return gms_view(visit)


@command
def log(visit: Visit) -> Reply:
    """Show the last few steps, with all that the players were not told."""
    return Reply(log_rows(visit.fight.view(GM, STEPS_SHOWN).view.log))


@command
async def odds(visit: Visit) -> Reply:
    """Work out the odds from where the fight stands, and after each action."""
    question = await visit.bot.read(lambda: (position_of(visit.fight), visit.fight.levels_in_odds()))
    words: asyncio.Future[str] = asyncio.Future()
    visit.bot.worker.ask(("odds", visit.interaction.id), words.set_result, odds_in_words, *question)
    return Reply(said(await words))


def odds_in_words(job: Job, position: Position, levels: Levels) -> Iterator[str]:
    """A task for the worker."""

    def chance(odds: Odds, outcome: str) -> str:
        return percent(odds.outcomes[outcome]) + f" {plus_or_minus(odds.margin)}" * bool(odds.margin)

    whole, actor, by_option = odds_from(position, Effort(is_brief=True), 1, job, levels)
    outcomes = ", ".join(f"{name} {chance(whole, name)}" for name, share in whole.outcomes.items() if share)
    rows = [
        f"{f'From {whole.fights:,} simulated fights' if whole.fights else 'Exactly'}: {outcomes}.",
        f"Tactics: {listing((f'{side} {level}' for side, level in whole.levels.items()), 'and')}.",
        *[f"Left out, as secret: {listing(whole.left_out, 'and')}."] * bool(whole.left_out),
    ]
    if actor:
        ranked = sorted(by_option.items(), key=lambda one: one[1].outcomes["victory"], reverse=actor.is_hero)
        rows.append(f"The chance of victory, if {actor.name} chooses:")
        rows += [f"· {option}: {chance(odds, 'victory')}" for option, odds in ranked[:OPTIONS_LISTED]]
        rows += [f"…and {len(ranked) - OPTIONS_LISTED} more."] * (len(ranked) > OPTIONS_LISTED)
    yield "\n".join(rows)


@command
def undo(visit: Visit) -> Reply:
    """Take back the last action, edit or /gm next, with all that came of it."""
    if visit.fight.can_go_back:
        return _bring_here(visit, visit.play.go_back(visit.fight), visit.channel.players, last=0)
    return visit.do(GM, Undo())


@command
def redo(visit: Visit) -> Reply:
    """Put back what was last undone, with the same dice."""
    return visit.do(GM, Redo())


@command
def auto(visit: Visit) -> Reply:
    """Leave this turn to standard tactics."""
    return visit.do(GM, Auto())


@command
def tactics(
    visit: Visit, sides: Literal["enemies", "heroes", "both", "none"], level: LevelName = "standard"
) -> Reply:
    """Say which sides play themselves, and how well."""
    return visit.do(GM, SetTactics(sides, Level.named(level)))


@command
def seat(visit: Visit, hero: str, player: Member | None = None) -> Reply:
    """Give a hero to a player, or take it from its player."""
    visit.give_seat(pick(hero, visit.player.heroes, "hero"), player.id if player else None)
    return Reply()


@command
async def appoint(visit: Visit, user: User) -> Reply:
    """For the bot's owner: make someone a GM."""
    return await _name_gm(visit, user, is_gm=True)


@command
async def dismiss(visit: Visit, user: User) -> Reply:
    """For the bot's owner: make someone a GM no longer."""
    return await _name_gm(visit, user, is_gm=False)


async def _name_gm(visit: Visit, user: User, is_gm: bool) -> Reply:
    gms = visit.bot.gms
    if visit.user != gms.owner:
        raise Illegal("only the bot's owner can do that")
    await gms.name(user.id, is_gm)
    for poster in visit.bot.posters.values():
        poster.check_status()  # which may be calling on the wrong GM
    return Reply([f"The GMs: {listing(map(mention, dict.fromkeys([gms.owner, *gms.named])), 'and')}."])
