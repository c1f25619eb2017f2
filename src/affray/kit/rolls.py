"""Rolling a sum of unlike, exploding or dropped dice. This is rule code."""

from affray.dice import Dice, DiceSum
from affray.dice.notation import Term
from affray.kit.choice import Choice
from affray.kit.fight import F, Fight
from affray.limits import EXPLOSIONS_ON_A_SHEET


def roll_sum(fight: Fight[F], dice: DiceSum, why: Choice, who: F | None, times: int = 1) -> int:
    """Its dice are rolled so many `times`, as for a critical hit, and its number is added once."""
    first = dice.first
    total = fight.roll(Dice(times * first.number, first.sides, first.bonus, first.lowest_face), why, who)
    for term in dice.others:
        if term.is_plain:
            like = Dice(times * term.dice.number, term.dice.sides, 0, term.dice.lowest_face)
            total += term.sign * fight.roll(like, why, who)
        else:
            for _ in range(times):
                total += term.sign * _die_by_die(fight, term, why, who)
    return total


def _die_by_die(fight: Fight[F], term: Term, why: Choice, who: F | None) -> int:
    die = Dice(1, term.dice.sides, 0, term.dice.lowest_face)
    total = highest = lowest = 0
    for number in range(term.dice.number):
        worth = 0
        for _ in range(EXPLOSIONS_ON_A_SHEET + 1):
            face = fight.roll(die, why, who)
            worth += face
            if not term.explodes or face < die.lowest_face + die.sides - 1:
                break
        total, highest, lowest = total + worth, max(highest, worth), min(lowest, worth) if number else worth
    if term.kept == term.dice.number:
        return total
    if term.kept == 1:
        return highest if term.keeps_highest else lowest
    return total - (lowest if term.keeps_highest else highest)
