"""A tool's result in words and a table, for the terminal, the page and the report alike."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from affray.chances import percent, plus_or_minus
from affray.engine.results import FighterOdds, Odds, margin_of
from affray.kit import Ruleset, Side
from affray.kit.levels import Level


class Summary(NamedTuple):
    title: str
    rows: Sequence[Sequence[str]] = ()
    """The first is the header."""
    notes: Sequence[str] = ()


def chance_of(odds: Odds, what: str) -> float:
    """An outcome's, or that of `nobody_falls`."""
    return odds.nobody_falls if what == "nobody_falls" else odds.outcomes[what]


def margin_for(odds: Odds, what: str) -> float:
    return (
        margin_of(odds.nobody_falls, odds.fights) if what == "nobody_falls" and odds.fights else odds.margin
    )


def loss_of(odds: Odds) -> float:
    return odds.outcomes["defeat"] + odds.outcomes["submission"]


def aim_of(odds: Odds, side: Side) -> float:
    """The chance of what that side plays for: victory, or the heroes' loss."""
    return odds.outcomes["victory"] if side is Side.HEROES else loss_of(odds)


def both_are_best(odds: Odds) -> bool:
    return set(odds.levels.values()) == {Level.BEST.key}


def lead_over(best: Odds, other: Odds, side: Side) -> float:
    """How much better a side does in `best`. Against another at its best, it also plays not to lose."""
    gained = {each: aim_of(best, each) - aim_of(other, each) for each in Side}
    return gained.pop(side) - sum(gained.values()) * both_are_best(best)


def chance_text(odds: Odds, what: str = "victory") -> str:
    return percent(chance_of(odds, what)) + f" {plus_or_minus(margin_for(odds, what))}" * bool(odds.margin)


def heroes_in(odds: Odds) -> list[FighterOdds]:
    return [one for one in odds.fighters if one.side == Side.HEROES.key and not one.is_summoned]


def has_a_party(odds: Odds) -> bool:
    """With a lone hero, that nobody falls says little that the outcomes do not."""
    return len(heroes_in(odds)) > 1


def rounds_text(odds: Odds) -> str:
    return "never ends" if odds.mean_rounds is None else f"{odds.mean_rounds:,.1f}"


def unit_of(*results: Odds) -> str:
    """What their `fights` count."""
    return "runs" if all(odds.stages for odds in results) else "fights"


def method_note(results: Sequence[Odds]) -> str:
    fights = sorted(odds.fights for odds in results if odds.fights)
    if not fights:
        return "All figures are exact."
    number = f"{fights[0]:,}" + f" to {fights[-1]:,}" * (fights[0] < fights[-1])
    exact = len(results) - len(fights)
    but = f", but for {exact} of the {len(results)} that {'is' if exact == 1 else 'are'} exact" * bool(exact)
    return f"Simulated with {number} {unit_of(*results)}{' each' * (len(fights) > 1)}{but}; margins are 95%, in points."


def left_out_notes(names: Iterable[str]) -> list[str]:
    listed = ", ".join(dict.fromkeys(names))
    return [f"Secret enemies are left out: {listed}."] if listed else []


def basis_notes(results: Sequence[Odds]) -> list[str]:
    """What some odds rest on. Every tool's summary ends with these."""
    left_out = left_out_notes(name for odds in results for name in odds.left_out)
    levels = dict.fromkeys(filter(None, map(levels_note, results)))
    return [*left_out, *levels, *learning_notes(results), method_note(results)]


def learning_notes(results: Sequence[Odds]) -> list[str]:
    learned, notes = [odds for odds in results if odds.learned_from], []
    both_learned = list(map(both_are_best, learned))
    if not all(both_learned):
        notes.append("Best play was learned, so the true best is at least this good.")
    if any(both_learned):
        notes.append("Both sides learned against each other, so the true figure may be higher or lower.")
    if any(odds.stages for odds in learned):
        notes.append("It is each fight's own best, which saves nothing for the fights to come.")
    if few := [odds.learned_from or 0 for odds in learned if odds.learned_less]:
        notes.append(
            f"It learned less than usual, from as few as {min(few):,} fights, because they are large, long "
            "or slow to play."
        )
    return notes


def levels_note(odds: Odds) -> str:
    others = [f"{level} for the {side}" for side, level in odds.levels.items() if level != Level.STANDARD.key]
    return f"The level of play is {' and '.join(others)}." if others else ""


def no_effect_note(name: str) -> str:
    return f"{name} changes nothing in this fight: the odds are the same with every value tried."


def fighters_summary(odds: Odds, ruleset: Ruleset) -> Summary:
    fighters = [one for one in odds.fighters if one.joined]
    columns = [["Fighter", *(one.name for one in fighters)], ["Side", *(one.side for one in fighters)]]
    if any(one.joined < 1 - 1e-9 for one in fighters):
        columns.append(["Joins", *(percent(one.joined) for one in fighters)])
    columns.append(["Standing at the end", *(percent(one.standing) for one in fighters)])
    if any(one.fled for one in fighters):
        columns.append(["Fled", *(percent(one.fled) for one in fighters)])
    if ruleset.wounds:
        heading, means = "Mean wounds", [one.joined * one.max_hp - one.mean_hp for one in fighters]
    else:
        heading, means = "Mean HP left", [one.mean_hp for one in fighters]
    columns.append(
        [heading, *(f"{mean:z,.1f} of {one.max_hp:,}" for mean, one in zip(means, fighters, strict=True))]
    )
    return Summary("Each fighter's risk", [list(row) for row in zip(*columns, strict=True)])
