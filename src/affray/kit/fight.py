"""The state of a fight, and what rules can ask of it. A ruleset subclasses `Fight`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import auto
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from affray.dice import Dice, Table
from affray.dice.table import Band
from affray.kit.choice import Choice
from affray.kit.events import Arrived, Arriving, Defeated, Healed, Hurt
from affray.kit.fighter import Fighter, Status
from affray.kit.forms import Form

if TYPE_CHECKING:
    from affray.kit.ruleset import Ruleset


class Outcome(Choice):
    VICTORY = auto()
    DEFEAT = auto()
    FLED = auto()
    SUBMISSION = auto()
    STALEMATE = auto()


class Phase(Choice):
    OPENING = auto()
    BETWEEN_ROUNDS = auto()
    BETWEEN_TURNS = auto()
    CHOOSING = auto()


F = TypeVar("F", bound=Fighter)
Answer = TypeVar("Answer")


class Runner(Protocol):
    """Supplies a fight's dice and decisions, and hears its events: the referee, the simulator or the solver."""

    def begin_round(self) -> None: ...
    def announce(self, why: Choice | str, who: Fighter | None, against: Fighter | None) -> None: ...
    def total(self, dice: Dice) -> int: ...
    def grade(self, dice: Dice, marks: tuple[int, ...]) -> int: ...
    def successes(self, dice: Dice, needed: int) -> int: ...
    def band(self, table: Table[Band]) -> Band: ...
    def faces(self, dice: Dice) -> list[int]: ...
    def faces_in_order(self, dice: Dice) -> list[int]: ...
    def margin(self, dice: Dice, theirs: Dice) -> int: ...
    def grade_of_margin(self, dice: Dice, theirs: Dice, marks: tuple[int, ...]) -> int: ...
    def decide(self, who: Fighter, why: Choice | str, answers: Sequence[Any], usual: int) -> int: ...
    def hear(self, event: Any) -> None: ...


class Action(Protocol):
    """Stands for the ruleset's own named tuple."""


@dataclass(eq=False, kw_only=True)
class Fight(Generic[F]):
    """There is no round number here: states that differ only in it must count as one for the solver."""

    ruleset: "Ruleset"
    runner: Runner
    rules: Form
    scene: Form
    fighters: tuple[F, ...]
    heroes: tuple[F, ...]
    enemies: tuple[F, ...]
    order: list[F]
    moved: list[F] = field(default_factory=list)
    """In pairs: one whom the GM has moved in the order, and whom it follows, or itself if it goes first."""
    turn: int = 0
    """The place in `order` of the fighter whose turn it is, or whose turn is next."""
    phase: Phase = Phase.OPENING
    outcome: Outcome | None = None
    gold: int = 0
    """What the heroes have won."""
    arrival_clock: int = 0
    """The number of the next round, for as long as someone is still to arrive in a round. Otherwise 0."""
    plan: Action | None = None
    """For the odds of one action: the next choice is this, whatever tactics would choose."""

    @property
    def is_over(self) -> bool:
        return self.outcome is not None

    @property
    def actor(self) -> F:
        return self.order[self.turn]

    def foes_of(self, fighter: F) -> tuple[F, ...]:
        """The other side in listed order, with those who have left the fight or not yet joined it."""
        return self.enemies if fighter.is_hero else self.heroes

    def side_of(self, fighter: F) -> tuple[F, ...]:
        return self.heroes if fighter.is_hero else self.enemies

    def one_of_each_kind(self, fighters: tuple[F, ...]) -> list[F]:
        """For checks, which need not say the same of Guard 1 and Guard 2."""
        return list({fighter.sheet.name: fighter for fighter in fighters}.values())

    def roll(self, dice: Dice, why: Choice | str, who: F | None, against: F | None = None) -> int:
        """The total of `dice`, rolled by `who`, or by the GM if that is None.

        The GM also makes any roll `against` an enemy that the players have not yet seen.
        """
        self.runner.announce(why, who, against)
        return self.runner.total(dice)

    def roll_at_least(
        self, dice: Dice, needed: int, why: Choice | str, who: F | None, against: F | None = None
    ) -> bool:
        """Prefer this to comparing a total: the solver then follows two branches, not one a face."""
        return self.roll_grade(dice, (needed,), why, who, against) == 1

    def roll_grade(
        self, dice: Dice, marks: tuple[int, ...], why: Choice | str, who: F | None, against: F | None = None
    ) -> int:
        """How many of the `marks` the total reaches: with (12, 20), 0 is a miss, 1 a hit and 2 a critical."""
        self.runner.announce(why, who, against)
        return self.runner.grade(dice, marks)

    def roll_successes(
        self, dice: Dice, needed: int, why: Choice | str, who: F | None, against: F | None = None
    ) -> int:
        """How many of the dice show `needed` or more."""
        self.runner.announce(why, who, against)
        return self.runner.successes(dice, needed)

    def roll_table(
        self, table: Table[Band], why: Choice | str, who: F | None, against: F | None = None
    ) -> Band:
        self.runner.announce(why, who, against)
        return self.runner.band(table)

    def roll_faces(
        self, dice: Dice, why: Choice | str, who: F | None, against: F | None = None
    ) -> tuple[int, ...]:
        """Each die, as they were rolled. Where that order does not matter, prefer `roll_in_order`."""
        self.runner.announce(why, who, against)
        return tuple(self.runner.faces(dice))

    def roll_in_order(
        self, dice: Dice, why: Choice | str, who: F | None, against: F | None = None
    ) -> list[int]:
        """Each die, from the highest down. The solver follows 56 results of 3d6, and not 216."""
        self.runner.announce(why, who, against)
        return self.runner.faces_in_order(dice)

    def roll_opposed(self, dice: Dice, theirs: Dice, why: Choice | str, who: F | None, foe: F | None) -> int:
        """The margin: what `who` rolls on `dice`, less what `foe` then rolls on `theirs`."""
        self.runner.announce(why, who, foe)
        return self.runner.margin(dice, theirs)

    def roll_opposed_grade(
        self,
        dice: Dice,
        theirs: Dice,
        marks: tuple[int, ...],
        why: Choice | str,
        who: F | None,
        foe: F | None,
    ) -> int:
        """How many of the `marks` the margin reaches: with (0, 1), 0 is a loss, 1 a tie and 2 a win."""
        self.runner.announce(why, who, foe)
        return self.runner.grade_of_margin(dice, theirs, marks)

    def ask(
        self, who: F, why: Choice | str, answers: Iterable[Answer], default: Answer | None = None
    ) -> Answer:
        """The one that `who` picks of some words, Choices, numbers or fighters. Standard tactics pick the
        `default`, or else the first. Nobody is asked where there is only one."""
        offered, usual = list(answers), 0
        for number, answer in enumerate(offered):
            usual = number if answer == default else usual
        return offered[self.runner.decide(who, why, offered, usual) if len(offered) > 1 else 0]

    def ask_whether(self, who: F, why: Choice | str, default: bool = True) -> bool:
        return self.ask(who, why, (True, False), bool(default))

    def tell(self, event: Any) -> None:
        """Report what just happened: a sentence, or an event with the dice before it. Compiled, it is free."""
        self.runner.hear(event)

    def lose_hp(self, fighter: F, damage: int, named: bool = False) -> None:
        """`named` if the sentence before was about someone else."""
        before, damage = fighter.hp, max(0, damage)
        fighter.hp = max(0, before - damage)
        self.tell(Hurt(fighter, damage, before, named))

    def hurt(self, fighter: F, damage: int, named: bool = False) -> None:
        """As `lose_hp`, and at 0 HP it is defeated."""
        self.lose_hp(fighter, damage, named)
        if fighter.hp == 0:
            self.tell(Defeated(fighter))
            self.take_out(fighter, Status.DEFEATED)

    def heal(self, fighter: F, amount: int) -> None:
        before = fighter.hp
        fighter.hp = max(before, min(fighter.sheet.hp, before + amount))
        self.tell(Healed(fighter, fighter.hp - before, before))

    def take_out(self, fighter: F, status: Status) -> None:
        """The fighter leaves. If it was the last of its side, the fight ends."""
        fighter.status = status
        if not self.is_over:
            self.outcome = self.outcome_if_beaten(self.side_of(fighter))

    def summon(self, summoner: F) -> F | None:
        """Bring in the next of its reserves, if it has one left."""
        for reserve in summoner.reserves:
            if reserve.is_in_reserve:
                newcomer = self.fighters[reserve.place]
                self.bring_in(newcomer)
                return newcomer
        return None

    def bring_in(self, fighter: F) -> None:
        """From reserve. If the fight had just ended for want of anyone on its side, it goes on."""
        if self.is_over and self.outcome is self.outcome_if_beaten(self.side_of(fighter)):
            self.outcome = self.outcome_if_beaten(self.foes_of(fighter))
        fighter.status = Status.STANDING
        self.tell(Arriving(fighter))
        self.ruleset.arrive(self, fighter)
        self.tell(Arrived(fighter))

    def outcome_if_beaten(self, side: tuple[F, ...]) -> Outcome | None:
        anyone_fled = False
        for fighter in side:
            if fighter.in_fight:
                return None
            anyone_fled |= fighter.status is Status.FLED
        if not side[0].is_hero:
            return Outcome.VICTORY
        return Outcome.FLED if anyone_fled else Outcome.DEFEAT
