"""Working out the odds of many encounters: on every core of this machine, or on a Dask cluster."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypedDict, TypeVar

from affray.encounters.encounter import Encounter
from affray.engine.job import Job, each_on_threads, run_with_progress
from affray.engine.odds import Effort, Method, OnProgress, threads_to_use, work_out
from affray.engine.results import Odds
from affray.kit import Ruleset
from affray.kit.levels import STANDARD
from affray.kit.tactics import Tactics
from affray.lab.cluster import odds_on_cluster

Result = TypeVar("Result")

FIGHTS_FOR_ONE_POINT = 10_000
FIGHTS_FOR_SMALL_DIFFERENCES = 40_000
PILOT_FIGHTS = 20
ROUNDS_AFFORDED = 200
"""Unless a number is asked for, fights that average more rounds than this are played fewer times."""
TURNS_AFFORDED = 500_000_000
"""For all the versions of an encounter that are weighed together."""
FEWEST_FIGHTS = 2_000
FULLY_LEARNED = 16
LEAST_LEARNING = 0.25


class Options(TypedDict, total=False):
    """What every tool takes. They mean what they do for `odds`."""

    method: Method
    fights: int | None
    seed: int
    threads: int | None
    scheduler: str | None
    """The address of a Dask cluster."""
    tactics: Mapping[str, Tactics | str] | None
    on_progress: OnProgress


@dataclass(frozen=True)
class Executor:
    effort: Effort
    threads: int
    job: Job
    usual_fights: int | None = None
    """For when the effort names no number. None leaves it to the simulator."""
    scheduler: str | None = None
    tactics: Mapping[str, Tactics | str] | None = None

    def with_habits(self) -> "Executor":
        return replace(self, effort=replace(self.effort, habits=True))

    def briefly(self) -> "Executor":
        return replace(self, effort=replace(self.effort, is_brief=True))

    def sharing(self, encounters: int) -> "Executor":
        """For so many at once. Past a few, best play is learned for less long in each."""
        share = min(1, max(LEAST_LEARNING, FULLY_LEARNED / max(1, encounters)))
        return replace(self, effort=replace(self.effort, learning=self.effort.learning * share))

    def within_budget(self, encounter: Encounter, versions: int) -> "Executor":
        """With fewer fights for each version, if there are very many of a large encounter."""
        if self.effort.fights or not self.usual_fights or self.effort.method == "exact":
            return self
        pilot = _pilot(encounter.played_by(self.tactics), self.effort, 1, Job(self.job))
        turns = versions * len(pilot.fighters) * min(ROUNDS_AFFORDED, max(1, pilot.mean_rounds or 0))
        fights = max(FEWEST_FIGHTS, int(round(TURNS_AFFORDED / turns, -3)))
        return replace(self, usual_fights=min(self.usual_fights, fights))

    def odds(self, encounter: Encounter) -> Odds:
        return self.all_odds([encounter], "Working out the odds")[0]

    def all_odds(self, encounters: Sequence[Encounter], stage: str) -> list[Odds]:
        found = dict(self.each_odds(encounters, stage))
        return [found[number] for number in range(len(encounters))]

    def each_odds(
        self, encounters: Sequence[Encounter], stage: str, done: int = 0
    ) -> Iterator[tuple[int, Odds]]:
        """Each with its place in `encounters`, as they are finished. So many were `done` before."""
        total = done + len(encounters)
        self.job.report(stage, done, total)
        if self.scheduler:
            odds_of = partial(_odds_on_a_worker, self.tactics, self.effort, self.usual_fights)
            results = odds_on_cluster(self.scheduler, encounters, odds_of)
        else:
            results = self._on_threads(encounters)
        for finished in results:
            yield finished
            done += 1
            self.job.report(stage, done, total)

    def _on_threads(self, encounters: Sequence[Encounter]) -> Iterator[tuple[int, Odds]]:
        # Those that share a ruleset share its copy with other tactics too, so that it is tried out only once.
        encounters, rulesets = list(encounters), dict[Ruleset, Ruleset]()
        for number, each in enumerate(encounters):
            played = each.played_by(self.tactics)
            encounters[number] = replace(played, ruleset=rulesets.setdefault(each.ruleset, played.ruleset))
        threads_for_each = max(1, self.threads // max(1, len(encounters)))

        def odds_at(number: int) -> Odds:
            return _bounded_odds(
                encounters[number], self.effort, self.usual_fights, threads_for_each, Job(self.job)
            )

        return each_on_threads(odds_at, range(len(encounters)), self.threads)


def _odds_on_a_worker(
    tactics: Mapping[str, Tactics | str] | None,
    effort: Effort,
    usual_fights: int | None,
    encounter: Encounter,
) -> Odds:
    return _bounded_odds(encounter.played_by(tactics), effort, usual_fights, 1, Job())


def _bounded_odds(
    encounter: Encounter, effort: Effort, usual_fights: int | None, threads: int, job: Job
) -> Odds:
    """If they are not exact, a few fights first show how long a fight is, and so how many can be afforded."""
    if effort.fights or not usual_fights:
        return work_out(encounter, effort, threads, job)
    if encounter.levels.anyone_is_best:  # which takes too long to work out twice
        pilot = _pilot(encounter, effort, threads, job)
    elif (pilot := work_out(encounter, replace(effort, fights=PILOT_FIGHTS), threads, job)).method == "exact":
        return pilot
    else:
        effort = replace(effort, method="simulate")
    cut_off = (pilot.cut_off or 0) / PILOT_FIGHTS
    rounds = cut_off * effort.round_limit + (1 - cut_off) * (pilot.mean_rounds or 0)
    fights = max(PILOT_FIGHTS, int(usual_fights * ROUNDS_AFFORDED / max(rounds, ROUNDS_AFFORDED)))
    return work_out(encounter, replace(effort, fights=fights), threads, job)


def _pilot(encounter: Encounter, effort: Effort, threads: int, job: Job) -> Odds:
    """A few fights by standard tactics, to see how long they are."""
    few = replace(effort, fights=PILOT_FIGHTS, method="simulate", habits=False)
    return work_out(replace(encounter, levels=STANDARD), few, threads, job)


def execute(work: Callable[[Executor], Result], options: Options, usual_fights: int | None) -> Result:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unknown option {', '.join(unknown)}")
    effort = Effort(
        method=options.get("method", "auto"), fights=options.get("fights"), seed=options.get("seed", 0)
    )
    threads, scheduler = threads_to_use(options.get("threads")), options.get("scheduler")
    return run_with_progress(
        lambda job: work(Executor(effort, threads, job, usual_fights, scheduler, options.get("tactics"))),
        options.get("on_progress"),
    )
