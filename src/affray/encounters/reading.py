"""From a file's tables to an Encounter."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from affray import limits
from affray.encounters.encounter import Encounter, numbered
from affray.encounters.forms import MISTAKES_SOUGHT, all_mistakes, as_declared, label_of, read_form, value_at
from affray.errors import BadInput
from affray.kit import Form, Name, Positive, Ruleset, Sheet, Side
from affray.kit.fighter import Preference
from affray.plugins.catalogue import ruleset_ids, ruleset_named
from affray.spelling import fold_key, fold_name, listing, quoted, suggestion

FROM = "from"
ENCOUNTER_ONLY_KEYS = ("count", "secret", "arrives_in_round")
"""Those of a sheet that no hero of the party has, nor any monster of the bestiary."""


class Outline(Form):
    """What every encounter file has, whatever its ruleset."""

    ruleset: str = ""
    name: Name | None = None
    description: str = ""
    house_rules: dict[str, Any] = {}  # noqa: RUF012
    scene: dict[str, Any] = {}  # noqa: RUF012
    heroes: tuple[dict[str, Any], ...] = ()
    enemies: tuple[dict[str, Any], ...] = ()
    steps: tuple[dict[str, Any], ...] | None = None
    """An adventure has these in place of enemies."""


class StepOutline(Form):
    name: Name | None = None
    description: str = ""
    rest: bool = False
    encounter: str | None = None
    repeat: Positive = 1
    house_rules: dict[str, Any] = {}  # noqa: RUF012
    scene: dict[str, Any] = {}  # noqa: RUF012
    enemies: tuple[dict[str, Any], ...] = ()


def read_name(typed: str) -> str:
    return str(read_form(Outline, {"name": typed}).name)


def name_in_bestiary(ruleset: Ruleset, table: Mapping[str, Any]) -> str | None:
    """The monster that a sheet is taken `from`, if any."""
    name = None if FROM in ruleset.sheet.keys_by_fold() else value_at(table, FROM)
    return None if name is None else str(name)


def without_encounter_keys(sheet: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in sheet.items() if key not in ENCOUNTER_ONLY_KEYS}


def names_a_foe(prefers: str) -> bool:
    return fold_key(prefers).upper() not in Preference.__members__


def without_absent_favourite(
    ruleset: Ruleset, table: Mapping[str, Any], foes: Iterable[str]
) -> dict[str, Any]:
    """The sheet, preferring no foe but one of these."""
    table = as_declared(ruleset.sheet, table)
    if names_a_foe(prefers := str(table.get("prefers"))) and fold_name(prefers) not in map(fold_name, foes):
        table.pop("prefers", None)
    return table


def with_each_fighter(
    tables: Mapping[str, Any], change: Callable[[dict[str, Any]], dict[str, Any]]
) -> dict[str, Any]:
    sides = [side.key for side in Side if side.key in tables]
    steps = (
        {"steps": [with_each_fighter(step, change) for step in tables["steps"]]} if "steps" in tables else {}
    )
    return {**tables, **{side: [change(table) for table in tables[side]] for side in sides}, **steps}


def read_encounter(tables: Mapping[str, Any], untitled: str = "Encounter") -> Encounter:
    return read_outline(*outline_of(tables), untitled)


def outline_of(tables: Mapping[str, Any]) -> tuple[Ruleset, Outline]:
    outline = read_form(Outline, tables)
    if not outline.ruleset:
        choices = listing(f'"{ruleset_id}"' for ruleset_id in ruleset_ids())
        raise BadInput(f"ruleset is missing: begin the file with ruleset = {choices}")
    return ruleset_named(outline.ruleset), outline


def read_setting(ruleset: Ruleset, outline: Outline, untitled: str) -> Encounter:
    """Its name, house rules and scene, with no fighter yet."""
    rules = read_form(ruleset.house_rules, outline.house_rules, "house_rules")
    scene = read_form(ruleset.scene, outline.scene, "scene")
    return Encounter(ruleset, outline.name or untitled, outline.description, rules, scene, (), ())


def read_outline(
    ruleset: Ruleset, outline: Outline, untitled: str = "Encounter", fresh: bool = True
) -> Encounter:
    """Not `fresh` from a file, it may have lost a foe whom someone prefers, which is then no mistake."""
    if outline.steps is not None:
        from affray.encounters.steps import read_adventure  # which reads each step with this function

        return read_adventure(ruleset, outline, untitled, fresh)
    setting = read_setting(ruleset, outline, untitled)
    sheets: dict[Side, list[Sheet]] = {side: [] for side in Side}
    mistakes: list[str] = []
    for side, tables in ((Side.HEROES, outline.heroes), (Side.ENEMIES, outline.enemies)):
        for number, table in enumerate(tables[: limits.FIGHTERS + 1], 1):
            try:
                sheets[side].append(read_sheet(ruleset, setting.rules, side, table, number))
            except BadInput as error:
                mistakes += str(error).splitlines()
            if len(mistakes) > MISTAKES_SOUGHT:
                raise all_mistakes(mistakes)
    if sum(sheet.count for side in Side for sheet in sheets[side]) > limits.FIGHTERS:
        mistakes.append(f"there are too many fighters: the limit is {limits.FIGHTERS} in a fight")
    if not outline.enemies:
        mistakes.append("there are no enemies: add at least one, under [[enemies]]")
    if mistakes:
        raise all_mistakes(mistakes)
    enemies = tuple(sheet for sheet in sheets[Side.ENEMIES] if not sheet.waits_for_the_gm)
    secret = tuple(sheet for sheet in sheets[Side.ENEMIES] if sheet.waits_for_the_gm)
    if not enemies:
        raise BadInput("every enemy is secret: at least one must be in the fight when it begins")
    for side, present in ((Side.HEROES, sheets[Side.HEROES]), (Side.ENEMIES, list(enemies))):
        if present and all(sheet.arrives_in_round for sheet in present):
            raise BadInput(f"all the {side} arrive later: at least one must be in the fight when it begins")
    heroes = tuple(sheets[Side.HEROES])
    if heroes and fresh:
        require_known_favourites(heroes, enemies + secret)
        require_known_favourites(enemies + secret, heroes)
    return replace(setting, heroes=heroes, enemies=enemies, secret=secret)


def require_known_favourites(sheets: Sequence[Sheet], foes: Sequence[Sheet]) -> None:
    naming = [sheet for sheet in sheets if names_a_foe(sheet.prefers)]
    names = (
        [*(foe.name for foe in foes), *numbered([foe.name for foe in foes for _ in range(foe.count)])]
        if naming
        else []
    )
    for sheet in naming:
        if fold_name(sheet.prefers) not in map(fold_name, names):
            choices = dict.fromkeys([*(preference.key for preference in Preference), *names])
            raise BadInput(
                f"{quoted(sheet.name)}: prefers: there is no foe {quoted(sheet.prefers)}: {suggestion(sheet.prefers, choices)}"
            )


def read_sheet(ruleset: Ruleset, rules: Form, side: Side, table: Mapping[str, Any], number: int = 1) -> Sheet:
    place = f"{'hero' if side is Side.HEROES else 'enemy'} {label_of(table, number)}"
    if monster := name_in_bestiary(ruleset, table):
        raise BadInput(
            f"{place}: it is taken from {quoted(monster)} in a bestiary, which only a campaign has"
        )
    sheet = read_form(ruleset.sheet, table, place, rules=rules, side=side)
    if sheet.secret and side is Side.HEROES:
        raise BadInput(f"{place}: secret: only an enemy can be secret")
    return sheet
