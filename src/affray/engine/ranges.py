"""An encounter's range: its odds from careless heroes to each side at its best."""

from collections.abc import Iterator
from dataclasses import replace

from affray.encounters.encounter import Encounter
from affray.engine.effort import Effort, Method
from affray.engine.job import Job, each_on_threads
from affray.engine.odds import work_out
from affray.engine.results import Odds

RANGE: dict[str, dict[str, str]] = {
    "standard": {},
    "heroes_careless": {"heroes": "careless"},
    "heroes_best": {"heroes": "best"},
    "enemies_best": {"enemies": "best"},
}
"""The tactics of each part of it."""
FIGHTS_FOR_HABITS = 1_000


def each_of_range(
    encounter: Encounter, effort: Effort, threads: int, job: Job, standard: Odds | None = None
) -> Iterator[tuple[str, Odds]]:
    """Each part as soon as it is known, and `standard` first. If habits are asked for, `standard` is
    given once more when it has them."""
    standard = standard or work_out(encounter, replace(effort, habits=False), threads, job)
    yield "standard", standard
    brief = replace(effort, is_brief=True)

    def part(name: str) -> Odds:
        if name != "standard":
            own_effort = replace(brief, habits=effort.habits and name.endswith("best"))
            return work_out(encounter.played_by(RANGE[name]), own_effort, 1, Job(job), standard)
        # With habits there can be far more states, so odds that were exact may not be now.
        method: Method = "auto" if standard.method == "exact" else "simulate"
        for_habits = replace(brief, method=method, fights=FIGHTS_FOR_HABITS)
        return replace(standard, habits=work_out(encounter, for_habits, 1, Job(job)).habits)

    slowest_first = [*reversed(RANGE)][: len(RANGE) - (not effort.habits)]
    parts = each_on_threads(part, slowest_first, threads)
    for done in range(len(slowest_first)):
        job.report("Trying other ways to play", done, len(slowest_first))
        yield next(parts)
