"""Rounds and turns, the same for every ruleset and every runner."""

from typing import Any

from affray.kit.fight import F, Fight, Phase


def play_on(fight: Fight[F]) -> None:
    """One step of a fight in which nobody is choosing. It never passes more than one turn."""
    if fight.phase is Phase.OPENING:
        fight.ruleset.begin_fight(fight)
        fight.phase = Phase.BETWEEN_ROUNDS
    else:
        begin_next_turn(fight)


def begin_next_turn(fight: Fight[F]) -> F:
    """Gives the fighter whose turn it is or, if it cannot act, was."""
    if fight.phase is Phase.BETWEEN_ROUNDS:
        sort_by_initiative(fight)
        fight.ruleset.begin_round(fight)
        pass_turn_to(fight, 0)
    fighter = fight.actor
    if not fight.is_over:
        if fight.ruleset.begin_turn(fight, fighter) and fighter.in_fight and not fight.is_over:
            fight.phase = Phase.CHOOSING
        else:
            end_turn(fight, fighter)
    return fighter


def take_action(fight: Fight[F], action: Any) -> None:
    actor = fight.actor
    fight.ruleset.act(fight, actor, action)
    if fight.is_over or not actor.in_fight or not fight.ruleset.acts_again(fight, actor):
        end_turn(fight, actor)


def play_by_tactics(fight: Fight[F]) -> None:
    """One step, with any choice in it left to the ruleset's tactics."""
    if fight.phase is not Phase.CHOOSING:
        play_on(fight)
    if fight.phase is Phase.CHOOSING:
        action = fight.plan
        if action is None:
            action = fight.ruleset.tactics(fight, fight.actor)
        else:
            fight.plan = None
        take_action(fight, action)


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
    """An insertion sort, since last round's order is nearly always still right."""
    order = fight.order
    for unsorted in range(1, len(order)):
        fighter, turn = order[unsorted], unsorted
        while turn > 0 and goes_before(fight, fighter, order[turn - 1]):
            order[turn], order[turn - 1] = order[turn - 1], fighter
            turn -= 1


def goes_before(fight: Fight[F], fighter: F, other: F) -> bool:
    lead = fight.ruleset.initiative(fight, fighter) - fight.ruleset.initiative(fight, other)
    return lead > 0 or (lead == 0 and fighter.place < other.place)
