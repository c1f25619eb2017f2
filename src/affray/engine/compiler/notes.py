"""What the simulator notes about a fight, so that it need not look at every fighter for every action.

Notes lie outside the fight's state, and are wiped as each fight begins. Every compiled store that could
make one untrue corrects it, in the functions here. shortcuts.py reads them. All this is rule code.
"""

from dataclasses import dataclass, field
from typing import Any

from affray.kit import Fighter


@dataclass(eq=False)
class Notes:
    FIXED = ("everyone", "next_turns", "heroes", "enemies", "nobody")

    everyone: tuple[Fighter, ...]
    next_turns: list[int]
    """For each place in the order, one up to which nobody is in the fight."""
    heroes: "SideNotes" = field(init=False)
    enemies: "SideNotes" = field(init=False)
    skips_turns: bool = False
    """Whether any of `next_turns` is more than its own place."""
    is_sorted: bool = False
    unset_flags: int = 0
    """A bit for each field that is known to be false or None for everyone."""
    nobody: tuple[Fighter, ...] = ()

    def __post_init__(self) -> None:
        self.heroes, self.enemies = SideNotes(self, self.everyone[0]), SideNotes(self, self.everyone[0])
        self.heroes.foes, self.enemies.foes = self.enemies, self.heroes

    def wipe(self) -> None:
        self.heroes.knows_weakest = self.enemies.knows_weakest = False
        self.is_sorted, self.unset_flags = False, 0
        self.forget_next_turns()

    def forget_next_turns(self) -> None:
        if self.skips_turns:
            self.skips_turns = False
            for place in range(len(self.next_turns)):
                self.next_turns[place] = place


@dataclass(eq=False)
class SideNotes:
    FIXED = ("whole", "foes")

    whole: Notes
    weakest: Fighter
    knows_weakest: bool = False
    foes: "SideNotes" = field(init=False)


def has_notes() -> Any:
    """Whether this kernel keeps any. This and the next are machine code."""


def notes_of(fighter: Any) -> Any:
    """Its side's."""


def notes_on(fight: Any) -> Any:
    return notes_of(fight.fighters[0]).whole


def after_hp(fighter: Any, before: int) -> None:
    notes = notes_of(fighter)
    if fighter.hp > before if fighter is notes.weakest else fighter.hp <= notes.weakest.hp:
        notes.knows_weakest = False


def after_status(fighter: Any) -> None:
    notes = notes_of(fighter)
    notes.knows_weakest = False
    if fighter.in_fight:
        notes.whole.forget_next_turns()


def after_flag(fighter: Any, bit: int) -> None:
    notes_of(fighter).whole.unset_flags &= ~bit


def after_initiative(fighter: Any) -> None:
    notes_of(fighter).whole.is_sorted = False


def after_placing(fighter: Any) -> None:
    """In any list of fighters, since that may be the order."""
    notes = notes_of(fighter).whole
    notes.is_sorted = False
    notes.forget_next_turns()
