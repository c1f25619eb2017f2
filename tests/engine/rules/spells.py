"""Written with no thought for the compiler, wherever the kit allows that."""

from dataclasses import dataclass, field
from enum import auto
from typing import NamedTuple

from affray import kit
from affray.dice import D6

BOOK = {"fire": [("spark", 1), ("flare", 3)], "none": []}


class Sheet(kit.Sheet):
    school: str = "none"


@dataclass(eq=False)
class Purse:
    mana: list[int] = field(default_factory=lambda: [3])


@dataclass(eq=False, kw_only=True)
class Fighter(kit.Fighter):
    sheet: Sheet
    purse: Purse = field(default_factory=Purse)
    rival: "Fighter | None" = None


@dataclass(eq=False, kw_only=True)
class Fight(kit.Fight[Fighter]):
    pass


class Why(kit.Choice):
    ATTACK = auto()
    UNHURT = auto()


class Action(NamedTuple):
    cost: int
    target: Fighter | None = None


class Rolled(NamedTuple):
    fighter: Fighter


def moves(fighter):
    known = [kit.Move("jab", f"at {fighter.hp} HP", Action(0), kit.Aim.FOE)]
    known += [
        kit.Move(name.title(), f"{cost} mana", Action(cost), kit.Aim.FOE)
        for name, cost in BOOK[fighter.sheet.school]
        if cost <= fighter.purse.mana[0]
    ]
    if fighter.rival and fighter.rival.in_fight and fighter.rival.hp <= 2:
        known.append(kit.Move("avenge", f"finish {fighter.rival.name}", Action(-1, fighter.rival)))
    return known


def refusal(fight, actor, action):
    return Why.UNHURT if action.cost == 3 and action.target.hp == action.target.sheet.hp else None


def act(fight: Fight, actor: Fighter, action: Action) -> None:
    target = action.target
    assert target is not None
    actor.purse.mana[0] -= max(0, action.cost)
    hit = fight.roll_at_least(D6, 2 if action.cost < 0 else 4, Why.ATTACK, actor)
    fight.tell(Rolled(actor))
    if hit:
        target.rival = actor
        fight.hurt(target, 2 + action.cost * action.cost // 2)


def tactics(fight: Fight, actor: Fighter) -> Action:
    for foe in fight.foes_of(actor):
        if foe.in_fight:
            return Action(0, foe)
    return Action(0)


RULESET = kit.Ruleset(
    id="spells",
    name="Spells",
    fight=Fight,
    action=Action,
    moves=moves,
    refusal=refusal,
    wording={Rolled: "{fighter}: {dice}.", Why.UNHURT: "{target} is unhurt"},
    initiative=lambda fight, fighter: 0,
    act=act,
    tactics=tactics,
)
