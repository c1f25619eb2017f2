"""Edits to who acts, and when."""

from affray.dice.stream import Stream
from affray.errors import BadInput
from affray.kit import Side, look_up
from affray.kit.turns import end_turn, pass_turn_to
from affray.referee.game import Game
from affray.referee.hand.editing import edit, in_the_fight, prose
from affray.referee.runner import DiceSource, Referee
from affray.referee.snapshot import copy_of, state_of
from affray.referee.steps import acting
from affray.spelling import fold_key

PLACES = {
    "first": "first in the order",
    "last": "last in the order",
    "before": "before {other}",
    "after": "after {other}",
    "back": "where the rules put it in the order",
}


@edit
def surprise(referee: Referee, side: str) -> None:
    """For the rest of this round, only `side` acts."""
    fight, favoured, actor = referee.game.fight, Side.named(side), acting(referee.game)
    referee.say("GM", "The {side} have surprise: nobody else acts for the rest of this round.", side=favoured)
    done, to_come = fight.order[: fight.turn], fight.order[fight.turn :]
    done += [fighter for fighter in to_come if fighter.side is not favoured]
    fight.order = done + [fighter for fighter in to_come if fighter.side is favoured]
    fight.turn = len(done)
    if actor.side is not favoured:
        fight.ruleset.end_turn(fight, actor)
        pass_turn_to(fight, fight.turn)


@edit
def move(referee: Referee, who: str, where: str, other: str | None = None) -> None:
    """To a new place in the order, for good. Nobody gains or loses a turn by it."""
    game, fight, fighter = referee.game, referee.game.fight, in_the_fight(referee, who)
    place = look_up(where, PLACES, "place")
    if ("{other}" in place) != (other is not None):
        raise BadInput("give first, last or back, or else before or after and another fighter")
    beside = None if other is None else in_the_fight(referee, other)
    if beside is fighter:
        raise BadInput(f"{fighter.name} cannot go {fold_key(where)} itself")
    if fold_key(where) == "back":
        pairs = zip(fight.moved[::2], fight.moved[1::2], strict=True)
        fight.moved = [one for pair in pairs if pair[0] is not fighter for one in pair]
    else:
        others = [one for one in game.standing_order() if one is not fighter]
        at = others.index(beside) if beside else 0
        ahead = others[: {"first": 0, "last": len(others), "before": at, "after": at + 1}[fold_key(where)]]
        fight.moved += [fighter, ahead[-1] if ahead else fighter]
    referee.say("GM", f"{{fighter}} now goes {place}.", fighter=fighter, other=beside)
    if actor := game.actor:
        start = fight.turn + (not _can_begin_turn_again(game))
        fight.order[start:] = sorted(fight.order[start:], key=game.standing_order().index)
        if fight.actor is not actor:
            pass_turn_to(fight, fight.turn)


@edit
def improvise(referee: Referee, text: str) -> None:
    """The acting fighter spends its turn on something that the rules do not cover."""
    actor = acting(referee.game)
    referee.say("Improvised", "{actor} improvises: {text}", actor=actor, text=prose(text))
    end_turn(referee.game.fight, actor)


def _can_begin_turn_again(game: Game) -> bool:
    """Whether the acting fighter could give way, and come to its turn later with no effect twice over."""
    trial = Referee(copy_of(game), DiceSource(Stream()))
    fight = trial.game.fight
    acts = fight.ruleset.begin_turn(fight, fight.actor)
    return acts and not (trial.rolls or trial.answers) and state_of(trial.game) == state_of(game)
