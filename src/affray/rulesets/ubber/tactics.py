from .ailments import has, is_vulnerable
from .grapple import can_be_grappled, may_break
from .sheet import Ability
from .state import Act, Action, Fight, Fighter


def standard_tactics(fight: Fight, actor: Fighter) -> Action:
    if actor.is_held:
        by_force = may_break(actor) and actor.sheet.grapple_break >= actor.sheet.grapple_escape
        return Action(Act.BREAK if by_force else Act.ESCAPE)
    if actor.holding is not None:
        if not actor.has_opening:
            return Action(Act.WAIT)
        return Action(Act.STRIP if actor.sheet.strips and actor.holding.armor > 0 else Act.DRAIN)
    if actor.sheet.grapples:
        for foe in fight.foes_of(actor):
            if can_be_grappled(foe) and actor.can_target(foe):
                return Action(Act.GRAPPLE, foe)
    for ally in fight.side_of(actor):
        if ally.asleep and ally.in_fight and not ally.is_held:
            return Action(Act.WAKE, ally)
    for number, ability in enumerate(actor.sheet.all_abilities):
        if actor.has_use_of(number):
            target = weakest_fitting_target(fight, actor, ability)
            if target is not None:
                return Action(Act.USE, target, number)
    for foe in fight.foes_of(actor):
        if foe.hidden and foe.in_fight:
            return Action(Act.SEARCH)
    return Action(Act.WAIT)


def weakest_fitting_target(fight: Fight, actor: Fighter, ability: Ability) -> Fighter | None:
    weakest: Fighter | None = None
    for foe in fight.foes_of(actor):
        if actor.can_target(foe) and fits(fight, ability, foe) and (weakest is None or foe.hp < weakest.hp):
            weakest = foe
    return weakest


def fits(fight: Fight, ability: Ability, foe: Fighter) -> bool:
    if ability.damage is not None:
        return True
    if ability.inflicts is not None and not has(foe, ability.inflicts):
        return True
    return ability.knockdown and is_vulnerable(fight, foe) and not foe.is_down and not foe.asleep
