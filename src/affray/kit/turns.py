"""Rounds and turns, the same for every ruleset and every runner."""

from collections.abc import Callable
from typing import Any

from affray import limits
from affray.kit.arrivals import call_next_wave, count_round
from affray.kit.events import NOTHING_MORE
from affray.kit.fight import F, Fight, Phase

PLACES = 1 << limits.FIGHTERS.bit_length()
FIRST_RANK = -(2**62)


def play_step(fight: Fight[F], choose: Callable[[Any], Any]) -> F:
    """Move the fight on, past at most one action. Every runner plays by calling this again and again.

    `choose(fight)` gives the action of whoever is to act, or None to leave the fight waiting for it.
    The result is the fighter whose turn it is or was, even if it could not act.
    """
    phase = fight.phase
    if phase is not Phase.BETWEEN_TURNS:
        if phase is Phase.OPENING:
            _open(fight)
            return fight.actor
        if phase is Phase.BETWEEN_ROUNDS:
            _begin_round(fight)
    actor = fight.actor
    action = choose(fight) if phase is Phase.CHOOSING or _begin_turn(fight, actor) else None
    if action is not None:
        fight.ruleset.act(fight, actor, action)
        if fight.arrival_clock:
            call_next_wave(fight)
        if fight.is_over or not actor.in_fight or not fight.ruleset.acts_again(fight, actor):
            end_turn(fight, actor)
    if fight.arrival_clock and fight.is_over:
        call_next_wave(fight)
    fight.tell(NOTHING_MORE)
    return actor


def by_tactics(fight: Fight[F]) -> Any:
    action = fight.plan
    if action is None:
        action = fight.ruleset.tactics(fight, fight.actor)
        assert action is not None
    else:
        fight.plan = None
    return action


def by_nobody(fight: Fight[F]) -> None:
    return None


def _open(fight: Fight[F]) -> None:
    for fighter in fight.fighters:
        if fighter.in_fight:
            fight.ruleset.arrive(fight, fighter)
    fight.ruleset.begin_fight(fight)
    fight.tell(NOTHING_MORE)
    fight.phase = Phase.BETWEEN_ROUNDS


def _begin_round(fight: Fight[F]) -> None:
    fight.runner.begin_round()
    if fight.arrival_clock:
        count_round(fight)
    sort_by_initiative(fight)
    make_moves(fight.order, fight.moved)
    fight.ruleset.begin_round(fight)
    pass_turn_to(fight, 0)


def _begin_turn(fight: Fight[F], fighter: F) -> bool:
    """Whether it gets to act."""
    if fight.is_over:
        return False
    if fight.ruleset.begin_turn(fight, fighter) and fighter.in_fight and not fight.is_over:
        fight.phase = Phase.CHOOSING
        return True
    end_turn(fight, fighter)
    return False


def end_turn(fight: Fight[F], fighter: F) -> None:
    if fighter.in_fight and not fight.is_over:
        fight.ruleset.end_turn(fight, fighter)
    pass_turn_to(fight, fight.turn + 1)


def pass_turn_to(fight: Fight[F], turn: int) -> None:
    turn = next_turn_from(fight, turn)
    if turn < len(fight.order):
        fight.turn, fight.phase = turn, Phase.BETWEEN_TURNS
    else:
        fight.turn, fight.phase = 0, Phase.BETWEEN_ROUNDS


def next_turn_from(fight: Fight[F], turn: int) -> int:
    """The first place in the order, from that one on, of one who is in the fight. With none, it is past the last."""
    while turn < len(fight.order) and not fight.order[turn].in_fight:
        turn += 1
    return turn


def sort_by_initiative(fight: Fight[F]) -> None:
    """By insertion, since last round's order is nearly always still right."""
    order, last_rank = fight.order, FIRST_RANK
    for turn in range(len(order)):
        fighter = order[turn]
        own_rank = rank(fight, fighter)
        if own_rank < last_rank:
            while turn > 0 and own_rank < rank(fight, order[turn - 1]):
                order[turn] = order[turn - 1]
                turn -= 1
            order[turn] = fighter
        last_rank = max(last_rank, own_rank)


def make_moves(order: list[F], moved: list[F]) -> None:
    """Rearrange `order` as the GM has."""
    for pair in range(len(moved) // 2):
        fighter, leader = moved[2 * pair], moved[2 * pair + 1]
        for turn in range(len(order) - 1):
            if order[turn] is fighter:
                order[turn], order[turn + 1] = order[turn + 1], fighter
        turn = len(order) - 1
        while turn > 0 and order[turn - 1] is not leader:
            order[turn], order[turn - 1] = order[turn - 1], fighter
            turn -= 1


def rank(fight: Fight[F], fighter: F) -> int:
    """The lowest goes first."""
    return fighter.place - PLACES * fight.ruleset.initiative(fight, fighter)
