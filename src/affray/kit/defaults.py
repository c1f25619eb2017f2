"""What happens where a ruleset has no rule."""

from typing import Any


def do_nothing(fight: Any) -> None:
    pass


def do_nothing_to(fight: Any, fighter: Any) -> None:
    pass


def always_acts(fight: Any, fighter: Any) -> bool:
    return True


def never(fight: Any, fighter: Any) -> bool:
    return False


def in_listed_order(fight: Any, fighter: Any) -> int:
    return 0


def just_hurt(fight: Any, fighter: Any, damage: int) -> None:
    fight.hurt(fighter, damage)
