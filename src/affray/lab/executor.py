"""Working out the odds of many encounters: on every core of this machine, or on a Dask cluster."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from queue import SimpleQueue
from typing import Any, TypedDict, TypeVar

from affray.encounters.encounter import Encounter, Member
from affray.encounters.reading import outline_of, read_outline
from affray.engine.job import Job, in_background, run_with_progress
from affray.engine.odds import Effort, Method, OnProgress, threads_to_use, work_out
from affray.engine.results import Odds
from affray.errors import AffrayError, BadInput
from affray.kit.tactics import Tactics

Result = TypeVar("Result")

SECONDS_TO_REACH_A_SCHEDULER = 10


class Options(TypedDict, total=False):
    """What every tool takes. They mean what they do for `odds`."""

    method: Method
    fights: int | None
    seed: int
    threads: int | None
    scheduler: str | None
    """The address of a Dask cluster."""
    tactics: Mapping[str, Tactics] | None
    on_progress: OnProgress


@dataclass(frozen=True)
class Executor:
    effort: Effort
    threads: int
    scheduler: str | None
    tactics: Mapping[str, Tactics] | None
    job: Job

    def all_odds(self, encounters: Sequence[Encounter], stage: str) -> list[Odds]:
        found = dict(self.each_odds(encounters, stage))
        return [found[number] for number in range(len(encounters))]

    def each_odds(
        self, encounters: Sequence[Encounter], stage: str, done: int = 0
    ) -> Iterator[tuple[int, Odds]]:
        """Each with its place in `encounters`, as they are finished. So many were `done` before."""
        total = done + len(encounters)
        self.job.report(stage, done, total)
        for finished in self._on_cluster(encounters) if self.scheduler else self._on_threads(encounters):
            yield finished
            done += 1
            self.job.report(stage, done, total)

    def _on_threads(self, encounters: Sequence[Encounter]) -> Iterator[tuple[int, Odds]]:
        rulesets = {each.ruleset: each for each in encounters}
        played = {ruleset: each.played_by(self.tactics).ruleset for ruleset, each in rulesets.items()}
        encounters = [replace(each, ruleset=played[each.ruleset]) for each in encounters]
        waiting, finished = enumerate(encounters), SimpleQueue[tuple[int, Odds | BaseException]]()
        hands = min(self.threads, len(encounters))

        def work() -> None:
            try:
                for number, encounter in waiting:
                    finished.put(
                        (number, work_out(encounter, self.effort, self.threads // hands, Job(self.job)))
                    )
            except BaseException as error:
                finished.put((-1, error))

        for _ in range(hands):
            in_background(work)
        for _ in encounters:
            number, result = finished.get()
            if isinstance(result, BaseException):
                raise result
            yield number, result

    def _on_cluster(self, encounters: Sequence[Encounter]) -> Iterator[tuple[int, Odds]]:
        try:
            from distributed import Client, as_completed
        except ImportError:
            raise AffrayError('a scheduler needs the cluster extra: pip install ".[cluster]"') from None
        try:
            client = Client(self.scheduler, timeout=SECONDS_TO_REACH_A_SCHEDULER, set_as_default=False)
        except (OSError, ValueError) as error:
            raise BadInput(f"cannot reach a Dask scheduler at {self.scheduler}: {error}") from None
        with client:
            jobs = [
                (encounter.as_tables(), encounter.party, self.effort, self.tactics)
                for encounter in encounters
            ]
            numbers = {
                future: number for number, future in enumerate(client.map(_odds_elsewhere, jobs, pure=False))
            }
            for future in as_completed(numbers, loop=client.loop):
                yield numbers[future], future.result()


def _odds_elsewhere(job: tuple[dict[str, Any], tuple[Member, ...], Effort, Any]) -> Odds:
    tables, party, effort, tactics = job
    return work_out(
        replace(read_outline(*outline_of(tables), fresh=False), party=party).played_by(tactics),
        effort,
        1,
        Job(),
    )


def execute(work: Callable[[Executor], Result], options: Options, usual_fights: int | None) -> Result:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unknown option {', '.join(unknown)}")
    fights = usual_fights if (asked := options.get("fights")) is None else asked
    effort = Effort(method=options.get("method", "auto"), fights=fights, seed=options.get("seed", 0))
    threads, scheduler = threads_to_use(options.get("threads")), options.get("scheduler")
    return run_with_progress(
        lambda job: work(Executor(effort, threads, scheduler, options.get("tactics"), job)),
        options.get("on_progress"),
    )
