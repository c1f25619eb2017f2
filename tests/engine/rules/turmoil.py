"""Each action upsets something that the simulator keeps notes on, by a plain assignment."""

from affray import kit
from affray.dice import Dice


class Fighter(kit.Fighter):
    haste: int = 0
    asleep: bool = False
    rival: "Fighter | None" = None


def strike(fight, actor, target):
    anyone = fight.fighters[fight.roll(Dice(1, len(fight.fighters), -1), "whom", actor)]
    for ally in fight.side_of(actor):
        if ally.asleep and ally.in_fight:
            ally.asleep, ally.hp = False, ally.hp + 1
    for other in fight.fighters:
        if other.rival is actor:
            other.rival, other.hp = None, other.hp + 2
    match fight.roll(Dice(1, 14), "what", actor):
        case 1:
            anyone.hp += 2
        case 2:
            anyone.hp = max(1, anyone.hp - 3)
        case 3:
            anyone.hp = target.hp
        case 4:
            anyone.status, anyone.hp = kit.Status.STANDING, max(1, anyone.hp)
        case 5:
            anyone.haste += 1
        case 6:
            fight.order[0], fight.order[-1] = fight.order[-1], fight.order[0]
        case 7:
            anyone.asleep = True
        case 8:
            anyone.rival = target
        case _:
            fight.hurt(target, 4)


RULESET = kit.Ruleset(fighter=Fighter, actions=[strike], initiative=lambda fight, fighter: fighter.haste)
