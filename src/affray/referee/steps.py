"""A step: one command, and all that follows by itself until somebody has a choice to make."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from affray import limits
from affray.dice.stream import Stream
from affray.encounters.encounter import Encounter
from affray.errors import Illegal
from affray.kit import Fight, Fighter, Outcome, Phase, Side
from affray.kit.turns import play_by_tactics, play_on, take_action
from affray.referee.choices import choose
from affray.referee.game import Game
from affray.referee.log import Request, Roll, Sentence
from affray.referee.runner import Referee, RollWanted
from affray.referee.snapshot import copy_of

QUIET_TURNS = 20_000
"""So many turns with no choice to make and no change to anyone's health are a stalemate."""

ENDINGS = {
    Outcome.VICTORY: "Victory",
    Outcome.DEFEAT: "Defeat",
    Outcome.FLED: "The heroes have fled",
    Outcome.SUBMISSION: "Defeat by submission",
    Outcome.STALEMATE: "Stalemate",
}


class Command(NamedTuple):
    """Plain data, so that a step that waits for a roll can be saved."""

    name: str
    details: dict[str, Any]


COMMANDS: dict[str, Callable[..., None]] = {}


def command(carry_out: Callable[..., None]) -> Callable[..., Command]:
    """Calling the decorated function, without its referee, makes the Command that carries it out."""
    COMMANDS[carry_out.__name__] = carry_out
    return lambda **details: Command(carry_out.__name__, details)


@dataclass(frozen=True)
class Step:
    game: Game
    """As the step left it or, if it waits, as far as it got."""
    sentences: list[Sentence]
    rolls: list[Roll]
    waits_for: Request | None = None


def new_game(encounter: Encounter) -> Game:
    """The command `begin` takes it to its first choice."""
    return Game(encounter.new_fight(None))  # type: ignore[arg-type]


def take_step(
    game: Game,
    order: Command,
    stream: Stream,
    made: Sequence[Roll] = (),
    offered: Sequence[str] | None = None,
) -> Step:
    """`game` is never changed, and `stream` only if there is no error."""
    if game.is_finished:
        raise Illegal("the fight is over")
    referee = Referee(copy_of(game), Stream(stream.position), made, offered)
    waits_for = None
    try:
        COMMANDS[order.name](referee, **order.details)
        referee.close_offer()
        run_on(referee)
    except RollWanted as wanted:
        waits_for = wanted.request
    stream.position = referee.stream.position
    return Step(referee.game, referee.sentences, referee.rolls, waits_for)


@command
def begin(referee: Referee) -> None:
    pass


@command
def act(referee: Referee, move: str, target: str | None = None) -> None:
    fight = referee.game.fight
    acting(referee.game)
    take_action(fight, choose(fight, move, target).action)


@command
def auto(referee: Referee) -> None:
    acting(referee.game)
    play_by_tactics(referee.game.fight)


@command
def call_stalemate(referee: Referee) -> None:
    referee.game.fight.outcome = Outcome.STALEMATE


def acting(game: Game) -> Fighter:
    if game.actor is None:
        raise Illegal("the fight is over" if game.is_finished else "it is nobody's turn")
    return game.actor


def run_on(referee: Referee) -> None:
    game, fight = referee.game, referee.game.fight
    idle_rounds = -1
    while not fight.is_over and fight.phase is not Phase.CHOOSING:
        if fight.phase is Phase.BETWEEN_ROUNDS:
            idle_rounds += 1
            if is_stalemate(game, referee.stream, idle_rounds, automatic=()):
                fight.outcome = Outcome.STALEMATE
                break
            begin_round(referee)
        play_on(fight)
    referee.notice_enemies()
    if fight.outcome is not None:
        referee.say("Ended", ENDINGS[fight.outcome] + " in round {round}.", round=game.round)
        game.ruleset.reward(fight)
        game.is_finished = True


def begin_round(referee: Referee) -> None:
    game, fight = referee.game, referee.game.fight
    referee.notice_enemies()
    game.round += 1
    game.initiative = {fighter.name: game.ruleset.initiative(fight, fighter) for fighter in fight.fighters}
    referee.say("RoundBegan", "Round {round}", round=game.round)


class _LookAhead(Referee):
    def hear(self, event: Any) -> None:
        self.rolls.clear()


def is_stalemate(game: Game, stream: Stream, rounds: int, automatic: Collection[Side]) -> bool:
    """Whether to stop after `rounds` in which no person chose. Now and then, it plays ahead to see."""
    if rounds >= limits.ROUNDS or rounds.bit_count() != 1:
        return rounds >= limits.ROUNDS
    ahead = copy_of(game)
    ahead.own_dice = []
    fight = _LookAhead(ahead, Stream(stream.position)).game.fight
    health = _health(fight)
    for _ in range(QUIET_TURNS):
        if fight.phase is not Phase.CHOOSING:
            play_on(fight)
        elif fight.actor.side in automatic:
            play_by_tactics(fight)
        else:
            return False
        if _health(fight) != health:
            return False
    return True


def _health(fight: Fight[Any]) -> object:
    return fight.outcome, [(fighter.hp, fighter.status) for fighter in fight.fighters]
