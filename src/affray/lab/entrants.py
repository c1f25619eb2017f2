"""Those who take part in a tournament, and the duel between two of them."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from affray import limits
from affray.campaign.encounters import Encounters
from affray.campaign.monsters import chosen_from
from affray.encounters.encounter import Encounter, numbered
from affray.encounters.files import Source, find_source, read_with_samples, with_files_written_out
from affray.encounters.forms import label_of, read_form
from affray.encounters.reading import ENCOUNTER_ONLY_KEYS, names_a_foe, outline_of, read_setting, read_sheet
from affray.errors import BadInput, TooLarge, mistakes_in
from affray.kit import Ruleset, Sheet, Side
from affray.lab.changes import with_changes
from affray.spelling import fold_key

Table = dict[str, Any]


@dataclass(frozen=True)
class Entrants:
    arena: Encounter
    """It has no fighters, and gives the name, the rules and the scene."""
    sheets: tuple[Table, ...]
    """Each has a name of its own. They are read anew for each seat, since a default may depend on the side."""
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, arena: Encounter, tables: Sequence[Mapping[str, Any]]) -> "Entrants":
        if len(tables) < 2:
            raise BadInput(
                f"a tournament needs at least two entrants, and there {'is one' if tables else 'are none'}"
            )
        if len(tables) > limits.ENTRANTS:
            raise TooLarge(f"there are {len(tables):,} entrants, past the limit of {limits.ENTRANTS}")
        sheets = [
            read_form(
                arena.ruleset.sheet,
                table,
                f"entrant {label_of(table, number)}",
                rules=arena.rules,
                side=Side.HEROES,
            )
            for number, table in enumerate(tables, 1)
        ]
        names = numbered([sheet.name for sheet in sheets])
        return cls(
            replace(arena, heroes=(), enemies=(), secret=(), party=()),
            tuple(_alone(sheet) | {"name": name} for sheet, name in zip(sheets, names, strict=True)),
            ("Each entrant fights alone, whatever its count.",) * any(sheet.count > 1 for sheet in sheets),
        )

    @classmethod
    def in_encounter(cls, encounter: Encounter) -> "Entrants":
        return cls.of(
            encounter.as_one_fight(),
            [each.stated() for each in encounter.sheets],
        )

    @property
    def names(self) -> list[str]:
        return [sheet["name"] for sheet in self.sheets]

    def changed(self, changes: Sequence[str]) -> "Entrants":
        """By such as `Slayer.parry=6` or `rules.ties=target`."""
        first, *others = (self.read(sheet, Side.HEROES) for sheet in self.sheets)
        everyone = with_changes(replace(self.arena, heroes=(first,), enemies=tuple(others)), changes)
        return replace(Entrants.in_encounter(everyone), notes=self.notes)

    def duel(self, hero: Table, enemy: Table) -> Encounter:
        return replace(
            self.arena,
            name=f"{hero['name']} against {enemy['name']}",
            heroes=(self.read(hero, Side.HEROES),),
            enemies=(self.read(enemy, Side.ENEMIES),),
        )

    def read(self, sheet: Table, side: Side) -> Sheet:
        return read_sheet(self.arena.ruleset, self.arena.rules, side, sheet)


def _alone(sheet: Sheet) -> Table:
    unwanted = ENCOUNTER_ONLY_KEYS + ("prefers",) * names_a_foe(sheet.prefers)
    return {key: value for key, value in sheet.stated().items() if key not in unwanted}


def entrants_in_file(where: str | os.PathLike[str], encounters: Encounters | None = None) -> Entrants:
    """With a campaign's `encounters`, it may be one of those, and has its house rules and its bestiary."""
    with mistakes_in(where):
        source = encounters.source(where) if encounters else with_files_written_out(find_source(where), where)
        return entrants_in_source(source, encounters)


def entrants_in_source(source: Source, encounters: Encounters | None) -> Entrants:
    """Every sheet under `entrants`, `heroes` or `enemies`."""
    tables = source.tables
    listed = [tables.pop(key) for key in list(tables) if fold_key(key) == "entrants"]
    if not all(isinstance(each, list) and all(isinstance(one, dict) for one in each) for each in listed):
        raise BadInput("entrants should be a list of sheets, each under [[entrants]]")
    ruleset, outline = outline_of(tables)
    if outline.steps is not None:
        return Entrants.in_encounter(encounters.read(source) if encounters else read_with_samples(source))
    sheets = [*(one for each in listed for one in each), *outline.heroes, *outline.enemies]
    if encounters:
        sheets = [encounters.bestiary.written_out(ruleset, sheet) for sheet in sheets]
        outline = encounters.under_house_rules(ruleset, outline)
    return Entrants.of(read_setting(ruleset, outline, source.title), sheets)


def entrants_in_campaign(
    encounters: Encounters, ruleset: Ruleset, among: Sequence[str], with_party: bool
) -> Entrants:
    """The bestiary's monsters with those names or tags, after the party's heroes."""
    party, arena = (
        encounters.party,
        encounters.setting(ruleset, "The party" if with_party else "The bestiary"),
    )
    heroes = party.heroes(ruleset) if with_party else []
    monsters = chosen_from(encounters.bestiary.monsters(ruleset), among) if among else []
    sheets = [party.sheet_of(hero, arena.rules).stated() for hero in heroes]
    sheets += [monster.sheet | {"name": monster.name[: limits.NAME_LENGTH]} for monster in monsters]
    return Entrants.of(arena, sheets)
