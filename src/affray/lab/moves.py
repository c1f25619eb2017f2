"""What each move is worth: how much a side loses when it must play its best without it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

from affray.chances import percent, plus_or_minus
from affray.encounters.adventure import Adventure
from affray.encounters.encounter import Encounter
from affray.engine.results import Odds
from affray.errors import BadInput
from affray.kit import Side
from affray.kit.levels import Level
from affray.lab.compare import ROUNDING, margin_between
from affray.lab.executor import FIGHTS_FOR_SMALL_DIFFERENCES, Executor, Options, execute
from affray.lab.good_play import total_uses
from affray.lab.places import sheets_by_place
from affray.lab.summary import (
    Summary,
    aim_of,
    both_are_best,
    lead_over,
    learning_notes,
    left_out_notes,
    levels_note,
    method_note,
)
from affray.spelling import listing


@dataclass(frozen=True)
class MoveWorth:
    side: Side
    move: str
    uses: float
    """By the whole side at its best, in a fight on average."""
    with_it: Odds
    without_it: Odds

    @property
    def worth(self) -> float:
        """In the chance of victory for the heroes, and of the heroes' loss for the enemies. With both
        at their best, it is in victory less loss."""
        return max(0.0, lead_over(self.with_it, self.without_it, self.side))

    @property
    def margin(self) -> float:
        if not self.uses:
            return 0.0
        sides = Side if both_are_best(self.with_it) else [self.side]
        return sum(
            margin_between((odds, aim_of(odds, side)) for odds in (self.with_it, self.without_it))
            for side in sides
        )

    @property
    def is_beyond_margin(self) -> bool:
        return self.worth > self.margin + ROUNDING

    def as_json(self) -> dict[str, Any]:
        return {
            "side": self.side.key,
            "move": self.move,
            "uses": self.uses,
            "worth": self.worth,
            "margin": self.margin,
            "beyond_margin": self.is_beyond_margin,
            "with_it": self.with_it.as_json(),
            "without_it": self.without_it.as_json(),
        }


def move_worth(encounter: Encounter, **options: Unpack[Options]) -> list[MoveWorth]:
    """For the sides that `tactics` has at their best or, if neither is, for each in turn. The largest first."""
    require_one_fight(encounter)
    played = encounter.played_by(options.get("tactics"))
    sides = [side for side in Side if played.levels.of(side) is Level.BEST] or list(Side)

    def work(executor: Executor) -> list[MoveWorth]:
        return [one for side in sides for one in _weigh(executor, played.played_by({side.key: "best"}), side)]

    return execute(work, options | {"tactics": None}, FIGHTS_FOR_SMALL_DIFFERENCES)


def require_one_fight(encounter: Encounter) -> None:
    if isinstance(encounter, Adventure):
        raise BadInput(f"{encounter.name} is an adventure: moves are weighed in a single encounter")


def without(encounter: Encounter, side: Side, moves: Iterable[str]) -> Encounter:
    """A fighter still takes such a move when the rules leave it no other."""
    places = [place for place, sheet in enumerate(sheets_by_place(encounter)) if sheet.side is side]
    barred = frozenset((place, move) for move in moves for place in places)
    return replace(encounter, levels=replace(encounter.levels, barred=barred))


def _weigh(executor: Executor, encounter: Encounter, side: Side) -> list[MoveWorth]:
    best = executor.with_habits().odds(encounter)
    uses = total_uses(encounter, best, side)
    taken = [move for move, times in uses.items() if times]
    results = executor.all_odds(
        [without(encounter, side, [move]) for move in taken], f"Trying the {side} without each move"
    )
    lacking = dict(zip(taken, results, strict=True))
    found = [MoveWorth(side, move, times, best, lacking.get(move, best)) for move, times in uses.items()]
    return sorted(found, key=lambda one: -round(one.worth, 9))


def moves_summaries(found: Sequence[MoveWorth]) -> list[Summary]:
    by_side = ([one for one in found if one.side is side] for side in Side)
    return [_side_summary(moves) for moves in by_side if moves]


def _side_summary(moves: Sequence[MoveWorth]) -> Summary:
    side, best = moves[0].side, moves[0].with_it
    aim = "victory" if side is Side.HEROES else "the heroes' loss"
    rows = [
        [
            one.move,
            f"{100 * one.worth:.1f}" + f" {plus_or_minus(one.margin)}" * bool(one.margin),
            percent(aim_of(one.without_it, side)),
            f"{one.uses:,.1f}",
        ]
        for one in moves
        if one.is_beyond_margin
    ]
    spare = [one.move for one in moves if one.uses and not one.is_beyond_margin]
    unused = [one.move for one in moves if not one.uses]
    results = [best, *(one.without_it for one in moves if one.uses)]
    within = ", within the margin," * any(odds.fights for odds in results)
    notes = [
        f"With every move, {aim} is {percent(aim_of(best, side))}.",
        both_are_best(best) and "With both sides at their best, worth is in victory less loss.",
        spare and f"They do as well{within} without {listing(spare)}.",
        unused and f"At their best they never use {listing(unused)}.",
        *left_out_notes(best.left_out),
        levels_note(best),
        *learning_notes(results),
        method_note(results),
    ]
    header = ["Move", "Worth, in points", f"{aim.capitalize()} without it", "Uses a fight"]
    return Summary(
        f"What each move is worth to the {side}",
        [header, *rows] if rows else [],
        [note for note in notes if note],
    )
