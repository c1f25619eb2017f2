"""Copies of a fight in plain Python."""

from copy import deepcopy
from typing import Any

from affray.kit import Fight
from affray.kit.fight import Runner


def copy_fight(fight: Fight[Any], runner: Runner) -> Fight[Any]:
    unchanging = [fight.ruleset, fight.rules, fight.scene]
    unchanging += [part for fighter in fight.fighters for part in (fighter.sheet, fighter.leaning)]
    return deepcopy(fight, {id(part): part for part in unchanging} | {id(fight.runner): runner})
