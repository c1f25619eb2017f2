"""One thread's runs of an adventure."""

from collections.abc import Callable
from contextlib import nullcontext
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np

from affray.dice.stream import seed_of_stage
from affray.encounters.adventure import Adventure
from affray.engine.adventures.parties import Parties
from affray.engine.adventures.passage import Passage
from affray.engine.adventures.totals import Totals
from affray.engine.careless import with_careless_sides
from affray.engine.compiler.raising import WORDS_OF_ROOM
from affray.engine.effort import Effort
from affray.engine.job import Job
from affray.engine.learning.observation import fields_in
from affray.engine.learning.policy import Policy, PolicyWorker
from affray.engine.native import Words
from affray.engine.runner import OddsRunner
from affray.engine.simulator import PLAIN_IS_SLOWER, WORK_IN_A_CALL, Worker, work_of_a_step
from affray.kit import Fight, Outcome
from affray.plugins.tracing import traced

FIGHTERS_KEPT_SET_UP = 10_000
WORK_OF_A_REWARD_IN_PYTHON = 100_000


class Compiled(Enum):
    ALL = auto()
    FIGHTS = auto()
    """And not their rewards."""
    NOTHING = auto()


class Plan(NamedTuple):
    """What every thread goes by."""

    adventure: Adventure
    effort: Effort
    compiled: Compiled
    bound: int
    """A bit for each number on a sheet that matters to setting up a fight."""
    policies: dict[object, Policy]
    """By `Journey.kind_of_fight`. Any other fight is played by standard tactics."""


class Journey:
    def __init__(self, plan: Plan, job: Job) -> None:
        self.plan, self.adventure, self.job = plan, plan.adventure, job
        self.parties, self.totals = Parties(plan.adventure, plan.bound), Totals(plan.adventure)
        self.rooms = np.zeros(WORDS_OF_ROOM * len(self.adventure.adventurers), np.int64)
        self.work = 0
        self.set_ups: set[object] = set()
        """Every fight that it has had to set up."""
        self._ready: dict[object, tuple[Worker, Passage]] = {}

    def play(self, first: int, count: int, before_stage: Callable[[int, Words], None] | None = None) -> None:
        """So many runs, from that number. The parties have room for them, and then hold how each ended."""
        parties, going = self.parties, np.arange(count)
        parties.set_out(count)
        for number, stage in enumerate(self.adventure.stages):
            if stage.follows_rest:
                parties.rest(going)
            if before_stage:
                before_stage(number, going)
            for shared, runs in parties.alike(going):
                self._fight(number, shared, first, runs)
            outcomes = parties.outcome[going]
            self.totals.add_stage(number, outcomes)
            if not len(going := going[outcomes == Outcome.VICTORY.value]):
                break
        if self.adventure.ends_with_rest:
            parties.rest(going)
        self.totals.add_endings(parties, count)

    def set_up(self, stage: int, run: int, numbers: int = -1) -> Fight[Any]:
        """The fight as that run begins it, with those of its heroes' raised `numbers`."""
        adventure, party = self.adventure, []
        with traced(adventure.ruleset):
            for hero in self.parties.able_to_fight(run):
                party.append(self.parties.adventurer(hero * self.parties.room + run, numbers))
            fight = adventure.encounter_for(adventure.stages[stage], party).new_fight(OddsRunner())
        return with_careless_sides(fight, adventure.levels)

    def kind_of_fight(self, stage: int, run: int, fight: Fight[Any]) -> object:
        """Tactics that were learned for one fight fit any of its kind."""
        heroes = self.parties.able_to_fight(run)
        editions = [int(self.parties.edition[hero * self.parties.room + run]) for hero in heroes]
        return stage, *heroes, *editions, len(fight.fighters), *fields_in(fight, None)

    def _fight(self, stage: int, shared: int, first: int, runs: Words) -> None:
        plan = self.plan
        if not self.parties.able_to_fight(runs[0]):
            self.parties.outcome[runs] = Outcome.DEFEAT.value
            return
        key = stage if self.adventure.levels.anyone_is_best else self.adventure.stages[stage].step, shared
        if key not in self._ready:
            self.set_ups.add(key)
            ready = self._make_ready(stage, runs[0])
            if len(self._ready) * len(ready[0].fight.fighters) > FIGHTERS_KEPT_SET_UP:
                self._ready.clear()
            self._ready[key] = ready
        worker, passage = self._ready[key]
        passage.seed, passage.first, passage.runs = seed_of_stage(plan.effort.seed, stage), first, runs
        passage.sums = self.totals.sums[stage]
        worker.next, worker.end, work_before = 0, len(runs), worker.work
        slowness = 1 if plan.compiled is Compiled.ALL else PLAIN_IS_SLOWER
        steps = WORK_IN_A_CALL // slowness // work_of_a_step(len(worker.fight.fighters)) + 1
        while worker.next < worker.end:
            self.job.report(*self.job.progress)
            with nullcontext() if worker.packed else traced(worker.fight.ruleset):
                worker.heap.call(worker.play, steps) if worker.packed else worker.play(steps)
        self.parties.have_fought(passage.heroes.tolist(), runs)
        self.work += (worker.work - work_before) * (1 if worker.packed else PLAIN_IS_SLOWER)
        self.work += WORK_OF_A_REWARD_IN_PYTHON * len(runs) * (plan.compiled is not Compiled.ALL)

    def _make_ready(self, stage: int, run: int) -> tuple[Worker, Passage]:
        plan, fight = self.plan, self.set_up(stage, run, self.plan.bound)
        arguments = fight, self.job, 0, plan.effort.round_limit
        policy = plan.policies and plan.policies.get(self.kind_of_fight(stage, run, fight))
        worker = PolicyWorker(policy, False, *arguments) if policy else Worker(*arguments)
        worker.run_plainly() if plan.compiled is Compiled.NOTHING else worker.compile()
        passage = Passage(worker, self.parties, self.parties.able_to_fight(run), self.rooms)
        passage.connect(worker, compiles_rewards=plan.compiled is Compiled.ALL)
        return worker, passage
