"""/gm: starting a fight in a channel, and running it. Every answer is private."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any, Literal

from discord import Member, Thread, User

from affray.bot.records import Channel, seats_by_hero
from affray.bot.slash import Commands, Completed, group
from affray.bot.text import log_rows, mention, said
from affray.bot.visit import After, Reply, Visit
from affray.chances import percent, plus_or_minus
from affray.encounters.files import Source
from affray.engine.effort import Effort
from affray.engine.job import Job
from affray.engine.results import Odds
from affray.errors import Illegal
from affray.kit import Side
from affray.kit.levels import Level, Levels
from affray.play.commands import Auto, SetLevel, SetTactics, SitDown
from affray.play.fight import FightInPlay
from affray.play.forecast import odds_from, position_of
from affray.play.seats import GM, Seat
from affray.play.undoing import Redo, Undo
from affray.play.words import pick
from affray.referee.trial import try_out
from affray.spelling import listing

LINES_WHEN_OPENED, ENTRIES_IN_THE_LOG, OPTIONS_LISTED = 20, 10, 15
LevelName = Literal["careless", "standard", "best"]

command = Commands(
    {
        "encounter": "A saved encounter or a sample. The bot's owner can give a file's path too",
        "enemies": "How well the enemies play themselves, or me to play them yourself",
        "party": "Put the campaign's party in place of its heroes",
        "seed": "The same seed gives the same dice",
        "fight": "One of the campaign's fights",
        "sides": "Who plays itself from now on",
        "level": "How well",
        "hero": "A hero in this fight",
        "player": "Left out, the hero has no player",
        "user": "They will see every secret of the campaign",
    },
    group("gm", "Run a fight. Only the GM can, and only the GM sees the answers."),
    for_the_gm=True,
)


def _encounters(visit: Visit) -> dict[str, Source]:
    """The saved ones are last, and take the place of samples of the same name."""
    encounters = visit.play.campaign.encounters
    return {source.title: source for source in reversed([*encounters.saved(), *encounters.samples()])}


def _fights(visit: Visit) -> list[str]:
    return [
        str(one) for one in sorted(visit.play.fights, key=lambda one: (bool(one.outcome), -one.latest_entry))
    ]


@command
def start(
    visit: Visit,
    encounter: Annotated[str, Completed(lambda visit: reversed(_encounters(visit)), for_the_gm=True)],
    enemies: Literal["careless", "standard", "best", "me"] = "standard",
    party: bool = False,
    seed: int | None = None,
) -> After:
    """Start an encounter or an adventure in this channel or thread."""
    _require_room(visit)
    known = _encounters(visit)
    may_be_a_file = visit.user == visit.bot.gms.owner and encounter not in known
    where = encounter if may_be_a_file else known[pick(encounter, known, "encounter")]

    def begin(visit: Visit) -> Reply:
        _require_room(visit)
        usual = visit.records.usual_players(visit.server)
        fight = visit.play.start(where, seed, party=party, present=list(map(Seat, usual)))
        fight.do(GM, SetLevel(Side.ENEMIES, None if enemies == "me" else Level.named(enemies)))
        return _bring_here(visit, fight, usual)

    return After(partial(try_out, visit.play.campaign.load(where, party, to_start=True)), begin)


@command
def next_(visit: Visit) -> Reply:
    """After a victory in an adventure, take any rest that is due and start its next fight."""
    _require_room(visit)
    won, players = visit.fight, visit.records.usual_players(visit.server)
    players |= visit.channel.players if visit.channel else {}
    return _bring_here(visit, visit.play.go_on(won, present=list(map(Seat, players))), players)


@command
def open_(visit: Visit, fight: Annotated[str, Completed(_fights, for_the_gm=True)]) -> Reply:
    """Go on here with a fight that was begun elsewhere."""
    _require_room(visit)
    opened = visit.play.fight({str(one): one.id for one in visit.play.fights}.get(fight, fight))
    return _bring_here(visit, opened, visit.records.usual_players(visit.server), LINES_WHEN_OPENED)


@command
def close(visit: Visit) -> Reply:
    """Take the fight out of this channel. It stays in the campaign."""
    name = visit.fight.name
    _close(visit, visit.place)
    return Reply(said(f"{name} is no longer played here. To go on with it: /gm open"))


def _require_room(visit: Visit) -> None:
    allowed, is_thread = visit.interaction.app_permissions, isinstance(visit.interaction.channel, Thread)
    if not (
        allowed.view_channel and (allowed.send_messages_in_threads if is_thread else allowed.send_messages)
    ):
        raise Illegal("the bot needs to be allowed to view this channel and to send messages in it")
    for fight in visit.play.fights:
        if visit.channel and fight.id == visit.channel.fight and not fight.outcome:
            raise Illegal(f"{fight.name} is still being played here: /hand end it, or /gm close it")


def _close(visit: Visit, place: int) -> None:
    with visit.records.changing(place) as channel:
        if any(fight.id == channel.fight for fight in visit.play.fights):
            channel.collect(visit.play.fight(channel.fight))
        channel.fight = channel.done_at = None


def _bring_here(visit: Visit, fight: FightInPlay, players: dict[str, int], last: int | None = None) -> Reply:
    for place, elsewhere in visit.records.channels().items():
        if elsewhere.fight == fight.id:
            players = players | elsewhere.players
            _close(visit, place)
    seats = [seat for seat in seats_by_hero(fight).values() if seat in players]
    channel = Channel(fight.id, visit.user, {seat: players[seat] for seat in seats})
    if visit.channel:
        _close(visit, visit.place)
        before = visit.records.channels()[visit.place]
        channel.outbox, channel.to_delete, channel.status = before.outbox, before.to_delete, before.status
    for seat in seats:
        if SitDown().is_due(fight, seat):
            fight.do(seat, SitDown())
    channel.collect(fight, last)
    visit.records.keep(visit.place, channel)
    return Reply(said(f"Fight {fight.id}, {fight.name}, is played here. For your own view of it: /gm view"))


@command
def view(visit: Visit) -> Reply:
    """Show the fight as the GM sees it, with controls for whoever is up."""
    return visit.gms_view()


@command
def log(visit: Visit) -> Reply:
    """Show the last few steps, with all that the players were not told."""
    return Reply(log_rows(visit.fight.view(GM, ENTRIES_IN_THE_LOG).view.log))


@command
def odds(visit: Visit) -> Reply:
    """Work out the odds from where the fight stands, and after each action."""
    fight = visit.fight
    levels = Levels(fight.level_of(Side.HEROES), fight.level_of(Side.ENEMIES))
    visit.bot.answer_later(visit.interaction, odds_in_words, position_of(fight), levels)
    return Reply(["Working out the odds…"])


def odds_in_words(job: Job, position: Any, levels: Levels) -> Iterator[str]:
    """A task for the worker."""

    def chance(odds: Odds, outcome: str) -> str:
        return percent(odds.outcomes[outcome]) + f" {plus_or_minus(odds.margin)}" * bool(odds.margin)

    found = odds_from(position, Effort(is_brief=True), 1, job, levels)
    whole, actor = found.odds, found.actor
    outcomes = ", ".join(f"{name} {chance(whole, name)}" for name, share in whole.outcomes.items() if share)
    rows = [
        f"{f'From {whole.fights:,} simulated fights' if whole.fights else 'Exactly'}: {outcomes}.",
        f"Tactics: {listing((f'{side} {level}' for side, level in whole.levels.items()), 'and')}.",
        *[f"Left out, as secret: {listing(whole.left_out, 'and')}."] * bool(whole.left_out),
    ]
    if actor:
        ranked = sorted(
            found.by_option.items(), key=lambda one: one[1].outcomes["victory"], reverse=actor.is_hero
        )
        rows.append(f"The chance of victory, if {actor.name} chooses:")
        rows += [f"· {option}: {chance(odds, 'victory')}" for option, odds in ranked[:OPTIONS_LISTED]]
        rows += [f"…and {len(ranked) - OPTIONS_LISTED} more."] * (len(ranked) > OPTIONS_LISTED)
    yield "\n".join(rows)


@command
def undo(visit: Visit) -> Reply:
    """Take back the last action or edit, with all that came of it."""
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
def seat(
    visit: Visit,
    hero: Annotated[str, Completed(lambda visit: visit.heroes, for_the_gm=True)],
    player: Member | None = None,
) -> Reply:
    """Give a hero to a player, or take it from its player."""
    visit.give_seat(pick(hero, visit.heroes, "hero"), player.id if player else None)
    return Reply()


@command
def appoint(visit: Visit, user: User) -> Reply:
    """For the bot's owner: make someone a GM."""
    return _name_gms(visit, visit.bot.gms.named | {user.id})


@command
def dismiss(visit: Visit, user: User) -> Reply:
    """For the bot's owner: make someone a GM no longer."""
    reply = _name_gms(visit, visit.bot.gms.named - {user.id})
    for place in visit.records.channels():
        with visit.records.changing(place) as channel:
            channel.gm = visit.user if channel.gm == user.id else channel.gm
    return reply


def _name_gms(visit: Visit, users: set[int]) -> Reply:
    gms = visit.bot.gms
    if visit.user != gms.owner:
        raise Illegal("only the bot's owner can do that")
    gms.name(users - {gms.owner})
    return Reply([f"The GMs: {listing(map(mention, [gms.owner, *sorted(gms.named)]), 'and')}."])
