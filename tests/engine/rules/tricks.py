"""A defender may spend a token to parry a blow that it has seen rolled, and a slime splits when it falls."""

from dataclasses import dataclass
from enum import auto
from typing import NamedTuple

from affray import kit
from affray.dice import Dice


class Sheet(kit.Sheet):
    tokens: kit.Stat = 0
    splits: kit.Stat = 0


@dataclass(eq=False, kw_only=True)
class Fighter(kit.Fighter):
    sheet: Sheet
    spent: int = 0


@dataclass(eq=False, kw_only=True)
class Fight(kit.Fight[Fighter]):
    pass


class Why(kit.Choice):
    DAMAGE = auto()
    DEFENCE = auto()
    RIPOSTE = auto()


class Defence(kit.Choice):
    TAKE_IT = auto()
    PARRY = auto()


class Action(NamedTuple):
    target: Fighter | None = None


class Rolled(NamedTuple):
    fighter: Fighter


def act(fight: Fight, actor: Fighter, action: Action) -> None:
    target = action.target
    assert target is not None
    damage = fight.roll(Dice(1, 4), Why.DAMAGE, actor)
    fight.tell(Rolled(actor))
    can_parry = target.spent < target.sheet.tokens
    if can_parry and fight.ask(target, Why.DEFENCE, (Defence.PARRY, Defence.TAKE_IT)) is Defence.PARRY:
        target.spent += 1
        if fight.roll_at_least(Dice(1, 2), 2, Why.DEFENCE, target):
            fight.tell(Rolled(target))
            if fight.ask_whether(target, Why.RIPOSTE, default=False):
                fight.hurt(actor, 1, named=True)
                fight.hurt(target, damage // 2, named=True)
            return
        fight.tell(Rolled(target))
        damage -= 1
    fight.hurt(target, damage)
    while not target.in_fight and fight.summon(target):
        pass


RULESET = kit.Ruleset(
    id="tricks",
    name="Tricks",
    fight=Fight,
    action=Action,
    moves=lambda fighter: [kit.Move("attack", "hit a foe", Action(), kit.Aim.FOE)],
    wording={Rolled: "{fighter} rolls {dice}."},
    initiative=lambda fight, fighter: 0,
    act=act,
    tactics=lambda fight, actor: Action(kit.choose_target(fight, actor)),
    reserves=lambda sheet: (
        [{"name": sheet.name, "hp": 1, "count": 2, "splits": sheet.splits - 1}] * (sheet.splits > 0)
    ),
)
