"""Using an ability, and guarding against one."""

from affray.dice import D6, Dice

from .ailments import afflict, cure, has, try_knockdown
from .events import (
    Dodged,
    Reached,
    Recovered,
    RolledAilment,
    RolledGuard,
    RolledHealing,
    RolledRecharge,
    Struck,
    TriedToShield,
    Used,
    WasImmune,
)
from .harm import hurt
from .house_rules import NEVER, Guard, GuardRoll
from .sheet import Ability, Ailment, Kind
from .state import Fight, Fighter, Why


def use_ability(fight: Fight, user: Fighter, number: int, chosen: Fighter) -> None:
    ability = user.sheet.all_abilities[number]
    if ability.uses is not None:
        user.uses_spent[number] += 1
    fight.tell(Used(user, ability, chosen))
    target, after = chosen, -1
    for reached in range(1, ability.targets + 1):
        affect(fight, user, ability, target)
        following = None if reached == ability.targets else next_in_reach(fight, user, ability, chosen, after)
        if following is None:
            return
        target, after = following, following.place
        fight.tell(Reached(user, target))


def next_in_reach(
    fight: Fight, user: Fighter, ability: Ability, chosen: Fighter, after: int
) -> Fighter | None:
    for other in fight.side_of(chosen):
        if other.place > after and other is not chosen and is_in_reach(user, ability, other):
            return other
    return None


def is_in_reach(user: Fighter, ability: Ability, other: Fighter) -> bool:
    return other.in_fight and can_be_helped(ability, other) if ability.helps else user.can_target(other)


def can_be_helped(ability: Ability, ally: Fighter) -> bool:
    return (ability.heals is not None and ally.hp < ally.sheet.hp) or can_be_cured(ability, ally)


def can_be_cured(ability: Ability, ally: Fighter) -> bool:
    return any(has(ally, ailment) for ailment in ability.cures)


def affect(fight: Fight, user: Fighter, ability: Ability, target: Fighter) -> None:
    if not ability.helps:
        attack(fight, user, ability, whoever_takes_it(fight, target))
        return
    if ability.heals is not None:
        amount = fight.roll(ability.heals, Why.HEALING, user)
        if ability.heals.has_dice:
            fight.tell(RolledHealing(user))
        fight.heal(target, amount)
    for ailment in ability.cures:
        if has(target, ailment):
            cure(target, ailment)
            fight.tell(Recovered(target, ailment))


def try_recharge(fight: Fight, fighter: Fighter) -> None:
    for number, ability in enumerate(fighter.sheet.abilities):
        if ability.recharge is not None and fighter.uses_spent[number] > 0:
            recharged = fight.roll_at_least(D6, ability.recharge, Why.RECHARGE, fighter)
            fighter.uses_spent[number] -= recharged
            fight.tell(RolledRecharge(fighter, ability, recharged))


def attack(fight: Fight, user: Fighter, ability: Ability, target: Fighter) -> None:
    guard = target.sheet.guard if guard_counts(fight, target) else Guard.NONE
    if guard is Guard.DODGE:
        fight.tell(Dodged(target))
        return
    if ability.damage is not None:
        strike(fight, user, ability, ability.damage, target, parried=guard is Guard.PARRY)
    if ability.knockdown and target.in_fight:
        try_knockdown(fight, target)
    if ability.inflicts is not None and target.in_fight:
        try_ailment(fight, user, ability, ability.inflicts, target)


def whoever_takes_it(fight: Fight, target: Fighter) -> Fighter:
    """The target, or a fighter that it has charmed and that steps in the way."""
    needed = fight.rules.protect_on
    if needed == NEVER:
        return target
    for other in fight.fighters:
        if other.charmer is target and other.in_fight and not other.is_helpless and not other.hidden:
            shields = fight.roll_at_least(D6, needed, Why.SHIELDING, other)
            fight.tell(TriedToShield(other, target, needed, shields))
            return other if shields else target
    return target


def guard_counts(fight: Fight, target: Fighter) -> bool:
    if target.sheet.guard is Guard.NONE or target.is_helpless:
        return False
    if fight.rules.guard_roll is GuardRoll.ATTACK:
        return roll_guard(fight, target, under_attack=True)
    return target.guard_up


def roll_guard(fight: Fight, fighter: Fighter, under_attack: bool) -> bool:
    is_up = fight.roll_at_least(D6, fighter.sheet.guard_on, Why.GUARD, fighter)
    fight.tell(RolledGuard(fighter, is_up, under_attack))
    return is_up


def bonus_and_armor(user: Fighter, ability: Ability, target: Fighter) -> tuple[int, int]:
    if ability.kind is Kind.MAGIC:
        return user.sheet.spell_damage, target.sheet.magic_armor
    return user.sheet.main_stat(user.sheet.damage_stat), target.armor


def strike(fight: Fight, user: Fighter, ability: Ability, dice: Dice, target: Fighter, parried: bool) -> None:
    bonus, armor = bonus_and_armor(user, ability, target)
    parry = target.sheet.parry if parried else 0
    rolled = fight.roll(dice, Why.DAMAGE, user)
    damage = max(fight.rules.minimum_damage, rolled + bonus - armor - parry)
    fight.tell(Struck(user, ability, target, rolled, bonus, armor, parry, damage))
    hurt(fight, target, damage)


def try_ailment(fight: Fight, user: Fighter, ability: Ability, ailment: Ailment, target: Fighter) -> None:
    if target.is_immune_to(ailment):
        fight.tell(WasImmune(target))
        return
    if ability.lands_on > 1:
        landed = fight.roll_at_least(D6, ability.lands_on, Why.AILMENT, user)
        fight.tell(RolledAilment(user, ability, landed))
        if not landed:
            return
    turns = ability.turns + (user.sheet.spell_potency if ability.kind is Kind.MAGIC else 0)
    afflict(fight, target, ailment, user, turns, ability.poison)
