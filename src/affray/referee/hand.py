"""The GM's hand: commands that change a fight outside its rules."""

import re
import unicodedata
from collections.abc import Callable
from functools import wraps
from typing import Any

from affray import limits
from affray.encounters.encounter import regroup
from affray.encounters.reading import read_form, read_sheet
from affray.errors import BadInput, Illegal
from affray.kit import Condition, Fighter, Outcome, Phase, Sheet, Side, Status, look_up
from affray.kit.forms import fold_keys
from affray.kit.turns import end_turn, pass_turn_to
from affray.referee.choices import find_fighter, pick
from affray.referee.runner import Referee
from affray.referee.steps import Command, acting, command
from affray.spelling import fold_key, fold_name, quoted

NOT_STATS = ("name", "count", "secret")


def edit(change: Callable[..., None]) -> Callable[..., Command]:
    """A command after which the turn may have to pass, or a fight that was won go on."""

    @wraps(change)
    def change_and_settle(referee: Referee, **details: Any) -> None:
        change(referee, **details)
        fight = referee.game.fight
        if fight.outcome is Outcome.VICTORY and any(enemy.in_fight for enemy in fight.enemies):
            fight.outcome = None if any(hero.in_fight for hero in fight.heroes) else Outcome.DEFEAT
        if fight.phase is Phase.BETWEEN_TURNS:
            pass_turn_to(fight, fight.turn)
        elif (actor := referee.game.actor) and not (
            actor.in_fight and fight.ruleset.hand.keeps_turn(fight, actor)
        ):
            end_turn(fight, actor)

    return command(change_and_settle)


@edit
def damage(referee: Referee, who: str, amount: int) -> None:
    fighter = _in_the_fight(referee, who)
    referee.say("GM", "The GM hurts {fighter}.", fighter=fighter)
    referee.game.ruleset.hand.hurt(referee.game.fight, fighter, _amount(amount))


@edit
def heal(referee: Referee, who: str, amount: int) -> None:
    fighter = _anyone(referee, who)
    before, fighter.hp = fighter.hp, min(fighter.sheet.hp, fighter.hp + _amount(amount))
    referee.say("GM", "The GM heals {fighter}[, {before} → {fighter.hp} HP].", fighter=fighter, before=before)
    _revive(referee, fighter)


@edit
def set_stats(referee: Referee, who: str, stats: dict[str, Any]) -> None:
    """`hp` and the ruleset's meters mean what is left of them; `max_hp` and the like, the sheet's figure."""
    fight, hand, fighter = referee.game.fight, referee.game.ruleset.hand, _anyone(referee, who)
    stats, gauges = fold_keys(stats), ["hp", *hand.set_meter]
    if not stats or set(stats) & set(NOT_STATS):
        raise BadInput(f"give a stat and its value, such as hp=10; {', '.join(NOT_STATS)} cannot be changed")
    changes = ", ".join(f"{key.replace('_', ' ')} = {value}" for key, value in stats.items())
    left = {key: _amount(stats.pop(key), least=0) for key in gauges if key in stats}
    written = fighter.sheet.stated() | {key.removeprefix("max_"): value for key, value in stats.items()}
    sheet = read_sheet(fight.ruleset, fight.rules, fighter.side, written)
    if raised := {key: value for key, value in left.items() if value > getattr(sheet, key)}:
        sheet = read_sheet(fight.ruleset, fight.rules, fighter.side, written | raised)
    referee.say("GM", "[The GM changes {fighter}: {changes}.]", fighter=fighter, changes=changes)
    if fighter.hp:
        fighter.hp = max(1, fighter.hp + sheet.hp - fighter.sheet.hp)  # its wounds stay as they were
    fighter.sheet = sheet
    regroup(fight, fight.fighters)
    for key, value in left.items():
        if key != "hp":
            hand.set_meter[key](fight, fighter, value)
        elif value or not fighter.in_fight:
            fighter.hp = value
        else:
            hand.hurt(fight, fighter, fighter.hp)
    hand.refit(fight, fighter)
    if left and all(left.values()):
        _revive(referee, fighter)


@edit
def give(
    referee: Referee, who: str, what: str, by: str | None = None, details: dict[str, Any] | None = None
) -> None:
    fighter, condition = _in_the_fight(referee, who), _condition(referee, what)
    if condition.needs_source != (by is not None):
        raise BadInput(f"{what} comes from {'a fighter: say which, with by' if by is None else 'nobody'}")
    source = None if by is None else _in_the_fight(referee, by)
    if source is fighter:
        raise Illegal(f"{what} must come from someone other than {fighter.name}")
    given = read_form(condition.details, details or {}, what)
    referee.say("GM", "The GM gives {fighter}: {what}.", fighter=fighter, what=fold_key(what))
    condition.give(referee.game.fight, fighter, given, source)


@edit
def cure(referee: Referee, who: str, what: str) -> None:
    fighter, condition = _anyone(referee, who), _condition(referee, what)
    if not condition.has(fighter):
        raise Illegal(f"{fighter.name} does not have {fold_key(what)}")
    referee.say("GM", "The GM clears {fighter} of: {what}.", fighter=fighter, what=fold_key(what))
    condition.cure(referee.game.fight, fighter)


@edit
def set_scene(referee: Referee, changes: dict[str, Any]) -> None:
    fight = referee.game.fight
    if not changes:
        raise BadInput("give a key of the scene and its value")
    fight.scene = read_form(fight.ruleset.scene, fight.scene.model_dump() | fold_keys(changes), "scene")
    now = ", ".join(f"{key}: {getattr(fight.scene, key)}" for key in fold_keys(changes))
    referee.say("GM", "The scene changes ({now}).", now=now)


@edit
def add(
    referee: Referee,
    sheet: dict[str, Any],
    side: str = "enemies",
    hidden: bool = False,
    member: tuple[str, int] | None = None,
) -> None:
    """With the name of a kind of fighter that is already there, the sheet need give only what differs."""
    game, fight, sheet = referee.game, referee.game.fight, fold_keys(sheet)
    kinds = {
        fold_name(other.sheet.name): other.sheet for other in fight.fighters if other.side is Side.named(side)
    }
    if member is None and (like := kinds.get(fold_name(str(sheet.get("name"))))):
        sheet = like.stated() | {"count": 1, "secret": False} | sheet | {"name": like.name}
    read = read_sheet(game.ruleset, fight.rules, Side.named(side), sheet)
    if len(fight.fighters) + sum(waiting.count for waiting in game.secret) + read.count > limits.FIGHTERS:
        raise BadInput(f"there would be too many fighters: the limit is {limits.FIGHTERS} in a fight")
    if read.secret:
        game.secret += (read,)
        referee.say_to_gm(f"{read.name} waits in secret.")
    else:
        _bring_in(referee, read, Side.named(side), hidden, member)


@edit
def reveal(referee: Referee, who: str | None = None, hidden: bool = False) -> None:
    game = referee.game
    names = list(dict.fromkeys(sheet.name for sheet in game.secret))
    if not names:
        raise Illegal("no enemy is waiting in secret")
    name = names[0] if who is None and len(names) == 1 else pick(who or "", names, "secret enemy")
    revealed = [sheet for sheet in game.secret if sheet.name == name]
    game.secret = tuple(sheet for sheet in game.secret if sheet.name != name)
    for sheet in revealed:
        _bring_in(referee, sheet, Side.ENEMIES, hidden)


@edit
def remove(referee: Referee, who: str) -> None:
    fight, fighter = referee.game.fight, _in_the_fight(referee, who)
    referee.say("GM", "{fighter} leaves the fight.", fighter=fighter)
    fight.ruleset.hand.leave(fight, fighter)
    fight.take_out(fighter, Status.REMOVED)


@edit
def surprise(referee: Referee, side: str) -> None:
    """For the rest of this round, only `side` acts."""
    fight, favoured, actor = referee.game.fight, Side.named(side), acting(referee.game)
    referee.say("GM", "The {side} have surprise: nobody else acts for the rest of this round.", side=favoured)
    done, to_come = fight.order[: fight.turn], fight.order[fight.turn :]
    done += [fighter for fighter in to_come if fighter.side is not favoured]
    fight.order = done + [fighter for fighter in to_come if fighter.side is favoured]
    fight.turn = len(done)
    if actor.side is not favoured:
        pass_turn_to(fight, fight.turn)


@edit
def narrate(referee: Referee, text: str, private: bool = False) -> None:
    if private:
        referee.say_to_gm(_prose(text))
    else:
        referee.say("Narration", "{text}", text=_prose(text))


@edit
def improvise(referee: Referee, text: str) -> None:
    """The acting fighter spends its turn on something that the rules do not cover."""
    actor = acting(referee.game)
    referee.say("Improvised", "{actor} improvises: {text}", actor=actor, text=_prose(text))
    end_turn(referee.game.fight, actor)


def _bring_in(
    referee: Referee, sheet: Sheet, side: Side, hidden: bool, member: tuple[str, int] | None = None
) -> None:
    game, fight = referee.game, referee.game.fight
    for _ in range(sheet.count):
        name = _name_for_newcomer(sheet, fight.fighters)
        fighter = game.ruleset.fighter(name=name, side=side, place=0, sheet=sheet, hp=sheet.hp)
        if member is not None:
            game.party[name], fighter.hp = member
        regroup(fight, [*fight.fighters, fighter])
        # At the head of the order it counts as having had this round's turn.
        fight.order.insert(0, fighter)
        fight.turn += fight.phase is not Phase.BETWEEN_ROUNDS
        referee.is_seating = True
        if hidden:
            hiding = _condition(referee, "hidden")
            hiding.give(fight, fighter, hiding.details(), None)
        else:
            game.ruleset.hand.arrive(fight, fighter)
        referee.is_seating = False
        referee.notice_enemies(announce=False)
        referee.say("GM", "{fighter} joins the fight, and acts from the next round.", fighter=fighter)


def _name_for_newcomer(sheet: Sheet, fighters: tuple[Fighter, ...]) -> str:
    pattern = re.compile(re.escape(fold_name(sheet.name)) + r"(\d*)")
    numbers = [
        int(found[1] or 1) for other in fighters if (found := pattern.fullmatch(fold_name(other.name)))
    ]
    return f"{sheet.name} {max(numbers, default=0) + 1}" if numbers or sheet.count > 1 else sheet.name


def _revive(referee: Referee, fighter: Fighter) -> None:
    if fighter.status is Status.DEFEATED and fighter.hp:
        fighter.status = Status.STANDING
        referee.game.ruleset.hand.revive(referee.game.fight, fighter)
        referee.say("GM", "{fighter} is back in the fight.", fighter=fighter)


def _anyone(referee: Referee, who: str) -> Fighter:
    fighters = referee.game.fight.fighters
    return find_fighter([fighter for fighter in fighters if fighter.status is not Status.REMOVED], who)


def _in_the_fight(referee: Referee, who: str) -> Fighter:
    if not (fighter := _anyone(referee, who)).in_fight:
        raise Illegal(f"{fighter.name} is out of the fight")
    return fighter


def _condition(referee: Referee, what: str) -> Condition:
    ruleset = referee.game.ruleset
    if not ruleset.hand.conditions:
        raise BadInput(
            f"{ruleset.name} has no rule for {quoted(what)}, or for any other ailment or condition"
        )
    return look_up(what, ruleset.hand.conditions, "condition")


def _amount(amount: object, least: int = 1) -> int:
    if type(amount) is not int or not least <= amount <= limits.STAT:
        raise BadInput(
            f"the amount should be a whole number from {least} to {limits.STAT:,}, not {quoted(amount)}"
        )
    return amount


def _prose(text: str) -> str:
    text = "\n".join(text.strip().expandtabs().splitlines())
    if not 1 <= len(text) <= limits.NARRATION_LENGTH:
        raise BadInput(f"the text should have from 1 to {limits.NARRATION_LENGTH:,} characters")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text.replace("\n", "")):
        raise BadInput("the text has a control character: use printable ones only")
    return text
