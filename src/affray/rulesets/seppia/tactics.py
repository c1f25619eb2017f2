from affray.kit import choose_target

from .state import Act, Action, Fight, Fighter


def standard_tactics(fight: Fight, actor: Fighter) -> Action:
    if actor.hp < actor.sheet.flee_below:
        return Action(Act.FLEE)
    return Action(Act.ATTACK, choose_target(fight, actor))
