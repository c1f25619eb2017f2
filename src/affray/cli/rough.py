"""The rough figure that `affray odds` shows while it waits for the compiler."""

import sys
from collections.abc import Callable
from typing import Any

from affray.chances import percent
from affray.encounters.adventure import Adventure
from affray.encounters.encounter import Encounter
from affray.engine.effort import Effort
from affray.engine.job import COMPILING, Progress
from affray.engine.runner import OddsRunner
from affray.kit import Fight
from affray.kit.levels import Levels


class RoughFigure:
    """It is shown at most once, and on standard error, so a command's output is the same with it or without."""

    def __init__(self, fight: Callable[[], Fight[Any]], levels: Levels, effort: Effort, of: str = "") -> None:
        self.fight, self.levels, self.effort, self.of = fight, levels, effort, of
        self.is_due = True

    @classmethod
    def of_encounter(cls, encounter: Encounter, effort: Effort) -> "RoughFigure":
        first, of = encounter.first_fight(), " in the first fight" * isinstance(encounter, Adventure)
        return cls(lambda: first.new_fight(OddsRunner()), encounter.levels, effort, of)

    def show(self) -> None:
        from affray.engine.rough import rough_odds  # imports Numba, which takes a moment

        is_due, self.is_due = self.is_due, False
        if is_due and (
            odds := rough_odds(self.fight(), self.levels, self.effort.seed, self.effort.round_limit)
        ):
            figure = f"{percent(odds.outcomes['victory'], 0)} ± {percent(odds.margin, 0)}"
            play = " before best play" * self.levels.anyone_is_best
            fights = f"{odds.fights:,} quick fight{'s' * (odds.fights != 1)}"
            print(
                f"Rough figure: victory {figure}{self.of}{play}, from {fights}.", file=sys.stderr, flush=True
            )

    def when_compiling(self, on_progress: Callable[[Progress], None]) -> Callable[[Progress], None]:
        def hear(progress: Progress) -> None:
            if progress.stage == COMPILING:
                self.show()
            on_progress(progress)

        return hear
