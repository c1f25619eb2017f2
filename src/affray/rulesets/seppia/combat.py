"""A turn: attacking, fleeing or waiting."""

from collections.abc import Iterator

from affray.kit import Aim, Move, Status, Waited

from .events import Attacked, Defended, TriedToFlee
from .sheet import Defence, Flight, Strike
from .state import Act, Action, Fight, Fighter, Why


def initiative(fight: Fight, fighter: Fighter) -> int:
    return fighter.sheet.speed


def moves(fighter: Fighter) -> Iterator[Move]:
    yield Move("attack", "roll to hit a foe; twice, if much faster than it", Action(Act.ATTACK), Aim.FOE)
    yield Move("flee", "roll to leave the fight, with no experience or gold", Action(Act.FLEE))
    yield Move("wait", "do nothing this turn", Action(Act.WAIT))


def act(fight: Fight, actor: Fighter, action: Action) -> None:
    match action.kind:
        case Act.ATTACK:
            assert action.target is not None
            attack(fight, actor, action.target)
        case Act.FLEE:
            try_to_flee(fight, actor)
        case Act.WAIT:
            fight.tell(Waited(actor))


def attack(fight: Fight, attacker: Fighter, target: Fighter) -> None:
    strike_at(fight, attacker, target, again=False)
    much_faster = attacker.sheet.speed - target.sheet.speed >= fight.rules.double_attack_gap
    if much_faster and attacker.in_fight and target.in_fight:
        strike_at(fight, attacker, target, again=True)


def strike_at(fight: Fight, attacker: Fighter, target: Fighter, again: bool) -> None:
    power, protection = attacker.power, target.protection
    base = max(fight.rules.minimum_damage, power - protection)
    strike = fight.roll_table(fight.rules.attack_table, Why.ATTACK, attacker)
    blow = halved_if(fight, base, strike is Strike.HALF)
    if strike is Strike.CRITICAL:
        blow *= fight.rules.critical_multiplier
    fight.tell(Attacked(attacker, target, again, strike, power, protection, base, blow))
    match strike:
        case Strike.FULL | Strike.HALF:
            defend(fight, attacker, target, blow)
        case Strike.CRITICAL:
            fight.hurt(target, blow)
        case Strike.FUMBLE:
            fight.hurt(attacker, fight.rules.fumble_damage, named=True)


def defend(fight: Fight, attacker: Fighter, target: Fighter, blow: int) -> None:
    defence = fight.roll_table(fight.rules.defence_table, Why.DEFENCE, target)
    damage = halved_if(fight, blow, defence is Defence.HALF)
    if defence is Defence.DOUBLE:
        damage *= 2
    fight.tell(Defended(attacker, target, defence, blow, damage))
    if defence is Defence.COUNTER:
        fight.hurt(attacker, damage, named=True)
    elif defence is not Defence.DODGE:
        fight.hurt(target, damage)


def halved_if(fight: Fight, damage: int, halves: bool) -> int:
    return max(fight.rules.minimum_damage, damage // 2 if halves else damage)


def try_to_flee(fight: Fight, fighter: Fighter) -> None:
    flight = fight.roll_table(fight.rules.flee_table, Why.FLEEING, fighter)
    fight.tell(TriedToFlee(fighter, flight))
    if flight is Flight.FLEE:
        fight.take_out(fighter, Status.FLED)
