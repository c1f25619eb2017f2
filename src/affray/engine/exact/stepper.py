"""Running the rules for the solver: one step from one state, every way that it can go."""

from typing import Any

from affray.engine.answers import Answers
from affray.engine.exact.branches import Branches
from affray.engine.exact.keys import (
    ALL_HP,
    HP_BITS,
    Contexts,
    HpBits,
    Kind,
    Weighted,
    context_of,
    is_decision,
    kind_of,
    with_kind,
)
from affray.engine.native import NONE, Native, Procedure, in_python
from affray.engine.options import MoveNumbers, Options
from affray.engine.runner import FORKS_IN_A_STEP, runner_of
from affray.engine.tables import SequenceTable
from affray.engine.tally import Tally, outcome_of
from affray.errors import TooLarge
from affray.kit import Fight, Fighter, Phase, Status
from affray.kit.fight import Action
from affray.kit.levels import Level, Levels
from affray.kit.turns import by_tactics, play_step


class FledHpMatters(Exception):
    """A rule used the HP of a fighter that had fled, so it must stay in the keys."""


class Stepper(Native):
    """A step ends where an action is chosen, and carrying it out is the next step.

    It also ends at a decision. Half a step is no state of the fight, so the state is then the one that
    the step began from, with the path of forks that led to the decision. Later steps run that again.
    """

    MARKS_HP = True

    fight: Fight[Any]
    hp_bits: HpBits
    contexts: Contexts
    paths: SequenceTable
    branches: Branches
    options: Options
    answers: Answers
    list_options: Procedure
    heroes_choose: bool
    enemies_choose: bool
    asked_sides: int
    notes_moves: bool
    drops_fled_hp: bool
    most_branches: int
    endings: Weighted
    tally: Tally

    # The step in hand.
    start: int
    is_as_loaded: bool
    starts_choosing: bool
    starts_at_decision: bool
    hp_of_the_standing: int
    has_stopped: bool
    is_asked: bool
    move: int
    """Of the answer that is taken."""
    used: int
    """The HP bits that the branch has used."""

    def __init__(
        self,
        fight: Fight[Any],
        levels: Levels,
        numbers: MoveNumbers | None,
        notes_moves: bool,
        drops_fled_hp: bool,
    ) -> None:
        self.fight, self.hp_bits, self.options = fight, HpBits.of(fight), Options()
        self.contexts, self.paths, self.branches = Contexts(), SequenceTable(FORKS_IN_A_STEP + 1), Branches()
        self.answers, self.list_options = Answers(fight, self.options, numbers), int
        self.heroes_choose, self.enemies_choose = levels.heroes is Level.BEST, levels.enemies is Level.BEST
        self.asked_sides = 3 if notes_moves else self.heroes_choose + 2 * self.enemies_choose
        self.notes_moves, self.drops_fled_hp = notes_moves, drops_fled_hp
        self.most_branches = self.start = self.hp_of_the_standing = self.move = self.used = 0
        self.is_as_loaded = True
        self.starts_choosing = self.starts_at_decision = self.has_stopped = self.is_asked = False
        self.endings, self.tally = Weighted(), Tally(len(fight.fighters))

    def run(self, key: int) -> int:
        """Fill `branches`. With NONE, its one branch is the fight as it was given."""
        branches, runner, first = self.branches, runner_of(self.fight), self.branches.run
        branches.ends.size, self.start, self.is_as_loaded = 0, key, True
        if key != NONE:
            self.load(key)
        while True:
            self.run_branch()
            if runner.too_many_forks or branches.run - first > self.most_branches:
                self.refuse()
            if not runner.next_branch():
                return branches.ends.size

    def run_branch(self) -> None:
        if not self.is_as_loaded:
            self.rewind()
        self.is_as_loaded = False
        options = self.play() if self.start != NONE else 0
        for option in range(max(1, options)):
            if options or self.is_asked:
                self.rewind()
            if options:
                self.take(option if is_decision(self.start) or not self.is_asked else self.answers.usual)
            self.add_branch(1 / options if options else runner_of(self.fight).chance)

    def play(self) -> int:
        """Run the rules. If the state is one of choosing, say instead among how many options."""
        fight, runner = self.fight, runner_of(self.fight)
        self.has_stopped = self.is_asked = False
        is_choice = is_decision(self.start) and not self.starts_at_decision
        options = self.list_options(fight.actor.place) if is_choice else 0
        if not options:
            runner.branching, runner.asked_sides = True, self.asked_sides
            play_step(fight, self.choose)
            if self.is_asked:
                return (self.options.count if is_decision(self.start) else 1) * self.starts_at_decision
            if not self.has_stopped:
                fight.ruleset.forget(fight)
        self.used = self.hp_used()
        return options

    def stop_at_decision(self, usual: int) -> int:
        """The rule cannot be stopped, so it runs on with sampled dice, and what it does is thrown away."""
        runner = runner_of(self.fight)
        self.answers.list()
        self.is_asked = True
        self.used = self.hp_used()
        runner.branching, runner.asked_sides = False, 0
        runner.move_to(0)
        return usual

    def take(self, option: int) -> None:
        runner = runner_of(self.fight)
        if self.is_asked:
            runner.way[runner.forced] = int(self.answers.answer[max(0, option)])
            self.move = self.options.move[max(0, option)]
        else:
            self.fight.plan = self.options.actions[option]

    def choose(self, fight: Fight[Any]) -> Action | None:
        if fight.plan is not None:
            action, fight.plan = fight.plan, None
            return action
        self.has_stopped = True
        # A step from the choice itself asks what standard tactics would do, even for a side at its best.
        if self.starts_choosing or not self.is_best(fight.actor):
            fight.plan = by_tactics(fight)
        return None

    def is_best(self, fighter: Fighter) -> bool:
        return self.heroes_choose if fighter.is_hero else self.enemies_choose

    def add_branch(self, chance: float) -> None:
        fight, contexts, hp_bits, hp = self.fight, self.contexts, self.hp_bits, 0
        for fighter in fight.fighters:
            hp |= (fighter.hp & hp_bits.masks[fighter.place]) << hp_bits.shifts[fighter.place]
            fighter.hp &= ~hp_bits.masks[fighter.place]
        path = self.number_path() if self.is_asked else NONE
        context = self.number_context(path)
        if context == contexts.size:
            self.add_context(path, hp)
        if self.start != NONE and contexts.fled[context_of(self.start)] & (
            self.used | ~contexts.fled[context]
        ):
            self.keep_fled_hp()
        used = self.used if self.hp_of_the_standing & ~self.used else ALL_HP
        self.add_end(with_kind(context << HP_BITS | hp, self.kind()), chance, used)

    def add_end(self, key: int, chance: float, hp_used: int) -> None:
        self.branches.add(key, chance, hp_used)

    def number_path(self) -> int:
        runner, paths = runner_of(self.fight), self.paths
        length = runner.forks_passed + self.starts_at_decision
        for fork in range(length):
            paths.words[paths.end + fork] = runner.way[fork]
        return paths.number(length)

    def add_context(self, path: int, hp: int) -> None:
        fight, contexts, fled, out = self.fight, self.contexts, 0, 0
        for fighter in fight.fighters:
            fled |= self.hp_bits.bits_of(fighter.place) * (
                self.drops_fled_hp and fighter.status is Status.FLED
            )
            out |= fighter.has_left << min(fighter.place, 62)
        contexts.add(fled, out, outcome_of(fight).value, path)
        if self.is_asked and self.starts_at_decision:
            contexts.move[contexts.size - 1] = self.move
        elif self.notes_moves and fight.plan is not None and not self.is_asked:
            self.note_move(contexts.size - 1, hp)

    def note_move(self, context: int, hp: int) -> None:
        self.add_hp(hp)
        self.list_options(self.fight.actor.place)
        option = self.options.index_of(self.fight.plan)
        self.contexts.move[context] = NONE if option == NONE else self.options.move[option]

    def kind(self) -> Kind:
        fight = self.fight
        if self.is_asked:
            who = fight.fighters[runner_of(fight).question.who]
            return Kind.ACTION if self.starts_at_decision else self.kind_of_choice(who)
        if fight.is_over:
            return Kind.OVER
        if fight.phase is not Phase.CHOOSING:
            return Kind.ROUND if fight.phase is Phase.BETWEEN_ROUNDS else Kind.TURN
        return Kind.ACTION if fight.plan is not None else self.kind_of_choice(fight.actor)

    def kind_of_choice(self, chooser: Fighter) -> Kind:
        if not self.is_best(chooser):
            return Kind.TURN
        return Kind.HEROES_CHOOSE if chooser.is_hero else Kind.ENEMIES_CHOOSE

    def load(self, key: int) -> None:
        runner, paths, path = runner_of(self.fight), self.paths, int(self.contexts.path[context_of(key)])
        self.load_context(context_of(key))
        self.add_hp(key)
        runner.forced = runner.forks_planned = (
            0 if path == NONE else int(paths.starts[path + 1] - paths.starts[path])
        )
        for fork in range(runner.forced):
            runner.way[fork] = int(paths.words[paths.starts[path] + fork])
        self.starts_at_decision = path != NONE and kind_of(key) != Kind.ACTION.value
        self.starts_choosing, self.hp_of_the_standing = self.fight.phase is Phase.CHOOSING, 0
        for fighter in self.fight.fighters:
            self.hp_of_the_standing |= self.hp_bits.bits_of(fighter.place) * fighter.in_fight
        self.keep_for_rewinding()

    def add_hp(self, key: int) -> None:
        for fighter in self.fight.fighters:
            fighter.hp |= self.hp_bits.hp_in(key, fighter.place)

    def count_endings(self) -> None:
        for end in range(self.endings.size):
            self.load(int(self.endings.keys[end]))
            self.tally.count(self.fight, self.endings.chances[end])

    @in_python
    def refuse(self) -> None:
        cause = ", as when a rule rolls again and again with no bound"
        raise TooLarge(
            "one turn of this fight can go too many ways to be solved exactly"
            + cause * runner_of(self.fight).too_many_forks
        )

    @in_python
    def keep_fled_hp(self) -> None:
        raise FledHpMatters

    def hp_used(self) -> int:
        """The bits of each HP that has been read or written since the step began."""
        raise NotImplementedError

    def bytes_of_contexts(self) -> int:
        raise NotImplementedError

    def number_context(self, path: int) -> int:
        """Of the fight as it stands, with the HP that a key holds taken out."""
        raise NotImplementedError

    def load_context(self, context: int) -> None:
        raise NotImplementedError

    def keep_for_rewinding(self) -> None:
        """With nobody's HP marked as used."""
        raise NotImplementedError

    def rewind(self) -> None:
        raise NotImplementedError
