"""What a fighter can choose, when it may, and which rule then applies."""

from collections.abc import Iterator
from enum import auto

from affray.kit import Aim, Choice, Move, Waited

from . import grapple, stealth
from .abilities import use_ability
from .events import Roused
from .sheet import Ability
from .state import Act, Action, Fight, Fighter

COMMON_MOVES = (
    Move("grapple", "take hold of a foe that is down or asleep", Action(Act.GRAPPLE), Aim.FOE),
    Move("break", "get free by force, and hurt the holder", Action(Act.BREAK)),
    Move("escape", "slip free, and be faster next round", Action(Act.ESCAPE)),
    Move("drain", "spend the opening to drain the held foe's willpower", Action(Act.DRAIN)),
    Move("strip", "spend the opening to strip the held foe's armor", Action(Act.STRIP)),
    Move("wake", "wake a sleeping ally", Action(Act.WAKE), Aim.ALLY),
    Move("hide", "slip out of sight, unless a foe spots it", Action(Act.HIDE)),
    Move("search", "look for hidden foes", Action(Act.SEARCH)),
    Move("wait", "do nothing this turn", Action(Act.WAIT)),
)


class Refusal(Choice):
    HELD = auto()
    NOT_HELD = auto()
    HELD_BY_CHARMER = auto()
    HOLDING = auto()
    NOT_HOLDING = auto()
    NO_OPENING = auto()
    NO_USES_LEFT = auto()
    TARGET_HIDDEN = auto()
    TARGET_IS_CHARMER = auto()
    TARGET_HELD = auto()
    TARGET_ON_ITS_FEET = auto()
    TARGET_AWAKE = auto()


def moves(fighter: Fighter) -> Iterator[Move]:
    taken = {move.name for move in COMMON_MOVES}
    for number, ability in enumerate(fighter.sheet.all_abilities):
        name, is_own = ability.name, number < len(fighter.sheet.abilities)
        if name.casefold() in taken:
            name = f"use {name}" if is_own else f"plain {name}"
        taken.add(name.casefold())
        description = describe(ability, fighter.uses_spent[number])
        yield Move(
            name,
            description,
            Action(Act.USE, ability=number),
            Aim.SELF_OR_ALLY if ability.helps else Aim.FOE,
            is_own,
        )
    yield from COMMON_MOVES


def describe(ability: Ability, spent: int) -> str:
    effects = [
        ability.damage is not None and f"{ability.damage} {ability.kind} damage",
        ability.knockdown and "knockdown",
        ability.inflicts is not None and f"{ability.inflicts} on {ability.lands_on}+",
        ability.heals is not None and f"heals {ability.heals}",
        bool(ability.cures) and f"cures {', '.join(map(str, ability.cures))}",
        ability.targets > 1 and f"{ability.targets} targets",
        ability.uses is not None and f"{ability.uses - spent} of {ability.uses} uses left",
    ]
    return ", ".join(effect for effect in effects if effect)


def refusal(fight: Fight, actor: Fighter, action: Action) -> Refusal | None:
    if action.kind in (Act.BREAK, Act.ESCAPE):
        if not actor.is_held:
            return Refusal.NOT_HELD
        return Refusal.HELD_BY_CHARMER if action.kind is Act.BREAK and not grapple.may_break(actor) else None
    if actor.is_held:
        return Refusal.HELD
    if action.kind in (Act.DRAIN, Act.STRIP):
        if actor.holding is None:
            return Refusal.NOT_HOLDING
        return None if actor.has_opening else Refusal.NO_OPENING
    if action.kind is Act.USE and not actor.has_use_of(action.ability):
        return Refusal.NO_USES_LEFT
    if action.kind is Act.GRAPPLE and actor.holding is not None:
        return Refusal.HOLDING
    return None if action.target is None else refusal_of_target(actor, action.kind, action.target)


def refusal_of_target(actor: Fighter, kind: Act, target: Fighter) -> Refusal | None:
    if kind is Act.WAKE:
        return None if target.asleep else Refusal.TARGET_AWAKE
    if target.side is not actor.side and not actor.can_target(target):
        return Refusal.TARGET_HIDDEN if target.hidden else Refusal.TARGET_IS_CHARMER
    if kind is Act.GRAPPLE and not grapple.can_be_grappled(target):
        return Refusal.TARGET_HELD if target.is_held else Refusal.TARGET_ON_ITS_FEET
    return None


def act(fight: Fight, actor: Fighter, action: Action) -> None:
    kind, target = action.kind, action.target
    if kind not in (Act.DRAIN, Act.STRIP, Act.WAIT):
        grapple.let_go(fight, actor)
    if kind in (Act.USE, Act.GRAPPLE):
        stealth.come_out(fight, actor)
    match kind:
        case Act.USE if target is not None:
            use_ability(fight, actor, action.ability, target)
        case Act.GRAPPLE if target is not None:
            grapple.take_hold(fight, actor, target)
        case Act.BREAK | Act.ESCAPE if actor.holder is not None:
            grapple.struggle(fight, actor, actor.holder, kind)
        case Act.DRAIN if actor.holding is not None:
            grapple.drain(fight, actor, actor.holding)
        case Act.STRIP if actor.holding is not None:
            grapple.strip(fight, actor, actor.holding)
        case Act.WAKE if target is not None:
            target.asleep = False
            fight.tell(Roused(actor, target))
        case Act.HIDE:
            stealth.try_to_hide(fight, actor)
        case Act.SEARCH:
            stealth.search(fight, actor)
        case Act.WAIT:
            fight.tell(Waited(actor))
