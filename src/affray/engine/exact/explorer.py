"""Listing every state that a fight can reach."""

from affray.engine.compiler.machine import bit_length
from affray.engine.exact.graph import DecisionProcess
from affray.engine.exact.keys import (
    Contexts,
    HpBits,
    Kind,
    Weighted,
    context_of,
    is_decision,
    kind_of,
    with_kind,
)
from affray.engine.exact.memo import Memo
from affray.engine.exact.states import StateTable
from affray.engine.exact.stepper import Stepper
from affray.engine.native import NONE, Native, Procedure

COUNTER_BITS = 24


class Explorer(Native):
    """Besides edges, a choice can have rewards: amounts that it adds to counters, on average.

    The counters are each fighter's HP when it fled, then whether it was the first out of its side,
    and then the uses of each move.
    """

    memo: Memo
    contexts: Contexts
    hp_bits: HpBits
    states: StateTable
    process: DecisionProcess
    rewards: Weighted
    """Each is keyed by its choice and its counter."""
    notes_habits: bool
    heroes: int
    """A bit for each."""
    work_of_a_branch: int
    beginnings: Weighted
    endings: Weighted
    first_standard_option: int
    """Where it stood among the options of the first state, before it was put first."""

    def __init__(self, stepper: Stepper, run_step: Procedure, work_of_a_branch: int) -> None:
        self.memo = Memo(run_step, stepper.branches)
        self.contexts, self.hp_bits, self.notes_habits = (
            stepper.contexts,
            stepper.hp_bits,
            stepper.notes_moves,
        )
        self.states, self.process, self.work_of_a_branch = (
            StateTable(stepper.hp_bits),
            DecisionProcess(),
            work_of_a_branch,
        )
        self.rewards, self.beginnings, self.endings = Weighted(), Weighted(), Weighted()
        self.first_standard_option = 0
        self.heroes = (1 << min(62, len(stepper.fight.heroes))) - 1

    def work(self) -> int:
        """About the nanoseconds taken, but the same on every machine."""
        return 15 * self.process.edges + self.work_of_a_branch * self.memo.branches.run

    def explore(self, until_work: int) -> bool:
        """True once every state is listed."""
        states = self.states
        if states.found == 0:
            self.memo.run_step(NONE)
            states.slot_of(self.memo.branches.ends.keys[0])
        while states.taken < states.found:
            if self.work() >= until_work:
                return False
            self.expand(states.take())
        self.process.renumber_targets(states.slots)
        states.keep_only_keys()
        return True

    def expand(self, state: int) -> None:
        """A turn's beginning, its choice and its action are one move of the chain, where they can be."""
        beginnings, key = self.beginnings, state
        beginnings.size = 0
        while kind_of(key) != Kind.OVER.value:
            self.memo.step(key, 1.0, beginnings)
            if (
                kind_of(key) >= Kind.ACTION.value
                or beginnings.size > 1
                or not is_decision(beginnings.keys[0])
            ):
                break
            key, beginnings.size = beginnings.keys[0], 0
        decides = is_decision(key)
        if self.notes_habits and kind_of(state) == Kind.ACTION.value:
            self.reward_move(state, 1.0)
        if decides and beginnings.size > 1:
            self.put_the_standard_option_first(key)
        for beginning in range(beginnings.size):
            self.add_edges(
                state, beginnings.keys[beginning], 1.0 if decides else beginnings.chances[beginning]
            )
            if decides and beginning + 1 < beginnings.size:
                self.process.end_choice()
        self.process.end_choice()
        self.process.end_state((1 if kind_of(key) == Kind.HEROES_CHOOSE.value else -1) * decides)

    def put_the_standard_option_first(self, decision: int) -> None:
        options, self.endings.size = self.beginnings.keys, 0
        self.memo.step(with_kind(decision, Kind.TURN), 1.0, self.endings)
        for option in range(self.beginnings.size):
            if options[option] == self.endings.keys[0]:
                options[0], options[option] = options[option], options[0]
                self.first_standard_option += option * (self.process.states == 0)
                return

    def add_edges(self, state: int, beginning: int, chance: float) -> None:
        endings, self.endings.size = self.endings, 0
        if kind_of(beginning) == Kind.ACTION.value:
            self.memo.step(beginning, chance, endings)
        else:
            endings.add(beginning, chance)
        for ending in range(endings.size):
            key = endings.keys[ending]
            fled_hp = key & self.contexts.fled[context_of(key)]
            self.process.add_edge(self.states.slot_of(key ^ fled_hp), endings.chances[ending])
            if fled_hp:
                self.reward_fled_hp(fled_hp, endings.chances[ending])
        if self.notes_habits:
            self.reward_habits(state, beginning, chance)

    def reward_fled_hp(self, fled_hp: int, chance: float) -> None:
        for place in range(len(self.hp_bits.masks)):
            self.reward(place, chance * self.hp_bits.hp_in(fled_hp, place))

    def reward_habits(self, state: int, beginning: int, chance: float) -> None:
        contexts, endings, fighters = self.contexts, self.endings, len(self.hp_bits.masks)
        self.reward_move(beginning, chance)
        for side in (self.heroes, ~self.heroes):
            for ending in range(0 if contexts.out[context_of(state)] & side else endings.size):
                out = contexts.out[context_of(endings.keys[ending])] & side
                if out:
                    self.reward(fighters + bit_length(out & -out) - 1, endings.chances[ending])

    def reward_move(self, action: int, chance: float) -> None:
        move = self.contexts.move[context_of(action)]
        if move != NONE and kind_of(action) == Kind.ACTION.value:
            self.reward(2 * len(self.hp_bits.masks) + move, chance)

    def reward(self, counter: int, amount: float) -> None:
        if amount:
            self.rewards.add(self.process.choices << COUNTER_BITS | counter, amount)
