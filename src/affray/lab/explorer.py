"""Building a fight's Markov chain, by running each step of its rules every way that the dice allow."""

from dataclasses import replace
from enum import IntEnum, auto
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from affray.errors import TooLarge
from affray.kit import Fight, Phase
from affray.kit.turns import play_by_tactics
from affray.lab import state_keys
from affray.lab.compiler.packing import Words
from affray.lab.compiler.program import fight_in, program_for
from affray.lab.job import Job
from affray.lab.runner import LabRunner, Spread, branching_runner
from affray.lab.state_keys import NONE, Numbers, StateKeys

FIRST_ROOM = 1 << 14
WORK_IN_A_CALL = 30_000_000


class Chain(NamedTuple):
    """The edges of state s are those from `first_edge[s]` up to `first_edge[s + 1]`."""

    first_edge: Numbers
    begins_round: NDArray[np.bool_]
    target: Numbers
    chance: NDArray[np.float64]


class Notes(NamedTuple):
    count: Any
    """Of states `expanded`, and of `branches` run."""
    latest_edge_to: Numbers
    lowest_hp: Words
    """That each fighter has had in any state."""


class Stop(IntEnum):
    FINISHED = auto()
    PAUSED = auto()
    OUT_OF_ROOM = auto()
    LACKS_DICE = auto()
    TOO_MANY_BRANCHES = auto()


def expand_states(
    words: Words,
    parent_words: Words,
    known: StateKeys,
    chain: Chain,
    notes: Notes,
    lacks: Words,
    pause: int,
    most: int,
) -> Stop:
    """Pause after `pause` branches in all. Give up on a state with more than `most`."""
    fight = fight_in(words)
    runner: LabRunner = fight.runner  # type: ignore[assignment]
    state_keys.index_all(known)
    while notes.count.expanded < known.count.states:
        if notes.count.branches >= pause:
            return Stop.PAUSED
        state = notes.count.expanded
        state_keys.unpack_state(known, state, parent_words)
        for word in range(len(parent_words)):
            words[word] = parent_words[word]
        for fighter in fight.fighters:
            notes.lowest_hp[fighter.place] = min(notes.lowest_hp[fighter.place], fighter.hp)
        more = not fight.is_over
        chain.begins_round[state] = more and fight.phase is Phase.BETWEEN_ROUNDS
        first = edges = int(chain.first_edge[state])
        branches = 0
        while more:
            states = known.count.states
            if states + 1 >= len(known.keys) or 2 * states > len(known.table) or edges == len(chain.target):
                return Stop.OUT_OF_ROOM
            play_by_tactics(fight)
            fight.ruleset.forget(fight)
            branches += 1
            if runner.lacks is not None:
                lacks[0], lacks[1], lacks[2] = runner.lacks.number, runner.lacks.sides, runner.lacks.keep
                return Stop.LACKS_DICE
            if runner.too_many_forks or branches > most:
                return Stop.TOO_MANY_BRANCHES
            target = state_keys.number_and_rewind(known, words, state, parent_words)
            if target == NONE:
                return Stop.OUT_OF_ROOM
            edge = notes.latest_edge_to[target]
            if first <= edge < edges and chain.target[edge] == target:
                chain.chance[edge] += runner.chance
            else:
                chain.target[edges], chain.chance[edges] = target, runner.chance
                notes.latest_edge_to[target] = edges
                edges += 1
            more = runner.next_branch()
        chain.first_edge[state + 1] = edges
        notes.count.expanded += 1
        notes.count.branches += branches
    return Stop.FINISHED


class Explorer:
    def __init__(self, fight: Fight[Any], job: Job) -> None:
        self.fight, self.job, self.program = fight, job, program_for(fight.ruleset)
        self.spreads: tuple[Spread, ...] = ()
        self._pack()
        self.known = state_keys.first_state(self.fresh_words[: self.state_size], FIRST_ROOM)
        count = np.rec.array([(0, 0)], [("expanded", np.int64), ("branches", np.int64)])[0]
        self.chain = Chain(
            first_edge=np.zeros(FIRST_ROOM, np.int32),
            begins_round=np.zeros(FIRST_ROOM, np.bool_),
            target=np.zeros(8 * FIRST_ROOM, np.int32),
            chance=np.zeros(8 * FIRST_ROOM),
        )
        self.notes = Notes(
            count,
            latest_edge_to=np.zeros(FIRST_ROOM, np.int32),
            lowest_hp=np.array([fighter.hp for fighter in fight.fighters], np.int64),
        )

    @property
    def states(self) -> int:
        return int(self.known.count.states)

    @property
    def expanded(self) -> int:
        return int(self.notes.count.expanded)

    @property
    def edges(self) -> int:
        return int(self.chain.first_edge[self.expanded])

    @property
    def work_of_a_branch(self) -> int:
        return 40 + self.state_size

    @property
    def work(self) -> int:
        """A measure of the time taken that is the same on every machine."""
        return int(self.notes.count.branches) * self.work_of_a_branch

    @property
    def bytes_needed(self) -> int:
        """At the peak, when an array is copied to a larger one or the chain is solved."""
        return 20 * self.edges + (80 + 2 * int(self.known.keys[0].nbytes)) * self.states

    def explore_some(self, most_work: int) -> bool:
        """Go on for a moment, and for `most_work` at most. True once the chain is whole."""
        self.job.report("Listing states", self.states)
        pause = int(self.notes.count.branches) + min(WORK_IN_A_CALL, most_work) // self.work_of_a_branch + 1
        most = most_work // self.work_of_a_branch
        lacks = np.zeros(3, np.int64)
        parent_words = np.zeros_like(self.known.origin)
        arguments = (
            self.fresh_words.copy(),
            parent_words,
            self.known,
            self.chain,
            self.notes,
            lacks,
            pause,
            most,
        )
        stop = self.program.kernel(expand_states).ready(self.job.report_compiling, *arguments)(*arguments)
        match stop:
            case Stop.OUT_OF_ROOM:
                self._make_room()
            case Stop.LACKS_DICE:
                self.spreads += (Spread.of(*lacks.tolist()),)
                self._pack()
            case Stop.TOO_MANY_BRANCHES:
                raise TooLarge("one turn of this fight can go too many ways to be solved exactly")
        return stop is Stop.FINISHED

    def _pack(self) -> None:
        runner = branching_runner(self.spreads)
        self.fresh_words, self.state_size = self.program.pack(replace(self.fight, runner=runner))

    def _make_room(self) -> None:
        known, chain = state_keys.with_room(self.known), self.chain
        if 2 * self.states > len(known.table):
            known = state_keys.with_larger_table(known)
        elif known is self.known:
            size = 4 * len(chain.target)
            chain = chain._replace(target=_grown(chain.target, size), chance=_grown(chain.chance, size))
        by_state = ("first_edge", "begins_round")
        grown = {name: _grown(getattr(chain, name), len(known.keys)) for name in by_state}
        self.known, self.chain = known, chain._replace(**grown)
        self.notes = self.notes._replace(latest_edge_to=_grown(self.notes.latest_edge_to, len(known.keys)))


def _grown(array: NDArray[Any], size: int) -> NDArray[Any]:
    if size == len(array):
        return array
    larger = np.zeros(size, array.dtype)  # takes no memory until it is written to
    larger[: len(array)] = array
    return larger
