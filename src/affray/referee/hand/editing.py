"""What every edit shares: settling the fight afterwards, and reading what the GM gave."""

import unicodedata
from collections.abc import Callable
from functools import wraps
from typing import Any

from affray import limits
from affray.errors import BadInput, Illegal
from affray.kit import Condition, Fighter, Outcome, Phase, Status, look_up
from affray.kit.arrivals import call_next_wave
from affray.kit.turns import end_turn, pass_turn_to
from affray.referee.choices import find_fighter
from affray.referee.runner import Referee
from affray.referee.steps import Command, command
from affray.spelling import quoted


def edit(change: Callable[..., None]) -> Callable[..., Command]:
    """A command after which the turn may have to pass, or a fight that was won go on."""

    @wraps(change)
    def change_and_settle(referee: Referee, **details: Any) -> None:
        change(referee, **details)
        fight = referee.game.fight
        if fight.outcome is Outcome.VICTORY and any(enemy.in_fight for enemy in fight.enemies):
            fight.outcome = None if any(hero.in_fight for hero in fight.heroes) else Outcome.DEFEAT
        call_next_wave(fight)
        fight.arrival_clock = referee.game.round + 1 if referee.game.to_come() else 0
        if fight.phase is Phase.BETWEEN_TURNS:
            pass_turn_to(fight, fight.turn)
        elif (actor := referee.game.actor) and not (
            actor.in_fight and fight.ruleset.hand.keeps_turn(fight, actor)
        ):
            end_turn(fight, actor)

    return command(change_and_settle)


def anyone(referee: Referee, who: str) -> Fighter:
    fighters = referee.game.fight.fighters
    return find_fighter([fighter for fighter in fighters if fighter.status is not Status.REMOVED], who)


def in_the_fight(referee: Referee, who: str) -> Fighter:
    if not (fighter := anyone(referee, who)).in_fight:
        raise Illegal(f"{fighter.name} is out of the fight")
    return fighter


def condition_named(referee: Referee, what: str) -> Condition:
    ruleset = referee.game.ruleset
    if not ruleset.hand.conditions:
        raise BadInput(
            f"{ruleset.name} has no rule for {quoted(what)}, or for any other ailment or condition"
        )
    if what == "hidden" and what not in ruleset.hand.conditions:
        raise BadInput(f"{ruleset.name} has no rule for hiding")
    return look_up(what, ruleset.hand.conditions, "condition")


def whole_number(amount: object, least: int = 1, what: str = "amount") -> int:
    if type(amount) is not int or not least <= amount <= limits.STAT:
        raise BadInput(
            f"the {what} should be a whole number from {least} to {limits.STAT:,}, not {quoted(amount)}"
        )
    return amount


def prose(text: str) -> str:
    text = "\n".join(text.strip().expandtabs().splitlines())
    if not 1 <= len(text) <= limits.NARRATION_LENGTH:
        raise BadInput(f"the text should have from 1 to {limits.NARRATION_LENGTH:,} characters")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text.replace("\n", "")):
        raise BadInput("the text has a control character: use printable ones only")
    return text
