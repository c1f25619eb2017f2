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
    if fight.phase is Phase.OPENING:
        for fighter in fight.fighters:
            if fighter.in_fight:
                fight.ruleset.arrive(fight, fighter)
        fight.ruleset.begin_fight(fight)
        fight.tell(NOTHING_MORE)
        fight.phase = Phase.BETWEEN_ROUNDS
        return fight.actor
    actor = fight.actor if fight.phase is Phase.CHOOSING else _begin_turn(fight)
    action = choose(fight) if fight.phase is Phase.CHOOSING else None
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


def _begin_turn(fight: Fight[F]) -> F:
    if fight.phase is Phase.BETWEEN_ROUNDS:
        fight.runner.begin_round()
        if fight.arrival_clock:
            count_round(fight)
        sort_by_initiative(fight)
        make_moves(fight.order, fight.moved)
        fight.ruleset.begin_round(fight)
        pass_turn_to(fight, 0)
    fighter = fight.actor
    if not fight.is_over:
        if fight.ruleset.begin_turn(fight, fighter) and fighter.in_fight and not fight.is_over:
            fight.phase = Phase.CHOOSING
        else:
            end_turn(fight, fighter)
    return fighter


def end_turn(fight: Fight[F], fighter: F) -> None:
    if fighter.in_fight and not fight.is_over:
        fight.ruleset.end_turn(fight, fighter)
    pass_turn_to(fight, fight.turn + 1)


def pass_turn_to(fight: Fight[F], turn: int) -> None:
    order = fight.order
    while turn < len(order) and not order[turn].in_fight:
        turn += 1
    if turn < len(order):
        fight.turn, fight.phase = turn, Phase.BETWEEN_TURNS
    else:
        fight.turn, fight.phase = 0, Phase.BETWEEN_ROUNDS


def sort_by_initiative(fight: Fight[F]) -> None:
    """An insertion sort, after a look at whether last round's order is still right, as it nearly always is."""
    order, in_order, last_rank = fight.order, True, FIRST_RANK
    for fighter in order:
        in_order &= rank(fight, fighter) > last_rank
        last_rank = rank(fight, fighter)
    for unsorted in range(0 if in_order else len(order)):
        fighter, turn = order[unsorted], unsorted
        while turn > 0 and rank(fight, fighter) < rank(fight, order[turn - 1]):
            order[turn], order[turn - 1] = order[turn - 1], fighter
            turn -= 1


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
