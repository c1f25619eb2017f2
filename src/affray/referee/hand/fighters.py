"""Edits to a fighter's health, sheet and conditions."""

from collections.abc import Callable
from typing import Any

from affray.dice.notation import IN_A_FIGHT, parse
from affray.encounters.forms import read_form
from affray.encounters.reading import read_sheet
from affray.errors import BadInput, Illegal
from affray.kit import Fighter, Status
from affray.kit.forms import fold_keys
from affray.referee.game import Game
from affray.referee.hand.arrivals import change_sheet
from affray.referee.hand.editing import anyone, condition_named, edit, in_the_fight, whole_number
from affray.referee.naming import of_kind
from affray.referee.runner import Referee
from affray.referee.view import wounds_of
from affray.spelling import fold_key, fold_name, names_meant

NOT_STATS = ("name", "count", "secret", "arrives_in_round")


@edit
def damage(referee: Referee, who: str | list[str], amount: int | str) -> None:
    fighters = _several(referee, who, in_the_fight)
    amount = _rolled_amount(referee, amount, "damage", fighters)
    for fighter in fighters:
        if fighter.in_fight:  # one's fall may have taken another with it
            referee.say("GM", "The GM hurts {fighter}.", fighter=fighter)
            referee.game.ruleset.hand.hurt(referee.game.fight, fighter, amount)


@edit
def heal(referee: Referee, who: str | list[str], amount: int | str) -> None:
    fighters = _several(referee, who, anyone)
    amount = _rolled_amount(referee, amount, "healing", fighters)
    for fighter in fighters:
        before, fighter.hp = fighter.hp, min(fighter.sheet.hp, fighter.hp + amount)
        wounds = wounds_of(referee.game.ruleset, fighter)
        health = f"now {wounds}" if wounds else f"{before} → {fighter.hp} HP"
        referee.say("GM", "The GM heals {fighter}[, {health}].", fighter=fighter, health=health)
        _revive(referee, fighter)


@edit
def set_stats(referee: Referee, who: str, stats: dict[str, Any]) -> None:
    """`hp` and the ruleset's meters mean what is left of them; `max_hp` and the like, the sheet's figure.

    None puts a key back to its default.
    """
    fight, hand, fighter = referee.game.fight, referee.game.ruleset.hand, anyone(referee, who)
    stats, gauges = fold_keys(stats), ["hp", *hand.set_meter]
    if not stats or set(stats) & set(NOT_STATS):
        raise BadInput(f"give a stat and its value, such as hp=10; {', '.join(NOT_STATS)} cannot be changed")
    changes = ", ".join(
        f"{key.replace('_', ' ')} = {'the usual' if value is None else value}" for key, value in stats.items()
    )
    left = {key: whole_number(stats.pop(key), least=0) for key in gauges if key in stats}
    written = fighter.sheet.stated() | {key.removeprefix("max_"): value for key, value in stats.items()}
    written = {key: value for key, value in written.items() if value is not None}
    sheet = read_sheet(fight.ruleset, fight.rules, fighter.side, written)
    for key, value in left.items():
        if key not in hand.shields and value > (most := getattr(sheet, key)):
            raise BadInput(
                f"{key} is what {fighter.name} has left, from 0 to {most}: for the most, set max_{key}"
            )
    referee.say("GM", "[The GM changes {fighter}: {changes}.]", fighter=fighter, changes=changes)
    if fighter.hp:
        fighter.hp = max(1, fighter.hp + sheet.hp - fighter.sheet.hp)  # its wounds stay as they were
    change_sheet(referee.game, fighter, sheet)
    for key, value in left.items():
        if key != "hp":
            hand.set_meter[key](fight, fighter, value)
        elif value or not fighter.in_fight:
            fighter.hp = value
        else:
            for shield in hand.shields:
                hand.set_meter[shield](fight, fighter, 0)
            hand.hurt(fight, fighter, fighter.hp)
    hand.refit(fight, fighter)
    if left and all(left.values()):
        _revive(referee, fighter)


@edit
def give(
    referee: Referee, who: str, what: str, by: str | None = None, details: dict[str, Any] | None = None
) -> None:
    fighter, condition = in_the_fight(referee, who), condition_named(referee, what)
    if condition.needs_source != (by is not None):
        raise BadInput(f"{what} comes from {'a fighter: say which, with by' if by is None else 'nobody'}")
    source = None if by is None else in_the_fight(referee, by)
    if source is fighter:
        raise Illegal(f"{what} must come from someone other than {fighter.name}")
    given = read_form(condition.details, details or {}, what)
    referee.say("GM", "The GM gives {fighter}: {what}.", fighter=fighter, what=fold_key(what))
    condition.give(referee.game.fight, fighter, given, source)


@edit
def cure(referee: Referee, who: str, what: str) -> None:
    fighter, condition = anyone(referee, who), condition_named(referee, what)
    if not condition.has(fighter):
        raise Illegal(f"{fighter.name} does not have {fold_key(what)}")
    referee.say("GM", "The GM clears {fighter} of: {what}.", fighter=fighter, what=fold_key(what))
    condition.cure(referee.game.fight, fighter)


@edit
def remove(referee: Referee, who: str) -> None:
    fight, fighter = referee.game.fight, in_the_fight(referee, who)
    referee.say("GM", "{fighter} leaves the fight.", fighter=fighter)
    fight.ruleset.hand.leave(fight, fighter)
    fight.take_out(fighter, Status.REMOVED)


def fighters_meant(game: Game, word: str) -> list[Fighter]:
    """Those still in the fight of a side, of a kind such as Rat or Rats, or of `all`. Else none."""
    fighters, folded = (
        [one for one in game.fight.fighters if one.status not in (Status.REMOVED, Status.IN_RESERVE)],
        fold_name(word),
    )
    if folded in (fold_name(fighter.name) for fighter in fighters):
        return []
    side = [fighter for fighter in fighters if folded in (fighter.side.key, "all")]
    group = side or of_kind(word, fighters) or of_kind(folded.removesuffix("s"), fighters)
    return [fighter for fighter in group if fighter.in_fight]


def _several(referee: Referee, who: str | list[str], one: Callable[[Referee, str], Fighter]) -> list[Fighter]:
    if not who:
        raise BadInput("name a fighter, or heroes, enemies or all")
    words = [who] if isinstance(who, str) else _whole_names(referee.game, who)
    groups = (fighters_meant(referee.game, word) or [one(referee, word)] for word in words)
    return list(dict.fromkeys(fighter for group in groups for fighter in group))


def _whole_names(game: Game, words: list[str]) -> list[str]:
    """`Rat`, `1` is Rat 1 without its quotes, and not every rat."""
    names, joined = {fold_name(fighter.name) for fighter in game.fight.fighters}, words[:1]
    for word in words[1:]:
        longer = f"{joined[-1]} {word}"
        is_its_number = word.isdecimal() and word not in names
        if is_its_number or (fold_name(joined[-1]) not in names and names_meant(longer, names)):
            joined[-1] = longer
        else:
            joined.append(word)
    return joined


def _rolled_amount(referee: Referee, amount: int | str, why: str, fighters: list[Fighter]) -> int:
    """Dice are rolled once, for all."""
    if not isinstance(amount, str):
        return whole_number(amount)
    expression = parse(amount, IN_A_FIGHT)
    if not expression.pools:
        return whole_number(expression.bonus)
    referee.announce(why, None, None)
    total, is_secret = max(0, referee.throw(expression).total), all(map(referee.game.is_unseen, fighters))
    told = "The GM rolls {amount} for {why}: {dice}, making {total}."
    referee.say("GM", told, is_secret, amount=expression, why=why, total=total)
    return total


def _revive(referee: Referee, fighter: Fighter) -> None:
    if fighter.status is Status.DEFEATED and fighter.hp:
        fighter.status = Status.STANDING
        referee.game.ruleset.hand.revive(referee.game.fight, fighter)
        referee.say("GM", "{fighter} is back in the fight.", fighter=fighter)
