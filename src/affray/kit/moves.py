"""What a fighter can be told to do."""

from enum import auto
from typing import Any, NamedTuple

from affray.kit.choice import Choice


class Aim(Choice):
    NOBODY = auto()
    FOE = auto()
    ALLY = auto()
    SELF_OR_ALLY = auto()


class Move(NamedTuple):
    name: str
    help: str
    action: Any
    """The ruleset's own named tuple. If the move has an aim, its field `target` is filled in."""
    aim: Aim = Aim.NOBODY
    is_from_sheet: bool = False
    """Someone wrote it for this fighter, so the lab says if it is never used."""
