"""Knockdown, stun, sleep, charm, poison and petrify: how each begins and runs its course."""

from .events import Afflicted, Recovered, RolledKnockdown, Stiffened, SufferedPoison
from .harm import end_charm, fall, hurt, lose_hold
from .house_rules import Fall
from .sheet import Ailment, Immunity
from .state import Fight, Fighter, Footing, Why


def is_vulnerable(fight: Fight, fighter: Fighter) -> bool:
    is_weak = fighter.hp <= fight.rules.knockdown_hp
    return is_weak and not fighter.is_held and not fighter.is_immune_to(Immunity.KNOCKDOWN)


def try_knockdown(fight: Fight, target: Fighter) -> None:
    if not is_vulnerable(fight, target):
        return
    fell = fight.roll_table(fight.rules.knockdown_faces, Why.KNOCKDOWN, None) is Fall.DOWN
    fight.tell(RolledKnockdown(target, fell))
    if fell:
        knock_down(fight, target)


def knock_down(fight: Fight, target: Fighter) -> None:
    target.footing = Footing.DOWN
    lose_hold(fight, target)


def afflict(
    fight: Fight, target: Fighter, ailment: Ailment, source: Fighter | None, turns: int, poison: int
) -> None:
    match ailment:
        case Ailment.STUN:
            target.stunned = True
        case Ailment.SLEEP:
            target.asleep = True
        case Ailment.CHARM:
            target.charmer, target.charm_turns = source, turns
        case Ailment.POISON:
            target.poison, target.poison_turns = poison, turns
        case Ailment.PETRIFY:
            target.petrified = True
    fight.tell(Afflicted(target, ailment))
    if target.stunned or target.asleep:
        lose_hold(fight, target)


def cure(fighter: Fighter, ailment: Ailment) -> None:
    match ailment:
        case Ailment.STUN:
            fighter.stunned = False
        case Ailment.SLEEP:
            fighter.asleep = False
        case Ailment.CHARM:
            fighter.charmer, fighter.charm_turns = None, 0
        case Ailment.POISON:
            fighter.poison = fighter.poison_turns = 0
        case Ailment.PETRIFY:
            fighter.petrified, fighter.speed_lost = False, 0


def has(fighter: Fighter, ailment: Ailment) -> bool:
    match ailment:
        case Ailment.STUN:
            return fighter.stunned
        case Ailment.SLEEP:
            return fighter.asleep
        case Ailment.CHARM:
            return fighter.charmer is not None
        case Ailment.POISON:
            return fighter.poison_turns > 0
    return fighter.petrified


def suffer_poison(fight: Fight, fighter: Fighter) -> None:
    fight.tell(SufferedPoison(fighter))
    fighter.poison_turns -= 1
    hurt(fight, fighter, fighter.poison)
    if fighter.poison_turns == 0:
        fighter.poison = 0
        if fighter.in_fight:
            fight.tell(Recovered(fighter, Ailment.POISON))


def stiffen(fight: Fight, fighter: Fighter) -> None:
    before = fighter.speed
    fighter.speed_lost += fight.rules.petrify_step
    fight.tell(Stiffened(fighter, before))
    if fighter.is_stone:
        fall(fight, fighter)


def count_charm_down(fight: Fight, fighter: Fighter) -> None:
    if fighter.charmer is not None:
        fighter.charm_turns -= 1
        if fighter.charm_turns == 0:
            end_charm(fight, fighter)
