"""Whether a fight hangs on one move, which standard tactics overlook and a side at its best does not."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from affray.encounters.encounter import Encounter
from affray.engine.effort import Effort
from affray.engine.job import Job
from affray.engine.odds import work_out
from affray.engine.results import Habits, Odds
from affray.engine.runner import OddsRunner
from affray.kit import Side

WORTH_FROM = 0.15
TAKEN_UP_FROM = 0.05
"""The rise in a move's share of its fighter's actions."""


class Trick(NamedTuple):
    side: str
    fighter: str
    move: str
    victory_with: float
    victory_without: float
    """With that side at its best."""


def trick_of(
    encounter: Encounter, side: Side, odds_range: Mapping[str, Odds], effort: Effort, job: Job
) -> Trick | None:
    """The move that the side takes up most is barred, to see how much of its gain it loses."""
    standard, best = odds_range["standard"], odds_range[f"{side.key}_best"]
    sign, victory = 1 if side is Side.HEROES else -1, best.outcomes["victory"]
    gain = sign * (victory - standard.outcomes["victory"])
    if gain < WORTH_FROM or not (standard.habits and best.habits):
        return None
    usual, learned = _shares(standard.habits), _shares(best.habits)
    own = (use for use in learned if best.fighters[use[0]].side == side.key)
    rises = {use: learned[use] - usual.get(use, 0) for use in own}
    if max(rises.values(), default=0) < TAKEN_UP_FROM:
        return None
    place, move = max(rises, key=lambda use: rises[use])
    played = encounter.played_by({side.key: "best"})
    barred = replace(played, levels=replace(played.levels, barred=frozenset({(place, move)})))
    without = work_out(barred, replace(effort, habits=False), 1, Job(job)).outcomes["victory"]
    if sign * (victory - without) < max(WORTH_FROM, gain / 2):
        return None
    return Trick(
        side.key, encounter.new_fight(OddsRunner()).fighters[place].sheet.name, move, victory, without
    )


def _shares(habits: Habits) -> dict[tuple[int, str], float]:
    actions = defaultdict[int, float](float)
    for use in habits.moves:
        actions[use.place] += use.uses
    return {(use.place, use.move): use.uses / actions[use.place] for use in habits.moves if use.uses}
