"""Whose sheet each place in a fight is, for figures that are summed by sheet."""

from collections import Counter
from typing import NamedTuple

from affray.encounters.encounter import Encounter
from affray.engine.runner import OddsRunner
from affray.kit import Side
from affray.lab.owners import sheet_titles


class TitledSheet(NamedTuple):
    title: str
    side: Side
    is_one_of_several: bool


def sheets_by_place(encounter: Encounter) -> list[TitledSheet]:
    """By place, with those that the rules can summon."""
    sheets = zip(encounter.heroes + encounter.enemies, sheet_titles(encounter), strict=False)
    written = (title for sheet, title in sheets for _ in range(sheet.count))
    titled = [
        (f"summoned {fighter.sheet.name}" if fighter.is_summoned else next(written), fighter.side)
        for fighter in encounter.new_fight(OddsRunner()).fighters
    ]
    counts = Counter(titled)
    return [TitledSheet(*each, counts[each] > 1) for each in titled]
