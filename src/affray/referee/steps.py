"""A step: one command, and all that follows by itself until somebody has a choice to make."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from affray import limits
from affray.dice.stream import Stream
from affray.encounters.encounter import Encounter
from affray.errors import AffrayError, Illegal
from affray.kit import Fight, Fighter, Outcome, Phase, Side
from affray.kit.turns import by_nobody, by_tactics, play_step
from affray.plugins.tracing import traced
from affray.referee.choices import choose, read_option
from affray.referee.game import Game
from affray.referee.log import ENDINGS, Request, Roll, Sentence
from affray.referee.questions import Answered, Question
from affray.referee.runner import AnswerWanted, DiceSource, OwnDice, Referee, RollWanted
from affray.referee.snapshot import copy_of
from affray.spelling import listing

QUIET_TURNS = 20_000
"""So many turns with no choice to make and no change to anyone's health are a stalemate."""
QUIET_ROUNDS = 50
"""The same, for sides that do not play by standard tactics, and so cannot be played ahead."""
STEPS_TO_FORESEE = 600


class Command(NamedTuple):
    """Plain data, so that a step that waits for a roll or an answer can be saved."""

    name: str
    details: dict[str, Any]


ACTIONS = ("begin", "act", "auto")
"""The commands that are play by the rules. All others are the GM's edits."""

COMMANDS: dict[str, Callable[..., None]] = {}


def command(function: Callable[..., None]) -> Callable[..., Command]:
    """Calling the decorated function, without its referee, makes the Command that carries it out."""
    COMMANDS[function.__name__] = function
    return lambda **details: Command(function.__name__, details)


@dataclass(frozen=True)
class Step:
    game: Game
    """As the step left it or, if it waits, as far as it got."""
    sentences: list[Sentence]
    rolls: list[Roll]
    waits_for: Request | None = None
    asks: Question | None = None
    answers: list[Answered] = field(default_factory=list)
    spare: list[str] = field(default_factory=list)
    """Dice that were offered, and not yet used when it stopped to ask."""


def new_game(encounter: Encounter) -> Game:
    """The command `begin` takes it to its first choice."""
    fight = encounter.new_fight(None)  # type: ignore[arg-type]
    members = zip(fight.heroes, encounter.party, strict=False)
    party = {hero.name: member.key for hero, member in members if member.key}
    return Game(fight, secret=encounter.secret, party=party)


def take_step(game: Game, order: Command, dice: DiceSource) -> Step:
    """`game` is never changed, and the stream of dice only if there is no error."""
    if game.is_finished:
        raise Illegal("the fight is over")
    return _step_in_place(copy_of(game), order, dice)


def _step_in_place(game: Game, order: Command, dice: DiceSource) -> Step:
    referee = Referee(game, dice)
    waits_for, asks, spare = None, None, []
    try:
        carry_out(referee, order)
    except RollWanted as wanted:
        waits_for = wanted.request
    except AnswerWanted as wanted:
        asks, spare = wanted.question, list(referee.offered or referee.spare)
    dice.stream.move_to(referee.stream.position)
    return Step(referee.game, referee.sentences, referee.rolls, waits_for, asks, referee.answers, spare)


def carry_out(referee: Referee, order: Command) -> None:
    with traced(referee.game.ruleset):
        COMMANDS[order.name](referee, **order.details)
        referee.close_offer()
        run_on(referee)
        referee.close_offer()


@command
def begin(referee: Referee) -> None:
    pass


@command
def act(referee: Referee, move: str, target: str | None = None) -> None:
    acting(referee.game)
    play_step(referee.game.fight, lambda fight: choose(fight, move, target).action)


@command
def auto(referee: Referee, whole_turn: bool = False) -> None:
    game = referee.game
    acting(game)
    for _ in range(limits.ACTIONS_IN_A_TURN if whole_turn else 1):
        if game.actor:
            play_step(game.fight, by_tactics)


@command
def end(referee: Referee, outcome: str | None = None) -> None:
    """With no outcome, a victory that awaits the GM's word stands, and any other fight is a stalemate."""
    game, fight = referee.game, referee.game.fight
    fight.outcome = Outcome.named(outcome) if outcome else fight.outcome or Outcome.STALEMATE
    game.secret = ()


def acting(game: Game) -> Fighter:
    if game.actor is None:
        raise Illegal("the fight is over" if game.is_finished else verdict_wanted(game))
    return game.actor


def verdict_wanted(game: Game) -> str:
    waiting = listing((sheet.name for sheet in game.secret), "and")
    return f"no enemy is left in the fight, but for the secret {waiting}: reveal one, or end the fight"


def order_for(game: Game, words: str) -> Command:
    acting(game)
    move, target = read_option(game.fight, words)
    return act(move=move.name, target=target and target.name)


class Autopilot:
    """Plays some sides by tactics, and ends a fight in which they alone would go on for ever."""

    def __init__(self, sides: Iterable[Side] = ()) -> None:
        self.sides = set(sides)
        self.is_standard = True
        self._round = self._rounds_alone = 0
        self._last_change: tuple[object, int] = None, 0

    def order(self, game: Game, stream: Stream) -> Command | None:
        """None if it is for a person to act."""
        if game.actor is None or game.actor.side not in self.sides:
            self._round, self._rounds_alone = game.round, 0
            return None
        is_new_round, self._round = game.round != self._round, game.round
        self._rounds_alone += is_new_round
        return end() if is_new_round and self._is_stuck(game, stream) else auto()

    def _is_stuck(self, game: Game, stream: Stream) -> bool:
        alone = self._rounds_alone
        if self.is_standard:
            return is_stalemate(game, stream, alone, self.sides)
        if self._last_change[0] != (health := _health(game.fight)) or alone == 1:
            self._last_change = health, alone
        return alone - self._last_change[1] >= QUIET_ROUNDS or alone > limits.ROUNDS


class Advisers(NamedTuple):
    """In place of standard tactics."""

    action: Callable[[Game], Command]
    answer: Callable[[Game, Command, DiceSource], str] | None
    """Takes a step as far as it has got. None if the dice's own answerer gives every answer."""


def play_out(
    game: Game,
    dice: DiceSource,
    ask: Callable[[Request], Roll] | None = None,
    advisers: Advisers | None = None,
) -> Iterator[Step]:
    """A whole fight by tactics, in which nobody secret is revealed. No sentence is given twice.

    The `game` is used up, and so is each step's when the next is taken.
    """
    autopilot, order, told, so_far = Autopilot(Side), begin(), 0, dice
    autopilot.is_standard = advisers is None
    answer = advisers and advisers.answer
    # Only a step that waits is run again, and copying a large game costs far more than a step does.
    run = take_step if ask or answer else _step_in_place
    while not game.is_finished:
        step = run(game, order, so_far)
        yield replace(step, sentences=step.sentences[told:])
        so_far, told = replace(dice, made=step.rolls, answered=step.answers), len(step.sentences)
        if step.waits_for and ask:
            so_far = replace(so_far, made=[*step.rolls, ask(step.waits_for)])
        elif step.asks and answer:
            answered = Answered(step.asks.who, step.asks.why, answer(game, order, so_far))
            so_far = replace(so_far, answered=[*step.answers, answered])
        else:
            game, so_far, told = step.game, dice, 0
            order = autopilot.order(game, dice.stream) or end()
            order = advisers.action(game) if advisers and order.name == "auto" else order


def run_on(referee: Referee) -> None:
    game, fight = referee.game, referee.game.fight
    idle_rounds = -1
    while not fight.is_over and fight.phase is not Phase.CHOOSING:
        if fight.phase is Phase.BETWEEN_ROUNDS:
            idle_rounds += 1
            if is_stalemate(game, referee.stream, idle_rounds, automatic=()):
                fight.outcome = Outcome.STALEMATE
                break
        play_step(fight, by_nobody)
    referee.notice_enemies()
    if fight.outcome is not None and not (fight.outcome is Outcome.VICTORY and game.secret):
        referee.say("Ended", ENDINGS[fight.outcome.key] + " in round {round}.", round=game.round)
        game.ruleset.reward(fight)
        referee.tell_rolls()
        game.is_finished = True


class _RoundIsOver(BaseException):
    pass


def replay_to_end_of(
    round_number: int, game: Game, order: Command, told: Sequence[Sentence], answered: Sequence[Answered]
) -> Game | None:
    """The game in the middle of a past step, as that round ended. None if the rules now tell it otherwise."""

    class Replay(Referee):
        def begin_round(self) -> None:
            if self.game.round == round_number:
                raise _RoundIsOver
            super().begin_round()

    rolls = [roll for sentence in told for roll in sentence.rolls]
    referee = Replay(copy_of(game), DiceSource(Stream(), OwnDice(everyone=True), rolls, answered=answered))
    with suppress(RollWanted, AffrayError):
        try:
            carry_out(referee, order)
        except _RoundIsOver:
            if referee.sentences == list(told[: len(referee.sentences)]):
                return referee.game
    return None


class _LookAhead(Referee):
    def begin_round(self) -> None:
        pass

    def hear(self, event: Any) -> None:
        self.rolls.clear()
        self.results.clear()

    def tell_rolls(self) -> None:
        pass

    def tell_answer(self) -> None:
        pass


def likely_questions(game: Game) -> list[Question]:
    """Those that come up when the fight is played ahead by tactics."""
    found: list[Question] = []

    def note(who: Fighter, question: Question) -> str:
        found.append(question)
        return question.answers[len(found) % len(question.answers)]  # an unusual answer may lead to more

    steps_left, stream = STEPS_TO_FORESEE, Stream()
    with suppress(AffrayError), traced(game.ruleset):
        while steps_left > 0:
            referee = _LookAhead(copy_of(game), DiceSource(stream, answerer=note))
            fight, stream, steps_left = referee.game.fight, referee.stream, steps_left - 20
            while steps_left > 0 and not fight.is_over:
                play_step(fight, by_tactics)
                steps_left -= 1
    return found


def is_stalemate(game: Game, stream: Stream, rounds: int, automatic: Collection[Side]) -> bool:
    """Whether to stop after `rounds` in which no person chose. Now and then, it plays ahead to see."""
    if rounds > limits.ROUNDS or rounds.bit_count() != 1 or game.fight.is_over:
        return rounds > limits.ROUNDS
    fight = _LookAhead(copy_of(game), DiceSource(stream)).game.fight
    health = _health(fight)
    for _ in range(QUIET_TURNS):
        is_choosing = fight.phase is Phase.CHOOSING
        if is_choosing and fight.actor.side not in automatic:
            return False
        play_step(fight, by_tactics if is_choosing else by_nobody)
        if _health(fight) != health:
            return False
    return True


def _health(fight: Fight[Any]) -> object:
    return fight.outcome, [(fighter.hp, fighter.status) for fighter in fight.fighters]
