"""What best play shows to be wrong with an encounter."""

from collections.abc import Iterator
from dataclasses import replace

from affray.chances import percent
from affray.encounters.encounter import Encounter
from affray.engine.runner import OddsRunner
from affray.kit import Aim, Finding, Move, Side
from affray.kit.levels import STANDARD
from affray.lab.doomed import doomed_in
from affray.lab.evidence import Evidence
from affray.lab.good_play import gains, total_uses
from affray.lab.moves import without
from affray.lab.places import sheets_by_place
from affray.lab.ranges import best_in
from affray.lab.summary import aim_of, lead_over, unit_of
from affray.plugins.tracing import traced
from affray.spelling import listing

DECISIVE_SPREAD = 0.4
WINNING = 0.75
WINNING_GAIN = 0.15
SURE_GAIN = 0.05
"""Enough, if it then always wins."""
TIMES_AS_OFTEN = 4
REPEATED_SHARE = 0.2
NEVER = 0.01
"""Uses in a fight."""
USUAL_USES = 0.5
HOPELESS = 0.01
HEROES_NAMED = 3


def tactics_decide(evidence: Evidence) -> Iterator[Finding]:
    highest, lowest = (best_in(evidence.range, side).outcomes["victory"] for side in Side)
    if highest - lowest >= DECISIVE_SPREAD:
        what = "adventure" if evidence.odds.stages else "fight"
        yield Finding(
            "tactics_decide",
            f"Tactics decide this {what}: victory is {percent(highest)} with the heroes at their best, and "
            f"{percent(lowest)} with the enemies at theirs. Tune it at the levels at which your table plays.",
        )


def one_move_wins(evidence: Evidence) -> Iterator[Finding]:
    """A move that best play repeats and standard tactics do not, and without which most of the gain is gone."""
    encounter, usual = replace(evidence.played, levels=STANDARD), evidence.range["standard"]
    executor = replace(evidence.executor, tactics=None).briefly()
    for side in Side:
        best = best_in(evidence.range, side)
        wins, gain = aim_of(best, side), lead_over(best, usual, side)
        if wins < WINNING or gain < (SURE_GAIN if wins > 1 - HOPELESS else WINNING_GAIN):
            continue
        before, after = (total_uses(encounter, odds, side) for odds in (usual, best))
        new = {move for move, uses in after.items() if uses >= TIMES_AS_OFTEN * before[move]}
        move = max(sorted(new), key=after.__getitem__, default="")
        if after[move] < max(2, REPEATED_SHARE * sum(after.values())):
            continue
        # One way to pass a turn would only give way to another.
        unaimed = {
            each.name for moves in _moves_by_place(encounter) for each in moves if each.aim is Aim.NOBODY
        }
        barred = new & unaimed if move in unaimed else {move}
        odds = executor.odds(without(encounter.played_by({side.key: "best"}), side, barred))
        if lead_over(best, odds, side) > gain / 2:
            yield Finding(
                "one_move_wins",
                f"One repeated move wins it: the {side} win {percent(wins)} by using {move} {after[move]:,.0f} "
                f"times a fight, and {percent(aim_of(odds, side))} without it{' or the like' * (len(barred) > 1)}. "
                "Give that move a cost or a limit, or give the other side an answer to it.",
            )


def worthless_moves(evidence: Evidence) -> Iterator[Finding]:
    """Of those that were written for a fighter, or that standard tactics often aim at someone. Fleeing and the
    like are a matter of character."""
    encounter, usual = evidence.played, evidence.range["standard"]
    usual_uses = {(use.place, use.move): use.uses for use in usual.habits.moves} if usual.habits else {}
    for place, (sheet, moves) in enumerate(
        zip(sheets_by_place(encounter), _moves_by_place(encounter), strict=True)
    ):
        best = best_in(evidence.range, sheet.side)
        uses = {use.move: use.uses for use in best.habits.moves if use.place == place} if best.habits else {}
        is_telling = not best.learned_from or (gains(usual, best, sheet.side) and not best.learned_less)
        if not is_telling or aim_of(best, sheet.side) < HOPELESS or sum(uses.values()) < 1:
            continue
        idle = [
            move.name
            for move in moves
            if uses.get(move.name, 0) < NEVER
            and (
                move.is_from_sheet
                or (move.aim is not Aim.NOBODY and usual_uses.get((place, move.name), 0) >= USUAL_USES)
            )
        ]
        if idle:
            yield Finding(
                "worthless_move",
                f"For {sheet.title}, {listing(idle, 'and')} {'is' if len(idle) == 1 else 'are'} never worth taking: "
                f"{'learned' if best.learned_from else 'exact'} best play does without in over "
                f"{percent(1 - NEVER, 0)} of fights. Make {'it' if len(idle) == 1 else 'each'} stronger, or "
                "give it something that the other moves lack.",
            )


def _moves_by_place(encounter: Encounter) -> list[list[Move]]:
    with traced(encounter.ruleset):
        return [[*encounter.ruleset.moves(fighter)] for fighter in encounter.new_fight(OddsRunner()).fighters]


def doomed_heroes(evidence: Evidence) -> Iterator[Finding]:
    odds, best = evidence.odds, best_in(evidence.range, Side.HEROES)
    doomed = doomed_in(odds)
    for number, hero in enumerate(doomed[:HEROES_NAMED], 1):
        at_best = best.fighters[odds.fighters.index(hero)]
        otherwise = f", and in {percent(at_best.standing)} with the heroes at their best"
        others = f" The same goes for {len(doomed) - number} more." * (number == HEROES_NAMED < len(doomed))
        yield Finding(
            "doomed_hero",
            f"{hero.name} nearly always falls, standing at the end in {percent(hero.standing)} of {unit_of(odds)}"
            f"{otherwise * (odds.levels['heroes'] != best.levels['heroes'])}. Make that hero tougher, "
            f"or have the enemies prefer someone else.{others}",
        )
