"""Fighters who come into a fight that is under way."""

from typing import Any

from affray import limits
from affray.encounters.encounter import regroup
from affray.encounters.reading import read_sheet
from affray.errors import BadInput, Illegal
from affray.kit import Fighter, Phase, Sheet, Side, Status
from affray.kit.forms import fold_keys
from affray.referee.choices import pick
from affray.referee.game import Game
from affray.referee.hand.editing import condition_named, edit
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
    if not read.secret:
        _bring_in(referee, [read], Side.named(side), hidden, member)
        return
    game.secret += (read,)
    if hidden:
        condition_named(referee, "hidden")
        game.arrive_hidden.append(read.name)
    referee.say_to_gm(f"{read.name} waits in secret{', and will come in hidden' * hidden}.")


@edit
def reveal(referee: Referee, who: str | None = None, hidden: bool = False) -> None:
    game = referee.game
    names = list(dict.fromkeys(sheet.name for sheet in game.secret))
    if not names:
        raise Illegal("no enemy is waiting in secret")
    name = names[0] if who is None and len(names) == 1 else pick(who or "", names, "secret enemy")
    revealed, hidden = (
        [sheet for sheet in game.secret if sheet.name == name],
        hidden or name in game.arrive_hidden,
    )
    game.secret = tuple(sheet for sheet in game.secret if sheet.name != name)
    game.arrive_hidden = [other for other in game.arrive_hidden if other != name]
    _bring_in(referee, revealed, Side.ENEMIES, hidden)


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
    return like.stated() | {"count": 1, "secret": False} | table | {"name": like.name} if like else table


def _bring_in(
    referee: Referee, sheets: list[Sheet], side: Side, hidden: bool, member: tuple[str, int] | None = None
) -> None:
    game, fight, newcomers = referee.game, referee.game.fight, []
    referee.is_seating = True
    for sheet in [each for each in sheets for _ in range(each.count)]:
        name = name_for_newcomer(sheet, fight.fighters)
        newcomers.append(
            fighter := game.ruleset.fighter(name=name, side=side, place=0, sheet=sheet, hp=sheet.hp)
        )
        if member is not None:
            game.party[name], fighter.hp = member
        regroup(fight, [*fight.fighters, fighter])
        # At the head of the order it counts as having had this round's turn.
        fight.order.insert(0, fighter)
        fight.turn += fight.phase is not Phase.BETWEEN_ROUNDS
        _hide(referee, fighter) if hidden else game.ruleset.hand.arrive(fight, fighter)
    referee.is_seating = False
    referee.notice_enemies(announce=False)
    for fighter in newcomers:
        referee.say("GM", "{fighter} joins the fight, and acts from the next round.", fighter=fighter)


def _hide(referee: Referee, fighter: Fighter) -> None:
    hiding = condition_named(referee, "hidden")
    hiding.give(referee.game.fight, fighter, hiding.details(), None)
