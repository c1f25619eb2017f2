"""Building a fight's Markov chain: giving the inner loop its room, its dice, and more threads."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from affray.engine import state_keys
from affray.engine.compiler.program import program_for
from affray.engine.expansion import (
    BRANCHES_AT_ONCE,
    ORDERS,
    Chain,
    Desk,
    Ledger,
    Stop,
    expand_states,
    has_room,
)
from affray.engine.job import Job
from affray.engine.runner import Spread, branching_runner
from affray.errors import TooLarge
from affray.kit import Fight

FIRST_ROOM = 1 << 16
AMPLE_EDGES = 1 << 25
"""Room that is never written to costs nothing, and copying a chain to more room costs much."""
WORK_IN_A_CALL = 10_000_000
WIDE = 500
"""So many states that wait to be expanded are worth sharing among threads."""
MOST_THREADS = 6
FIRST_SHARE = 0.75
"""Of a helper's, since the first thread also numbers the states that it finds."""
NEVER = 2**62

_helpers = ThreadPoolExecutor(4 * MOST_THREADS)


class Explorer:
    """States get the same numbers, and the work is counted the same, on any number of threads."""

    def __init__(self, fight: Fight[Any], job: Job, threads: int) -> None:
        self.fight, self.job, self.program = fight, job, program_for(fight.ruleset)
        self.spreads: tuple[Spread, ...] = ()
        self._pack()
        first_edge, latest_edge_to = np.zeros((2, FIRST_ROOM), np.int32)
        edges = np.empty(32 * FIRST_ROOM, np.int32), np.empty(32 * FIRST_ROOM)
        chain = Chain(first_edge, np.zeros(FIRST_ROOM, np.bool_), *edges)
        known = state_keys.first_state(self.fresh_words[: self.state_size], self.changeable, FIRST_ROOM)
        self.ledger = Ledger(known, chain, latest_edge_to, np.zeros(1, np.int64))
        self.lowest_hp = np.array([fighter.hp for fighter in fight.fighters], np.int64)
        self.branches, self.threads = 0, min(threads, MOST_THREADS)
        self.desks = [self._new_desk(4 * BRANCHES_AT_ONCE)]
        self.kernel = self.program.kernel(expand_states).ready(
            job.report_compiling, self.ledger, self.desks[0]
        )

    @property
    def states(self) -> int:
        return int(self.ledger.known.count.states)

    @property
    def expanded(self) -> int:
        return int(self.ledger.closed[0])

    @property
    def edges(self) -> int:
        return int(self.ledger.chain.first_edge[self.expanded])

    @property
    def work_of_a_branch(self) -> int:
        return 30 + len(self.changeable)

    @property
    def work(self) -> int:
        """A measure of the time taken that is the same on every machine."""
        return self.branches * self.work_of_a_branch

    @property
    def bytes_needed(self) -> int:
        """At the peak, when an array is copied to a larger one or the chain is solved."""
        return 16 * self.edges + (80 + 2 * int(self.ledger.known.keys[0].nbytes)) * self.states

    def explore_some(self, most_work: int) -> bool:
        """Go on for a moment, and for about `most_work` at most. True once the chain is whole."""
        self.job.report("Listing states", self.states)
        branches, most = (
            work // self.work_of_a_branch + 1 for work in (min(WORK_IN_A_CALL, most_work), most_work)
        )
        if self.states - self.expanded < WIDE:
            self._run(self._ordered(0, self.expanded, NEVER, most, WIDE, pause=branches))
        else:
            per_state = self.branches // self.expanded + 1
            self._share(min(self.states - self.expanded, branches // per_state + 1), per_state, most)
        return self.expanded == self.states

    def _share(self, states: int, per_state: int, most: int) -> None:
        """A helper that meets anything new just stops, and the first thread does the rest of its share."""
        threads = self.threads if states >= WIDE else 1
        ends = (FIRST_SHARE + thread for thread in range(threads))
        bounds = [0, *(round(states * end / (FIRST_SHARE + threads - 1)) for end in ends)]
        shares = list(pairwise(self.expanded + bound for bound in bounds))
        for thread, (first, end) in enumerate(shares[1:], 1):
            if thread == len(self.desks) or len(self.desks[thread].chances) < 2 * per_state * (end - first):
                self.desks[thread : thread + 1] = [self._new_desk(4 * per_state * (end - first))]
        desks = [self._ordered(thread, *share, most) for thread, share in enumerate(shares)]
        as_it_stands = (
            self.ledger._replace(known=state_keys.with_own_layout(self.ledger.known)) if shares[1:] else None
        )
        helping = [_helpers.submit(self.kernel, as_it_stands, desk) for desk in desks[1:]]
        try:
            stop = self.kernel(self.ledger, desks[0])
        finally:
            for helper in helping:
                helper.exception()
        self._run(desks[0], stop)
        for desk in desks[1:]:
            desk.orders.is_helper = False
            self._run(self._fitted(desk))

    def _run(self, desk: Desk, stop: Stop | None = None) -> None:
        while (stop := stop or self.kernel(self.ledger, desk)) is not Stop.DONE:
            if stop is Stop.TOO_MANY_BRANCHES:
                raise TooLarge("one turn of this fight can go too many ways to be solved exactly")
            self.job.report("Listing states", self.states)
            if stop is Stop.LACKS_DICE:
                self.spreads += (Spread.of(*desk.lacks.tolist()),)
                self._pack()
            elif not self._make_room(int(desk.orders.waiting)):
                desk = desk._replace(
                    **{name: _grown(getattr(desk, name), 4 * len(desk.chances)) for name in _BY_BRANCH}
                )
            desk, stop = self._fitted(desk), None
        self.branches += int(desk.orders.branches)
        np.minimum(self.lowest_hp, desk.lowest_hp, out=self.lowest_hp)
        if desk.orders is self.desks[0].orders:
            self.desks[0] = desk

    def _ordered(
        self, thread: int, first: int, end: int, most: int, wide: int = NEVER, pause: int = NEVER
    ) -> Desk:
        desk = self.desks[thread] = self._fitted(self.desks[thread])
        for name, value in zip(
            ORDERS.names or (), (first, end, wide, pause, most, 0, 0, thread > 0), strict=True
        ):
            desk.orders[name] = value
        return desk

    def _fitted(self, desk: Desk) -> Desk:
        """With a fight that is in no branch, and keys as long as the ledger's."""
        keys, columns = desk.keys, self.ledger.known.keys.shape[1]
        if keys.shape[1] < columns:
            keys = np.pad(keys, ((0, 0), (0, columns - keys.shape[1])))
        return desk._replace(packed=self.fresh_words.copy(), keys=keys)

    def _new_desk(self, branches: int) -> Desk:
        parent, base, base_key = np.zeros((3, 2 * self.state_size), np.int64)
        keys = np.zeros((branches, self.ledger.known.keys.shape[1]), np.int64)
        by_branch = keys, np.empty(branches, np.int32), np.empty(branches)
        orders = np.zeros(3, ORDERS).view(np.recarray)[1]  # with a cache line to itself
        return Desk(
            orders,
            self.fresh_words,
            parent,
            base,
            base_key,
            self.lowest_hp.copy(),
            np.zeros(3, np.int64),
            *by_branch,
        )

    def _pack(self) -> None:
        runner = branching_runner(self.spreads)
        packed = self.program.pack(replace(self.fight, runner=runner))
        self.fresh_words, self.state_size, self.changeable = (
            packed.words,
            packed.state_size,
            packed.changeable,
        )

    def _make_room(self, branches: int) -> bool:
        """In the ledger. False if it has enough."""
        known, chain, latest_edge_to, closed = self.ledger
        roomy, has_edges = state_keys.with_room(known, branches), has_room(self.ledger, branches)[1]
        if roomy is known and has_edges:
            return False
        states = len(roomy.keys)
        edges = len(chain.target) if has_edges else max(AMPLE_EDGES, 2 * len(chain.target))
        sizes = (states, states, edges, edges)
        chain = Chain(*map(_grown, list[Any](chain), sizes))
        self.ledger = Ledger(roomy, chain, _grown(latest_edge_to, states), closed)
        return True


_BY_BRANCH = ("keys", "sources", "chances")


def _grown(array: NDArray[Any], size: int) -> NDArray[Any]:
    if size == len(array):
        return array
    larger = np.zeros((size, *array.shape[1:]), array.dtype)  # takes no memory until it is written to
    larger[: len(array)] = array
    return larger
