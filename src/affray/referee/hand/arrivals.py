"""Fighters who come into a fight that is under way."""

from typing import Any

from affray import limits
from affray.encounters.encounter import regroup, reserves_for
from affray.encounters.reading import read_sheet
from affray.errors import BadInput, Illegal
from affray.kit import Fighter, Phase, Sheet, Side, Status
from affray.kit.forms import fold_keys
from affray.referee.choices import pick
from affray.referee.game import Game
from affray.referee.hand.editing import condition_named, edit, whole_number
from affray.referee.naming import name_for_newcomer
from affray.referee.runner import Referee
from affray.spelling import fold_name


@edit
def add(
    referee: Referee,
    sheet: dict[str, Any],
    side: str = "enemies",
    hidden: bool = False,
    member: tuple[str, int] | None = None,
) -> None:
    """`member` is the key and the HP of a hero of the party."""
    game = referee.game
    table = sheet if member else like_its_kind(game, Side.named(side), sheet)
    read = read_sheet(game.ruleset, game.fight.rules, Side.named(side), table)
    if (
        len(game.fight.fighters) + sum(waiting.count for waiting in game.secret) + read.count
        > limits.FIGHTERS
    ):
        raise BadInput(f"there would be too many fighters: the limit is {limits.FIGHTERS} in a fight")
    if not read.waits_for_the_gm:
        _bring_in(referee, [read], Side.named(side), hidden, member)
        return
    game.secret += (read,)
    if hidden:
        condition_named(referee, "hidden")
        game.arrive_hidden.append(read.name)
    referee.say_to_gm(f"{read.name} waits in secret{', and will come in hidden' * hidden}.")


@edit
def reveal(referee: Referee, who: str | None = None, hidden: bool = False) -> None:
    """One that waits in secret, or that is due in a later round, comes in now."""
    _call(referee, who, None, hidden)


@edit
def schedule(referee: Referee, who: str | None, in_round: int, hidden: bool = False) -> None:
    """As `reveal`, but when that round begins."""
    _call(referee, who, whole_number(in_round, what="round"), hidden)


def _call(referee: Referee, who: str | None, in_round: int | None, hidden: bool) -> None:
    game = referee.game
    secret = list(dict.fromkeys(sheet.name for sheet in game.secret))
    names = list(dict.fromkeys([*secret, *(one.sheet.name for _, one in game.to_come())]))
    if not names:
        raise Illegal("no enemy is waiting in secret")
    name = (
        (secret or names)[0]
        if who is None and len(secret or names) == 1
        else pick(who or "", names, "secret enemy")
    )
    if name in secret:
        sheets = [_due(sheet, in_round) for sheet in game.secret if sheet.name == name]
        hidden |= name in game.arrive_hidden
        game.secret = tuple(sheet for sheet in game.secret if sheet.name != name)
        game.arrive_hidden = [other for other in game.arrive_hidden if other != name]
        _bring_in(referee, sheets, Side.ENEMIES, hidden)
        return
    fighters = _next_of_kind(game, name)
    for fighter in fighters:
        fighter.sheet = _due(fighter.sheet, in_round)
    _seat(referee, fighters, hidden)


@edit
def call_off(referee: Referee, who: str) -> None:
    """The next of that kind who are due in a round never come."""
    game = referee.game
    name = pick(who, dict.fromkeys(one.sheet.name for _, one in game.to_come()), "late arrival")
    for fighter in _next_of_kind(game, name):
        fighter.sheet = _due(fighter.sheet, None)
    referee.say_to_gm(f"{name} will not come.")


def change_sheet(game: Game, fighter: Fighter, sheet: Sheet) -> None:
    """If it now has others to summon, those that it has summoned count among them."""
    fight, old, fighter.sheet = game.fight, fighter.sheet, sheet
    if list(game.ruleset.reserves(old)) != list(game.ruleset.reserves(sheet)):
        used = tuple(reserve for reserve in fighter.reserves if not reserve.is_in_reserve)
        _enlist(game, reserves_for(game.ruleset, fight.rules, [fighter], fight.fighters))
        fighter.reserves = used + fighter.reserves[len(used) :]
    regroup(fight, fight.fighters)


@edit
def rejoin(referee: Referee, who: str, hidden: bool = False) -> None:
    """A hero who fled or was removed comes back as it left."""
    if (hero := hero_who_left(referee.game, who)) is None:
        raise Illegal(f"{who} has not left the fight")
    hero.status = Status.STANDING
    if hidden:
        _hide(referee, hero)
    referee.say("GM", "{fighter} rejoins the fight.", fighter=hero)


def heroes_who_left(game: Game) -> list[Fighter]:
    return [hero for hero in game.fight.heroes if hero.status in (Status.REMOVED, Status.FLED)]


def hero_who_left(game: Game, name: str) -> Fighter | None:
    return next((hero for hero in heroes_who_left(game) if fold_name(hero.name) == fold_name(name)), None)


def like_its_kind(game: Game, side: Side, table: dict[str, Any]) -> dict[str, Any]:
    """With the name of a kind of fighter that is already there, a sheet need give only what differs."""
    table = fold_keys(table)
    kinds = {fold_name(other.sheet.name): other.sheet for other in game.fight.fighters if other.side is side}
    like = kinds.get(fold_name(str(table.get("name"))))
    return (
        _due(like, None).stated() | {"count": 1, "secret": False} | table | {"name": like.name}
        if like
        else table
    )


def _bring_in(
    referee: Referee, sheets: list[Sheet], side: Side, hidden: bool, member: tuple[str, int] | None = None
) -> None:
    game, fight, newcomers = referee.game, referee.game.fight, []
    for sheet in [each for each in sheets for _ in range(each.count)]:
        name = name_for_newcomer(sheet, fight.fighters)
        fighter = game.ruleset.fighter(
            name=name, side=side, place=0, sheet=sheet, hp=sheet.hp, status=Status.IN_RESERVE
        )
        if member is not None:
            game.party[name], fighter.hp = member
        newcomers.append(fighter)
        _enlist(game, [fighter])
    _enlist(game, reserves_for(game.ruleset, fight.rules, newcomers, fight.fighters))
    _seat(referee, newcomers, hidden)


def _enlist(game: Game, fighters: list[Fighter]) -> None:
    fight = game.fight
    regroup(fight, [*fight.fighters, *fighters])
    # At the head of the order they count as having had this round's turn.
    fight.order[:0] = fighters
    fight.turn += len(fighters) * (fight.phase is not Phase.BETWEEN_ROUNDS)


def _seat(referee: Referee, fighters: list[Fighter], hidden: bool) -> None:
    """They are in reserve, and leave it now unless their sheets give a round."""
    game, fight = referee.game, referee.game.fight
    referee.is_seating = True
    for fighter in fighters:
        if (due := fighter.sheet.arrives_in_round) is None:
            fighter.status = Status.STANDING
        elif due <= game.round:
            raise BadInput(f"round {due} has already begun: give round {game.round + 1} or a later one")
        if hidden:
            _hide(referee, fighter)
        elif due is None:
            game.ruleset.hand.arrive(fight, fighter)
    referee.is_seating = False
    referee.notice_enemies(announce=False)
    for fighter in fighters:
        if fighter.in_fight:
            has_turn = fighter in fight.order[fight.turn :] and fight.phase is not Phase.BETWEEN_ROUNDS
            when = "" if has_turn else ", and acts from the next round"
            referee.say("GM", f"{{fighter}} joins the fight{when}.", fighter=fighter)
    for name, due in {
        one.sheet.name: one.sheet.arrives_in_round for one in fighters if one.is_in_reserve
    }.items():
        referee.say_to_gm(f"{name} will join in round {due}{', hidden' * hidden}.")


def _next_of_kind(game: Game, name: str) -> list[Fighter]:
    """Those of that name who are due soonest."""
    due = [(due, one) for due, one in game.to_come() if one.sheet.name == name]
    return [one for when, one in due if when == due[0][0]]


def _due(sheet: Sheet, in_round: int | None) -> Sheet:
    return sheet.model_copy(update={"arrives_in_round": in_round})


def _hide(referee: Referee, fighter: Fighter) -> None:
    hiding = condition_named(referee, "hidden")
    hiding.give(referee.game.fight, fighter, hiding.details(), None)
