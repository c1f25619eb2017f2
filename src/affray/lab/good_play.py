"""What a side at its best does that standard tactics do not, in a GM's words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from affray.chances import percent
from affray.encounters.encounter import Encounter
from affray.engine.results import Odds
from affray.kit import Side
from affray.kit.levels import Level
from affray.lab.executor import Executor
from affray.lab.places import TitledSheet, sheets_by_place
from affray.lab.ranges import Range, best_in
from affray.lab.summary import Summary, aim_of, both_are_best, lead_over, unit_of
from affray.spelling import listing

BULLET = "- "
GAIN_WORTH_TELLING = 0.005
MOVES_TOLD = 4
USES_WORTH_TELLING = 0.15
TIMES_AS_OFTEN = 1.4
SELDOM = 0.005
SHIFT_WORTH_TELLING = 0.05


def uses_by_move(encounter: Encounter, odds: Odds, side: Side) -> dict[str, dict[str, float]]:
    """For each of a side's moves, how often in a fight the fighters of each sheet take it."""
    placed, uses = sheets_by_place(encounter), defaultdict[str, dict[str, float]](dict)
    for use in odds.habits.moves if odds.habits else ():
        if placed[use.place].side is side:
            title = placed[use.place].title
            uses[use.move][title] = uses[use.move].get(title, 0) + use.uses
    return dict(uses)


def total_uses(encounter: Encounter, odds: Odds, side: Side) -> defaultdict[str, float]:
    by_move = uses_by_move(encounter, odds, side)
    return defaultdict(float, {move: sum(uses.values()) for move, uses in by_move.items()})


def gains(usual: Odds, best: Odds, side: Side) -> bool:
    return lead_over(best, usual, side) > max(GAIN_WORTH_TELLING, usual.margin + best.margin)


def range_play_summary(encounter: Encounter, found: Range) -> Summary:
    told = [good_play(encounter, side, found["standard"], best_in(found, side)) for side in Side]
    return _summary([sentence for each in told for sentence in each], found.values())


def played_summaries(executor: Executor, encounter: Encounter, odds: Odds) -> list[Summary]:
    """If a side is at its best in `odds`, which have habits: how that differs from its standard tactics."""
    told = []
    for side in Side:
        if encounter.levels.of(side) is Level.BEST:
            usual = executor.with_habits().briefly().odds(encounter.played_by({side.key: "standard"}))
            told += good_play(encounter, side, usual, odds)
    return [_summary(told, [odds])] if told else []


def _summary(told: list[str], results: Iterable[Odds]) -> Summary:
    has_learned_habits = any(odds.learned_from for odds in results) and any(
        each.startswith(BULLET) for each in told
    )
    caution = "Some learned habits do no good, and no harm. Weighing the moves shows which of them matter."
    return Summary("What good play is", notes=told + [caution] * has_learned_habits)


def good_play(encounter: Encounter, side: Side, usual: Odds, best: Odds) -> list[str]:
    """Both odds have habits, and differ only in that the side plays its best in the second."""
    if not gains(usual, best, side):
        if best.learned_from:
            return [f"Learning found nothing clearly better than standard tactics for the {side}."]
        return [f"The {side} can do little or no better than standard tactics."]
    opening = f"At their best, the {side} {_record(best, usual, side)}."
    if best.stages:
        return [opening]
    habits = [*_first_out(encounter, side, usual, best), *_changed_moves(encounter, side, usual, best)]
    same = "They use much the same moves, and gain by choosing when and on whom."
    return [opening, *(BULLET + habit for habit in habits or [same])]


def _record(best: Odds, usual: Odds, side: Side) -> str:
    def chances(odds: Odds) -> list[str]:
        return [percent(aim_of(odds, each)) for each in sorted(Side, key=lambda each: each is not side)]

    (wins, losses), (usual_wins, usual_losses) = chances(best), chances(usual)
    if both_are_best(best):
        return (
            f"win {wins} of {unit_of(best)} and lose {losses}, "
            f"against {usual_wins} and {usual_losses} if they alone keep to standard tactics"
        )
    return f"win {wins} of {unit_of(best)}, against {usual_wins} by standard tactics"


def _first_out(encounter: Encounter, side: Side, usual: Odds, best: Odds) -> Iterator[str]:
    def by_sheet(odds: Odds) -> dict[TitledSheet, float]:
        chances = {sheet: 0.0 for sheet in placed if sheet.side is not side}
        for sheet, chance in zip(placed, odds.habits.first_out if odds.habits else (), strict=False):
            if sheet in chances:
                chances[sheet] = min(1, chances[sheet] + chance)
        return chances

    def name(sheet: TitledSheet) -> str:
        return f"one {sheet.title}" if sheet.is_one_of_several else sheet.title

    placed = sheets_by_place(encounter)
    usually, at_best = by_sheet(usual), by_sheet(best)
    usual_first, first = (max(chances, key=chances.__getitem__) for chances in (usually, at_best))
    has_shifted = abs(at_best[first] - usually[first]) > SHIFT_WORTH_TELLING
    if len(at_best) > 1 and at_best[first] > SELDOM and has_shifted:
        if first == usual_first or usually[usual_first] < SELDOM:
            otherwise = f"against {percent(usually[first], 0)}"
        else:
            otherwise = f"where standard tactics begin with {name(usual_first)}"
        yield f"They take out {name(first)} first in {percent(at_best[first], 0)} of fights, {otherwise}."


def _changed_moves(encounter: Encounter, side: Side, usual: Odds, best: Odds) -> Iterator[str]:
    """A move counts if it changes both in number and as a share of all moves, since fights change in length."""
    before, after = (total_uses(encounter, odds, side) for odds in (usual, best))
    longer = sum(after.values()) / (sum(before.values()) or 1) or 1

    def has_changed(move: str) -> bool:
        ratios = [after[move] / max(SELDOM, before[move] * scale) for scale in (1, longer)]
        is_marked = min(ratios) > TIMES_AS_OFTEN or max(ratios) < 1 / TIMES_AS_OFTEN
        return is_marked and abs(after[move] - before[move]) > USES_WORTH_TELLING

    changed = sorted(
        filter(has_changed, sorted({*before, *after})), key=lambda move: -abs(after[move] - before[move])
    )
    for move in changed[:MOVES_TOLD]:
        is_more = after[move] > before[move]
        uses = uses_by_move(encounter, best if is_more else usual, side)[move]
        who = [title for title, each in uses.items() if each > sum(uses.values()) / 10]
        has_several = len({sheet.title for sheet in sheets_by_place(encounter) if sheet.side is side}) > 1
        by = f" ({listing(who, 'and')})" if has_several and who else ""
        yield (
            f"They {_taking(move, is_more)}{by}: "
            f"{after[move]:,.1f} times a fight, against {before[move]:,.1f}."
        )


def _taking(move: str, is_more: bool) -> str:
    """An answer such as `ward: no` is quoted, or it would run into the sentence."""
    how = "more" if is_more else "less"
    return f'choose "{move}" {how} often' if ": " in move else f"use {move} {how}"
