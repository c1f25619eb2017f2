"""Fighters whose sheets say in which round they join."""

from affray import limits
from affray.kit.fight import F, Fight


def count_round(fight: Fight[F]) -> None:
    """As a round begins."""
    bring_in_those_due(fight, fight.fighters, fight.arrival_clock)
    fight.arrival_clock = fight.arrival_clock + 1 if next_arrival(fight.fighters) <= limits.STAT else 0


def call_next_wave(fight: Fight[F]) -> None:
    """A side is not beaten while some of it are on their way: the next of them come at once."""
    for side in (fight.enemies, fight.heroes):
        if fight.is_over and fight.outcome is fight.outcome_if_beaten(side):
            bring_in_those_due(fight, side, next_arrival(side))


def next_arrival(fighters: tuple[F, ...]) -> int:
    """The round, or one past any."""
    soonest = limits.STAT + 1
    for fighter in fighters:
        due = fighter.sheet.arrives_in_round
        if fighter.is_in_reserve and due is not None:
            soonest = min(soonest, due)
    return soonest


def bring_in_those_due(fight: Fight[F], fighters: tuple[F, ...], now: int) -> None:
    for fighter in fighters:
        due = fighter.sheet.arrives_in_round
        if fighter.is_in_reserve and due is not None and due <= now:
            fight.bring_in(fighter)
