"""Careless play: standard tactics, at random targets."""

from functools import cache
from typing import Any

from affray.engine.compiler.fingerprint import Survey
from affray.engine.compiler.machine import with_target
from affray.kit import Fight, Ruleset, Side
from affray.kit.fighter import Leaning, Preference
from affray.kit.levels import Level, Levels
from affray.kit.tactics import random_fitting_target, with_tactics
from affray.referee.copying import copy_fight


def with_careless_sides(fight: Fight[Any], levels: Levels) -> Fight[Any]:
    """Tactics that go by what a sheet prefers are made to prefer anyone. Others have their target changed."""
    careless = tuple(side for side in Side if levels.of(side) is Level.CARELESS)
    if not careless:
        return fight
    fight = copy_fight(fight, fight.runner)
    for fighter in fight.fighters:
        if fighter.side in careless:
            fighter.leaning = Leaning(Preference.RANDOM)
    fight.ruleset = _aiming_at_random(fight.ruleset, careless)
    return fight


@cache
def _aiming_at_random(ruleset: Ruleset, careless: tuple[Side, ...]) -> Ruleset:
    usual = ruleset.tactics
    if "leaning" in Survey([usual, ruleset.fight]).names:
        return ruleset

    def at_random(fight: Any, actor: Any) -> Any:
        action = usual(fight, actor)
        target = action.target
        if target is None or target.side is actor.side:
            return action
        foe = random_fitting_target(fight, actor, _allows, action)
        return action if foe is None else with_target(action, foe)

    played = with_tactics(ruleset, *(at_random if side in careless else None for side in Side))
    played.tactics.parts += (usual,)  # type: ignore[attr-defined]
    return played


def _allows(fight: Any, actor: Any, foe: Any, action: Any) -> bool:
    return fight.ruleset.refusal(fight, actor, with_target(action, foe)) is None
