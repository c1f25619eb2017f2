from .state import Act, Action, Fight, Fighter


def standard_tactics(fight: Fight, actor: Fighter) -> Action:
    if actor.hp < actor.sheet.flee_below:
        return Action(Act.FLEE)
    weakest: Fighter | None = None
    for foe in fight.foes_of(actor):
        if foe.in_fight and (weakest is None or foe.hp < weakest.hp):
            weakest = foe
    return Action(Act.ATTACK, weakest)
