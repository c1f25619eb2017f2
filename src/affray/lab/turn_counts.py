"""What the fighters of each sheet get to do, counted over some fights in plain Python."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from affray import limits
from affray.encounters.encounter import Encounter, numbered
from affray.engine.job import Job
from affray.engine.runner import OddsRunner
from affray.kit import Aim, Fight, Fighter, Phase, Side
from affray.kit.turns import by_nobody, by_tactics, play_step
from affray.lab.places import sheets_by_place
from affray.referee.choices import legal_options

FEWEST_FIGHTS, MOST_FIGHTS = 25, 400
MOST_TURNS = 30_000
MOST_ROUNDS = 200


@dataclass
class SheetCounts:
    title: str
    side: Side
    unused: dict[Any, str]
    """The names of its own moves that were never taken, by their actions."""
    turns: int = 0
    turns_locked_out: int = 0
    """Those in which it could do nothing to a foe."""

    @property
    def is_plainly_sound(self) -> bool:
        """More fights could show nothing wrong with it."""
        return not self.unused and self.turns_locked_out <= self.turns / 5


class TurnCounts(NamedTuple):
    fights: int
    sheets: list[SheetCounts]


def count_turns(encounter: Encounter, seed: int, job: Job) -> TurnCounts:
    """A side at its best plays standard tactics here."""
    from affray.engine.careless import with_careless_sides  # imports Numba, which takes a moment

    runner, fights = OddsRunner(), 0
    fighters, placed = encounter.new_fight(runner).fighters, sheets_by_place(encounter)
    by_sheet = {
        sheet: SheetCounts(sheet.title, sheet.side, _own_moves(encounter, fighter))
        for sheet, fighter in zip(placed, fighters, strict=True)
    }
    sheets = list(by_sheet.values())
    while fights < MOST_FIGHTS and sum(counts.turns for counts in sheets) < MOST_TURNS:
        if fights >= FEWEST_FIGHTS and all(counts.is_plainly_sound for counts in sheets):
            break
        job.report("Counting what each fighter does", fights, MOST_FIGHTS)
        runner.start(seed % 2**63, fights)
        fight, fights = with_careless_sides(encounter.new_fight(runner), encounter.levels), fights + 1
        play_step(fight, by_nobody)  # the opening
        for _ in range(min(MOST_TURNS, MOST_ROUNDS * len(fighters))):
            if fight.is_over:
                break
            if (actor := play_step(fight, by_nobody)).in_fight and not fight.is_over:
                _finish_turn(fight, by_sheet[placed[actor.place]])
    return TurnCounts(fights, sheets)


def _own_moves(encounter: Encounter, fighter: Fighter) -> dict[Any, str]:
    own = [move for move in encounter.ruleset.moves(fighter) if move.is_from_sheet]
    names = numbered([move.name for move in own])
    return {move.action._replace(target=None): name for move, name in zip(own, names, strict=True)}


def _finish_turn(fight: Fight[Any], counts: SheetCounts) -> None:
    could_attack = False

    def choose(fight: Fight[Any]) -> Any:
        nonlocal could_attack
        action = by_tactics(fight)
        counts.unused.pop(action._replace(target=None), None)
        could_attack = could_attack or _can_attack(fight, action)
        return action

    for _ in range(limits.ACTIONS_IN_A_TURN):
        if fight.phase is not Phase.CHOOSING:
            break
        play_step(fight, choose)
    counts.turns += 1
    counts.turns_locked_out += not could_attack


def _can_attack(fight: Fight[Any], action: Any) -> bool:
    if action.target is not None and action.target.side is not fight.actor.side:
        return True
    return any(option.move.aim is Aim.FOE for option in legal_options(fight))
