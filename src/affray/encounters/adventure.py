"""An adventure: fights and rests in a row, for one party."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, NamedTuple

from affray.encounters.encounter import Encounter, Member, numbered
from affray.encounters.reading import read_sheet
from affray.errors import BadInput, Illegal
from affray.kit import Fight, Sheet, Side, Status
from affray.kit.carrying import RESTED, Health, health_after, hp_left, sheet_after
from affray.kit.fight import Runner


@dataclass(frozen=True)
class Step:
    name: str = ""
    repeat: int = 1
    encounter: Encounter | None = None
    """Its enemies, scene and house rules, with no heroes. None for a rest."""
    changes: Mapping[str, Any] | None = None
    """Its `scene` and `house_rules`, as far as they are not the adventure's."""

    @property
    def title(self) -> str:
        if self.name or not self.encounter:
            return self.name or "Rest"
        return ", ".join(
            sheet.name + f" ×{sheet.count}" * (sheet.count > 1) for sheet in self.encounter.enemies
        )

    def as_table(self) -> dict[str, Any]:
        table: dict[str, Any] = {"name": self.name} if self.name else {}
        if not self.encounter:
            return table | {"rest": True}
        enemies = [sheet.stated() for sheet in self.encounter.enemies + self.encounter.secret]
        return table | {"repeat": self.repeat, **deepcopy(dict(self.changes or {})), "enemies": enemies}


class Stage(NamedTuple):
    """One of an adventure's fights."""

    step: int
    """Its place in the steps, from 0."""
    title: str
    follows_rest: bool

    def party_on_arrival(self, party: Sequence["Adventurer"]) -> list["Adventurer"]:
        return [hero._replace(health=RESTED) if self.follows_rest else hero for hero in party]


class Adventurer(NamedTuple):
    """One hero, as it sets out."""

    name: str
    sheet: Sheet
    health: Health


@dataclass(frozen=True, kw_only=True)
class Adventure(Encounter):
    """Its `enemies` and `secret` are those of all its steps. A `party` member with no HP waits for a rest."""

    steps: tuple[Step, ...]

    @cached_property
    def stages(self) -> list[Stage]:
        stages, follows_rest = [], False
        for place, step in enumerate(self.steps):
            for time in range(step.repeat if step.encounter else 0):
                title = step.title + f" ({time + 1} of {step.repeat})" * (step.repeat > 1)
                stages.append(Stage(place, title, follows_rest and not time))
            follows_rest = not step.encounter
        return stages

    @property
    def ends_with_rest(self) -> bool:
        return not self.steps[-1].encounter

    @cached_property
    def adventurers(self) -> list[Adventurer]:
        self.require_heroes()
        sheets = [sheet for sheet in self.heroes for _ in range(sheet.count)]
        healths = [
            Health(sheet.hp - member.hp, not member.hp)
            for sheet, member in zip(sheets, self.party, strict=False)
        ]
        names = numbered([sheet.name for sheet in sheets])
        return list(map(Adventurer, names, sheets, healths or [RESTED] * len(sheets)))

    def encounter_at(self, step: int, heroes: Sequence[Mapping[str, Any]] | None = None) -> Encounter:
        """That step by itself, unwounded heroes and all: these, as a file would hold them, or else its own."""
        encounter = self.steps[step].encounter
        assert encounter
        if heroes is None:
            self.require_heroes()
        tables = [sheet.stated() for sheet in self.heroes] if heroes is None else heroes
        return replace(
            encounter,
            name=self.steps[step].title,
            ruleset=self.ruleset,
            levels=self.levels,
            heroes=tuple(read_sheet(self.ruleset, encounter.rules, Side.HEROES, table) for table in tables),
        )

    def encounter_for(self, stage: Stage, party: Sequence[Adventurer]) -> Encounter:
        """Those of them who can fight, with their wounds."""
        if not (able := [hero for hero in party if not hero.health.defeated]):
            raise Illegal("no hero is left who can fight")
        encounter = self.encounter_at(stage.step, [as_one(hero.sheet) for hero in able])
        members = (
            Member("", hp_left(hero.health, sheet.hp), hero.name)
            for hero, sheet in zip(able, encounter.heroes, strict=True)
        )
        return replace(encounter, name=self.name_of(stage), party=tuple(members))

    def name_of(self, stage: Stage) -> str:
        """Players see it, so it names no enemy."""
        number = f"fight {self.stages.index(stage) + 1} of {len(self.stages)}"
        return f"{self.name}: {stage.title if self.steps[stage.step].name else number}"

    def first_fight(self) -> Encounter:
        return self.encounter_at(self.stages[0].step)

    def as_one_fight(self) -> Encounter:
        """Every step's enemies at once, and no hero who must rest first."""
        whole = Encounter(**{field.name: getattr(self, field.name) for field in fields(Encounter)})
        if not self.party:
            return whole
        able = [place for place, member in enumerate(self.party) if member.hp]
        return replace(
            whole, heroes=tuple(self.heroes[at] for at in able), party=tuple(self.party[at] for at in able)
        )

    def as_tables(self) -> dict[str, Any]:
        tables = super().as_tables()
        del tables["enemies"]
        return tables | {"steps": [step.as_table() for step in self.steps]}

    def new_fight(self, runner: Runner) -> Fight[Any]:
        raise BadInput(f"{self.name} is an adventure of several fights, and this takes a single encounter")


def party_after(party: Sequence[Adventurer], fight: Fight[Any]) -> list[Adventurer]:
    """With any hero whom the GM has brought into the fight, and without any who was removed."""
    fought = {
        hero.name: None
        if hero.status is Status.REMOVED
        else Adventurer(hero.name, sheet_after(hero.sheet), health_after(hero))
        for hero in fight.heroes
        if not hero.is_summoned
    }
    sat_out = {hero.name: hero if hero.health.defeated else None for hero in party}
    return [hero for hero in (sat_out | fought).values() if hero]


def as_one(sheet: Sheet) -> dict[str, Any]:
    return {key: value for key, value in sheet.stated().items() if key != "count"}
