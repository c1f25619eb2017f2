"""A tool's result in words and a table, for the terminal, the page and the report alike."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from affray.chances import percent, plus_or_minus
from affray.engine.results import Odds
from affray.kit.levels import Level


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
    number = f"{fights[0]:,}" + f" to {fights[-1]:,}" * (fights[0] < fights[-1])
    exact = len(results) - len(fights)
    but = f", but for {exact} of the {len(results)} that {'is' if exact == 1 else 'are'} exact" * bool(exact)
    return f"Simulated with {number} fights{' each' * (len(fights) > 1)}{but}; margins are 95%, in points."


def left_out_notes(names: Iterable[str]) -> list[str]:
    listed = ", ".join(dict.fromkeys(names))
    return [f"Secret enemies are left out: {listed}."] if listed else []


def basis_notes(results: Sequence[Odds]) -> list[str]:
    """What some odds rest on. Every tool's summary ends with these."""
    left_out = left_out_notes(name for odds in results for name in odds.left_out)
    return [*left_out, *dict.fromkeys(filter(None, map(_levels_note, results))), method_note(results)]


def _levels_note(odds: Odds) -> str:
    others = [f"{level} for the {side}" for side, level in odds.levels.items() if level != Level.STANDARD.key]
    return f"The level of play is {' and '.join(others)}." if others else ""


def no_effect_note(name: str) -> str:
    return f"{name} changes nothing in this fight: the odds are the same with every value tried."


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
