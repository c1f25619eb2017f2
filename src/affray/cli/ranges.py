"""What `affray odds` adds to its first figure: the range, and what good play is."""

import sys
from dataclasses import replace

from affray.cli.output import say, say_summary
from affray.cli.progress import progress_shown
from affray.encounters.encounter import Encounter
from affray.engine.effort import Effort
from affray.engine.job import Job, run_with_progress
from affray.engine.results import Odds
from affray.lab.executor import Executor
from affray.lab.good_play import played_summaries, range_play_summary
from affray.lab.ranges import range_of, range_summary
from affray.lab.summary import Summary


def show_other_play(encounter: Encounter, odds: Odds, effort: Effort, threads: int, with_range: bool) -> None:
    """Without the range, `odds` have habits if a side is at its best."""

    def work(job: Job) -> list[Summary]:
        executor = Executor(replace(effort, habits=True), threads, job)
        if not with_range:
            return played_summaries(executor, encounter, odds)
        found = range_of(executor, encounter, odds)
        return [range_summary(found), range_play_summary(encounter, found)]

    sys.stdout.flush()
    with progress_shown() as on_progress:
        summaries = run_with_progress(work, on_progress)
    for summary in summaries:
        say()
        say_summary(summary)
