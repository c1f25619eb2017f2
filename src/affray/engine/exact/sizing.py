"""A guess at a fight's size from a few steps in plain Python, which spares compiling the solver in vain."""

import math
from typing import Any

from affray.engine.runner import OddsRunner
from affray.kit import Fight
from affray.kit.turns import by_tactics, play_step
from affray.plugins.tracing import traced
from affray.referee.copying import Snapshot, copy_fight

FIGHTS, STEPS = 5, 200
HOPELESS = 100_000_000


def hp_combinations(fight: Fight[Any]) -> int:
    return math.prod(fighter.hp + 1 for fighter in fight.fighters)


def is_plainly_too_large(fight: Fight[Any]) -> bool:
    """Whether HP is seen to vary in a hopeless number of ways.

    HP that never changes counts once, and HP that changes only by tens counts a tenth.
    """
    if hp_combinations(fight) <= HOPELESS:
        return False
    played = copy_fight(fight, runner := OddsRunner())
    start, grains = Snapshot(played), [0] * len(fight.fighters)
    first_hp = [fighter.hp for fighter in fight.fighters]
    with traced(fight.ruleset):
        for number in range(FIGHTS):
            start.restore()
            runner.start(0, number)
            for _ in range(STEPS):
                if played.is_over:
                    break
                play_step(played, by_tactics)
                changes = (fighter.hp - hp for fighter, hp in zip(played.fighters, first_hp, strict=True))
                grains = list(map(math.gcd, grains, changes))
            if (
                math.prod(hp // grain + 1 for hp, grain in zip(first_hp, grains, strict=True) if grain)
                > HOPELESS
            ):
                return True
    return False
