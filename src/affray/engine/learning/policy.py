"""Learned tactics, and playing by them: in the simulator, or in a fight that the referee runs."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from affray.dice.stream import scramble, wrapping_add
from affray.engine.answers import Answers, asks_anything
from affray.engine.job import Job
from affray.engine.learning.agent import Agent, Manner
from affray.engine.learning.network import Network
from affray.engine.learning.observation import Field, Observation, fields_in
from affray.engine.native import NONE, Floats, Procedure
from affray.engine.options import MoveNumbers, Options, PlainLister, compiled_lister
from affray.engine.question import Decision
from affray.engine.results import Habits, habits_of
from affray.engine.runner import runner_of
from affray.engine.simulator import Simulation, Worker
from affray.engine.tally import outcome_of
from affray.kit import Fight, Side
from affray.kit.levels import Level, Levels
from affray.kit.turns import by_tactics

ROUNDS_OF_PATIENCE = 400
FIGHTS_FOR_HABITS = 4_000
WORK_FOR_HABITS = 50_000_000


@dataclass(frozen=True, eq=False)
class Policy:
    """It fits any state of a fight that has the same fighters."""

    levels: Levels
    numbers: MoveNumbers
    fields: list[Field]
    network: Network
    manners: tuple[Manner, ...]
    """Of the heroes, and of the enemies."""
    patience: int
    """After so many rounds it gives way to standard tactics, since it may have learned to wait for ever."""

    @classmethod
    def untrained(cls, usual: Simulation, levels: Levels, seed: int) -> "Policy":
        """For the fight that `usual` plays."""
        fight, packed = usual.workers[0].fight, usual.workers[0].packed
        numbers, fields = MoveNumbers(fight, levels), fields_in(fight, packed)
        features = Observation(fight, fields, None).features
        network = Network(len(fight.fighters), len(fight.heroes), features, numbers.room, seed % 2**64)
        patience = max(ROUNDS_OF_PATIENCE, 3 * int(usual.odds().mean_rounds or 0))
        return cls(levels, numbers, fields, network, (Manner.STANDARD,) * 2, patience)

    @property
    def is_standard(self) -> bool:
        return set(self.manners) == {Manner.STANDARD}

    def played(self, manner: Manner) -> "Policy":
        """By each side that is at its best."""
        manners = (manner if self.levels.of(side) is Level.BEST else Manner.STANDARD for side in Side)
        return replace(self, manners=tuple(manners))

    def simulation(
        self,
        fight: Fight[Any],
        job: Job,
        seed: int,
        threads: int,
        round_limit: int,
        with_habits: bool = False,
    ) -> Simulation:
        return Simulation(fight, job, seed, threads, round_limit, partial(PolicyWorker, self, with_habits))

    def habits(self, fight: Fight[Any], job: Job, seed: int, round_limit: int) -> Habits:
        simulation = self.simulation(fight, job, seed, 1, round_limit, with_habits=True)
        simulation.play(None, WORK_FOR_HABITS // simulation.slowness, FIGHTS_FOR_HABITS)
        [worker] = simulation.workers
        assert isinstance(worker, PolicyWorker)
        return habits_of(
            fight, self.numbers.numbers, worker.first_out / simulation.fights, worker.uses / simulation.fights
        )

    def choose(self, fight: Fight[Any], rounds: int, seed: int, job: Job) -> int:
        """Which of `legal_options` it takes."""
        worker = self._in_python(fight, rounds, seed, job)
        return worker.options.index_of(worker.choose(worker.fight))

    def answer(self, fight: Fight[Any], decision: Decision, rounds: int, seed: int, job: Job) -> int:
        worker = self._in_python(fight, rounds, seed, job)
        runner = runner_of(worker.fight)
        runner.asked_sides = worker.asked_sides()
        for result in decision.results:
            runner.noted(result)
        return runner.decide(decision.who, decision.why, decision.answers, decision.usual)

    def _in_python(self, fight: Fight[Any], rounds: int, seed: int, job: Job) -> "PolicyWorker":
        worker = PolicyWorker(self, False, fight, job, seed, 1)
        worker.run_plainly()
        worker.rounds = rounds
        runner_of(worker.fight).start(worker.seed, 0)
        return worker


class PolicyWorker(Worker):
    options: Options
    answers: Answers
    list_options: Procedure
    decide: Procedure
    learn: Procedure
    asks_heroes: bool
    asks_enemies: bool
    is_learning: bool
    patience: int
    decisions: int
    """In this fight."""
    notes_habits: bool
    uses: Floats
    first_out: Floats
    hero_is_out: bool
    enemy_is_out: bool

    def __init__(
        self, policy: Policy, with_habits: bool, fight: Fight[Any], job: Job, seed: int, round_limit: int
    ) -> None:
        super().__init__(fight, job, seed, round_limit)
        self.policy, self.options, self.notes_habits = policy, Options(), with_habits
        self.asks_heroes, self.asks_enemies = (
            with_habits or policy.levels.of(side) is Level.BEST for side in Side
        )
        self.answers, self.patience = Answers(self.fight, self.options, policy.numbers), policy.patience
        self.is_learning, self.decisions = Manner.LEARNING in policy.manners, 0
        self.uses, self.first_out = np.zeros(policy.numbers.room), np.zeros(len(fight.fighters))
        self.hero_is_out = self.enemy_is_out = False

    def connect(self) -> None:
        policy, heap = self.policy, self.heap
        observation = Observation(self.fight, policy.fields, self.packed)
        self.agent = agent = Agent(policy.network, observation, self.options, policy.levels, policy.manners)
        if self.packed:
            self.list_options = compiled_lister(heap, self.packed, self.options, policy.numbers)
            self.decide, self.learn = heap.compile(agent.decide), heap.compile(agent.learn)
            if asks_anything(heap.program):
                self.answers.question.answer = heap.compile(self.answer)
        else:
            self.list_options = PlainLister(self.fight, self.options, policy.numbers).list
            self.answers.question.answer = self.answer
            self.decide, self.learn = (
                partial(self._call_agent, method) for method in (agent.decide, agent.learn)
            )

    def _call_agent(self, method: Procedure, argument: int) -> int:
        self.agent.observation.look_at(self.fight)
        return int(self.heap.call(method, argument))

    @property
    def work(self) -> int:
        return super().work + self.agent.work

    def choose(self, fight: Fight[Any]) -> Any:
        is_planned, options = fight.plan is not None, self.options
        standard = by_tactics(fight)
        self.note_exits()
        is_asked = self.asks_heroes if fight.actor.is_hero else self.asks_enemies
        if is_planned or not is_asked or self.rounds > self.patience:
            return standard
        if self.list_options(fight.actor.place) == 0:
            return standard
        options.actor, options.latest = fight.actor.place, NONE
        return options.actions[self.pick(options.index_of(standard))]

    def asked_sides(self) -> int:
        return (self.asks_heroes + 2 * self.asks_enemies) * (self.rounds <= self.patience)

    def answer(self, usual: int) -> int:
        self.answers.list()
        options, runner = self.options, runner_of(self.fight)
        options.actor = self.answers.question.who
        options.latest, options.earlier = max(0, runner.latest), max(0, runner.earlier)
        return int(self.answers.answer[self.pick(self.answers.usual)])

    def pick(self, standard: int) -> int:
        self.decisions += 1
        self.options.noise = scramble(wrapping_add(runner_of(self.fight).position, self.decisions))
        option = self.decide(standard)
        self.uses[self.options.move[option]] += 1
        return option

    def finish(self) -> None:
        self.note_exits()
        runner_of(self.fight).latest = runner_of(self.fight).earlier = 0
        self.decisions, self.hero_is_out, self.enemy_is_out = 0, False, False
        if self.is_learning:
            self.learn(outcome_of(self.fight).value)

    def note_exits(self) -> None:
        if self.notes_habits:
            for fighter in self.fight.fighters:
                if fighter.has_left and not (self.hero_is_out if fighter.is_hero else self.enemy_is_out):
                    self.first_out[fighter.place] += 1
                    self.hero_is_out |= fighter.is_hero
                    self.enemy_is_out |= not fighter.is_hero
