"""An encounter as plain data, for a process that has its own copy of the rules."""

from dataclasses import replace
from typing import Any, NamedTuple

from affray.encounters.encounter import Encounter, Member
from affray.encounters.reading import outline_of, read_outline, read_setting, read_sheet
from affray.kit import Side
from affray.kit.levels import Levels


class PortableEncounter(NamedTuple):
    tables: dict[str, Any]
    party: tuple[Member, ...]
    levels: Levels

    @classmethod
    def of(cls, encounter: Encounter) -> "PortableEncounter":
        return cls(encounter.as_tables(), encounter.party, encounter.levels)

    def read_without_enemies(self) -> Encounter:
        """For one that has none yet."""
        ruleset, outline = outline_of(self.tables)
        setting = read_setting(ruleset, outline, "Encounter")
        heroes = tuple(read_sheet(ruleset, setting.rules, Side.HEROES, hero) for hero in outline.heroes)
        return replace(setting, heroes=heroes, party=self.party, levels=self.levels)

    def read(self) -> Encounter:
        encounter = read_outline(*outline_of(self.tables), fresh=False)
        return replace(encounter, party=self.party, levels=self.levels)
