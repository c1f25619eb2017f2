from affray.kit import choose_fitting_target

from .abilities import can_be_cured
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
            target = (
                most_in_need(fight, actor, ability)
                if ability.helps
                else choose_fitting_target(fight, actor, fits, ability)
            )
            if target is not None:
                return Action(Act.USE, target, number)
    is_anyone_hidden = any(foe.hidden and foe.in_fight for foe in fight.foes_of(actor))
    return Action(Act.SEARCH if is_anyone_hidden else Act.WAIT)


def fits(fight: Fight, actor: Fighter, foe: Fighter, ability: Ability) -> bool:
    if not actor.can_target(foe):
        return False
    if ability.damage is not None:
        return True
    ailment = ability.inflicts
    if ailment is not None and not has(foe, ailment) and not foe.is_immune_to(ailment):
        return True
    return ability.knockdown and is_vulnerable(fight, foe) and not foe.is_down and not foe.asleep


def most_in_need(fight: Fight, actor: Fighter, ability: Ability) -> Fighter | None:
    return min(
        (ally for ally in fight.side_of(actor) if ally.in_fight and is_in_need(ally, ability)),
        key=lambda ally: ally.hp,
        default=None,
    )


def is_in_need(ally: Fighter, ability: Ability) -> bool:
    return (ability.heals is not None and 2 * ally.hp <= ally.sheet.hp) or can_be_cured(ability, ally)
