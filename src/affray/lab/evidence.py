from dataclasses import dataclass
from functools import cached_property

from affray.encounters.encounter import Encounter
from affray.engine.results import Odds
from affray.lab.executor import Executor
from affray.lab.ranges import Range
from affray.lab.turn_counts import TurnCounts, count_turns
from affray.plugins.tracing import traced


@dataclass(frozen=True)
class Evidence:
    """What checks go by."""

    executor: Executor
    encounter: Encounter
    odds: Odds
    range: Range
    """With habits."""

    @cached_property
    def played(self) -> Encounter:
        return self.encounter.played_by(self.executor.tactics)

    @cached_property
    def turn_counts(self) -> TurnCounts:
        with traced(self.played.ruleset):
            return count_turns(self.played, self.executor.effort.seed, self.executor.job)
