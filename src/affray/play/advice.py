"""What a careless side, or one at its best, does next. That can take seconds, so it is asked for in
plain data, and can be worked out on another thread or in another process."""

from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from affray.campaign.positions import Position, Unfinished
from affray.dice.stream import Stream
from affray.engine.job import Job, run_with_progress
from affray.errors import BadRules
from affray.kit import Choice, Fighter
from affray.kit.levels import Levels
from affray.referee import steps
from affray.referee.game import Game
from affray.referee.questions import in_words
from affray.referee.runner import DiceSource, Referee
from affray.referee.snapshot import SetUp, copy_of

if TYPE_CHECKING:
    from affray.engine.adviser import Adviser

ROLLS_WITH_RESULTS = ("total", "grade", "margin", "grade_of_margin", "successes", "faces", "faces_in_order")


class Assumptions(NamedTuple):
    """What is learned of best play holds for as long as these stay the same."""

    levels: Levels
    fight: int
    edition: Hashable
    """It changes with the GM's edits."""

    def adviser(self) -> "Adviser":
        adviser = _adviser_for(self.fight, self.levels)
        adviser.edition = self.edition
        return adviser


@lru_cache(maxsize=8)
def _adviser_for(fight: int, levels: Levels) -> "Adviser":
    from affray.engine.adviser import Adviser  # imports Numba, which the table's own process does without

    return Adviser(levels)


class Consultation(NamedTuple):
    revision: str
    assumptions: Assumptions
    about: Position | Unfinished
    """An action, or a decision in the middle of a step."""
    seed: int


class Advice(NamedTuple):
    consultation: Consultation
    choice: steps.Command | str
    """The action, or the answer."""
    learned_from: int | None
    """So many fights, if it is best play that was learned and not solved."""


def advise(job: Job, consultation: Consultation) -> Iterator[Advice]:
    """It yields once."""
    _, assumptions, about, seed = consultation
    adviser = assumptions.adviser()
    if isinstance(about, Position):
        yield Advice(consultation, *action_for(about.game(), adviser, seed, job))
    else:
        before = about.before.game()
        dice = DiceSource(Stream(), made=about.rolls, answered=about.answers)
        yield Advice(
            consultation, answer_for(before, about.command, dice, adviser, seed, job), adviser.learned_from
        )


def work_out(consultation: Consultation) -> Advice:
    """Here and now, though Ctrl-C can stop it."""
    return run_with_progress(lambda job: next(advise(job, consultation)))


def seed_for(game: Game, stream: Stream) -> int:
    """So that a fight's own seed gives its careless choices too."""
    return hash((stream.position, game.round, game.fight.turn)) % 2**63


def learned_not_solved(fights: int) -> str:
    return f"Best play here is learned from {fights:,} fights, not solved, so it may fall short of the true best."


def action_for(game: Game, adviser: "Adviser", seed: int, job: Job) -> tuple[steps.Command, int | None]:
    (move, target), learned_from = adviser.choose(game.fight, game.round, seed, job)
    return steps.act(move=move.name, target=target and target.name), learned_from


def answer_for(
    before: Game, command: steps.Command, dice: DiceSource, adviser: "Adviser", seed: int, job: Job
) -> str:
    """To the first question in the step that `dice` have no answer for."""
    from affray.engine.question import Decision

    referee = Referee(copy_of(before), dice)
    listener: Any = _Listener(referee)
    now = referee.game
    now.fight.runner = listener
    try:
        steps.carry_out(referee, command)
    except _Reached as reached:
        decision = Decision(*reached.args, results=listener.results)  # type: ignore[misc]
        number = decision.usual
        if SetUp.of(now) == SetUp.of(before):  # nothing is learned of an edit that is only half made
            number = adviser.answer(before.fight, now.fight, decision, now.round, seed, job)
        return in_words(decision.answers[number])
    raise BadRules("the rules no longer ask the question that the fight is waiting on: undo that step")


class _Reached(BaseException):
    pass


class _Listener:
    """Between the rules and a referee, it notes what each roll gives them, and stops at a new question."""

    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self.results: list[int] = []

    def decide(self, who: Fighter, why: Choice, answers: Sequence[Any], usual: int) -> int:
        if not self._referee.answered:
            raise _Reached(who, why, answers, usual)
        return self._referee.decide(who, why, answers, usual)

    def __getattr__(self, name: str) -> Any:
        def noting(*arguments: object) -> Any:
            result = method(*arguments)
            faces = [result] if isinstance(result, int) else result
            self.results += faces[::-1] if name == "faces_in_order" else faces
            return result

        method = getattr(self._referee, name)
        return noting if name in ROLLS_WITH_RESULTS else method
