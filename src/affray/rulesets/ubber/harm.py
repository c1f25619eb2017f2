"""Losing HP, and leaving the fight."""

from affray.kit import Status

from .events import Fell, LostHold, Recovered
from .sheet import Ailment
from .state import Fight, Fighter


def hurt(fight: Fight, fighter: Fighter, damage: int) -> None:
    fight.lose_hp(fighter, damage)
    if fighter.hp == 0:
        fall(fight, fighter)
    elif damage > 0:
        wake(fight, fighter)


def wake(fight: Fight, fighter: Fighter) -> None:
    if fighter.asleep:
        fighter.asleep = False
        fight.tell(Recovered(fighter, Ailment.SLEEP))


def fall(fight: Fight, fighter: Fighter) -> None:
    fight.tell(Fell(fighter))
    cut_ties(fight, fighter)
    fight.take_out(fighter, Status.DEFEATED)


def cut_ties(fight: Fight, fighter: Fighter) -> None:
    """End what binds others to a fighter that is leaving: its hold, the hold on it, its charms."""
    lose_hold(fight, fighter)
    if fighter.holder is not None:
        end_hold(fighter.holder, fighter)
    for other in fight.fighters:
        if other.charmer is fighter:
            end_charm(fight, other)


def end_charm(fight: Fight, fighter: Fighter) -> None:
    fighter.charmer, fighter.charm_turns = None, 0
    if fighter.in_fight:
        fight.tell(Recovered(fighter, Ailment.CHARM))


def lose_hold(fight: Fight, holder: Fighter) -> None:
    if holder.holding is not None:
        fight.tell(LostHold(holder, holder.holding))
        end_hold(holder, holder.holding)


def end_hold(holder: Fighter, held: Fighter) -> None:
    holder.holding, holder.has_opening = None, False
    held.holder, held.has_struggled = None, False
