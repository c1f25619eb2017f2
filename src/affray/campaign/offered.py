"""The enemies of the samples and of saved encounters, which a bestiary offers beside its own monsters."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from affray.campaign.monsters import Monster
from affray.campaign.party import Party
from affray.campaign.saved import all_saved
from affray.encounters.files import Source, find_source
from affray.encounters.forms import read_form
from affray.encounters.reading import (
    StepOutline,
    names_a_foe,
    outline_of,
    read_sheet,
    without_encounter_keys,
)
from affray.errors import AffrayError, BadInput
from affray.kit import Ruleset, Side


def monsters_on_offer(party: Party, ruleset: Ruleset, own: Sequence[Monster]) -> list[Monster]:
    """A bare name means the campaign's own, else a sample's, so saving an encounter never changes whom."""
    house_rules = json.dumps(party.house_rules(ruleset))

    def enemies(sources: Iterable[Source]) -> list[Monster]:
        return [monster for source in sources for monster in _enemies_in(source, ruleset, house_rules)]

    samples = enemies(map(find_source, ruleset.sample_files))
    saved = enemies(each.source for each in all_saved(party.holdings))
    by_name: defaultdict[str, list[Monster]] = defaultdict(list)
    for monster in (*own, *samples, *saved):
        alike = by_name[monster.folded_name]
        if not any(other.sheet == monster.sheet or other.origin == monster.origin for other in alike):
            alike.append(monster)
    return [
        replace(monster, shares_its_name=len(alike) > 1 and not (place == 0 and monster in samples))
        for alike in by_name.values()
        for place, monster in enumerate(alike)
        if monster.origin
    ]


@lru_cache(maxsize=4096)
def _enemies_in(source: Source, ruleset: Ruleset, house_rules: str) -> tuple[Monster, ...]:
    """Those that it writes out itself, and that need only the campaign's `house_rules`, given as JSON."""
    found = []
    with suppress(AffrayError):
        its_ruleset, outline = outline_of(source.tables)
        rules = read_form(ruleset.house_rules, json.loads(house_rules))
        in_steps = (table for step in outline.steps or () for table in read_form(StepOutline, step).enemies)
        for table in (*outline.enemies, *in_steps) if its_ruleset.id == ruleset.id else ():
            with suppress(BadInput):
                sheet = without_encounter_keys(read_sheet(ruleset, rules, Side.ENEMIES, table).stated())
                if "prefers" in sheet and names_a_foe(sheet["prefers"]):
                    del sheet["prefers"]
                found.append(Monster(sheet, origin=outline.name or source.title))
    return tuple(found)
