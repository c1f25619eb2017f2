"""A tool's result in words and a table, for the terminal, the page and the report alike."""

from collections.abc import Sequence
from typing import NamedTuple

from affray.chances import percent, plus_or_minus
from affray.engine.results import Odds


class Summary(NamedTuple):
    title: str
    rows: Sequence[Sequence[str]] = ()
    """The first is the header."""
    notes: Sequence[str] = ()


def chance_text(odds: Odds, outcome: str = "victory") -> str:
    return percent(odds.outcomes[outcome]) + (f" {plus_or_minus(odds.margin)}" if odds.margin else "")


def rounds_text(odds: Odds) -> str:
    return "never ends" if odds.mean_rounds is None else f"{odds.mean_rounds:,.1f}"


def method_note(results: Sequence[Odds]) -> str:
    fights = sorted(odds.fights for odds in results if odds.fights)
    if not fights:
        return "All figures are exact."
    some = "" if len(fights) == len(results) else " Figures with no margin are exact."
    return f"Simulated with {fights[0]:,} fights{' each' * (len(results) > 1)}; margins are 95%, in points.{some}"


def fighters_summary(odds: Odds) -> Summary:
    rows = [["Fighter", "Side", "Standing at the end", "Fled", "Mean HP left"]] + [
        [
            one.name,
            one.side,
            percent(one.standing),
            percent(one.fled),
            f"{one.mean_hp:,.1f} of {one.max_hp:,}",
        ]
        for one in odds.fighters
    ]
    anyone_flees = any(fighter.fled for fighter in odds.fighters)
    return Summary("Each fighter's risk", rows if anyone_flees else [row[:3] + row[4:] for row in rows])
