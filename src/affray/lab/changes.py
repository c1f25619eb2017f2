"""An encounter, or its text, with other values for some parameters."""

from collections.abc import Mapping, MutableMapping, Sequence
from dataclasses import replace
from typing import Any

import tomlkit
from pydantic import TypeAdapter

from affray.encounters.encounter import Encounter
from affray.encounters.reading import Outline, read_outline
from affray.encounters.settings import read_value
from affray.errors import BadInput
from affray.kit import Form, Side
from affray.kit.forms import fold_keys
from affray.lab.owners import Address
from affray.lab.parameters import Parameter, find_parameter, is_count_of_party
from affray.lab.variations import split_assignment, value_text
from affray.spelling import fold_key, quoted

Settings = Sequence[tuple[Parameter, Any]]


class BelongsToParty(BadInput):
    """A value that cannot be written in an encounter."""


def varied(encounter: Encounter, values: Mapping[str, Any]) -> Encounter:
    return with_values(encounter, _settings(encounter, values))


def with_changes(encounter: Encounter, changes: Sequence[str]) -> Encounter:
    """From such as `Guard.hp=20`."""
    settings = []
    for change in changes:
        parameter, written = split_assignment(encounter, change)
        if written is None:
            raise BadInput(f"{quoted(change)} has no value: write {parameter.name}=VALUE")
        settings.append((parameter, read_value(written)))
    return with_values(encounter, settings)


def with_values(encounter: Encounter, settings: Settings) -> Encounter:
    """A count of 0 leaves that fighter out. A party's heroes keep their wounds."""
    tables = encounter.as_tables()
    for parameter, _ in settings:
        if is_count_of_party(encounter, parameter):
            raise BadInput(f"{parameter.name}: there is just one of each hero of the party")
    _apply(encounter, tables, settings)
    for side in Side:
        tables[side.key] = [sheet for sheet in tables[side.key] if sheet.get("count") != 0]
    try:
        changed = read_outline(encounter.ruleset, Outline(**tables), fresh=False)
    except BadInput as error:
        values = ", ".join(f"{parameter.name} = {value_text(value)}" for parameter, value in settings)
        raise BadInput(f"with {values}: {error}") from None
    members = zip(encounter.party, encounter.heroes, changed.heroes, strict=False)
    party = tuple(one._replace(hp=max(1, one.hp + new.hp - old.hp)) for one, old, new in members)
    return replace(changed, party=party, levels=encounter.levels)


def text_with_values(text: str, encounter: Encounter, values: Mapping[str, Any]) -> str:
    """The `text` of that encounter with those values, and its comments and layout as they were."""
    settings, document = _settings(encounter, values), tomlkit.parse(text)
    for parameter, _ in settings:
        if encounter.party and parameter.is_of_a_hero:
            raise BelongsToParty(f"{parameter.name} belongs to the party, and not to the encounter")
    tables: dict[str, Any] = fold_keys(document)
    # An Encounter has the enemies that wait for the GM last, wherever the text has them.
    sides = {"heroes": tables.get("heroes", []), "enemies": sorted(tables["enemies"], key=_waits_for_the_gm)}
    _apply(encounter, document, settings, sides)
    for side in sides.keys() & tables.keys():
        for number in reversed(range(len(tables[side]))):
            if fold_keys(tables[side][number]).get("count") == 0:
                del tables[side][number]
    return tomlkit.dumps(document)


def _settings(encounter: Encounter, values: Mapping[str, Any]) -> Settings:
    return [(find_parameter(encounter, name), value) for name, value in values.items()]


def _apply(encounter: Encounter, tables: Any, settings: Settings, sides: Any = None) -> None:
    """To plain tables, or to a TOML document whose keys are spelled as its author liked."""
    for parameter, value in settings:
        for address in parameter.addresses:
            form, keys = _form_at(encounter, address)
            if address[0] in ("heroes", "enemies"):
                table = (sides or tables)[address[0]][address[1]]
            else:
                table = tables.setdefault(_as_spelled(tables, str(address[0])), {})
            if len(keys) > 1 and _as_spelled(table, str(keys[0])) not in table:
                # A part of a list or table that was left out cannot be given without the rest of it.
                table[keys[0]] = _in_full(form, str(keys[0]))
            for step in keys[:-1]:
                table = (
                    table[step] if isinstance(step, int) else table.setdefault(_as_spelled(table, step), {})
                )
            table[_as_spelled(table, str(keys[-1]))] = value


def _form_at(encounter: Encounter, address: Address) -> tuple[Form, Address]:
    """The sheet, scene or house rules that it begins with, and the rest of it."""
    match address:
        case ("heroes", int(number), *_):
            return encounter.heroes[number], address[2:]
        case ("enemies", int(number), *_):
            return (encounter.enemies + encounter.secret)[number], address[2:]
    return encounter.scene if address[0] == "scene" else encounter.rules, address[1:]


def _in_full(form: Form, key: str) -> Any:
    """The items of a list keep only what they state, since the rest may follow from other keys."""
    held = getattr(form, form.field_names()[key])
    if isinstance(held, tuple):
        return [item.stated() for item in held]
    return form.model_dump(mode="json", exclude_none=True)[key]


def _as_spelled(table: MutableMapping[str, Any], key: str) -> str:
    return next((written for written in table if fold_key(written) == fold_key(key)), key)


def _waits_for_the_gm(sheet: Any) -> bool:
    keys = fold_keys(sheet)
    return TypeAdapter(bool).validate_python(keys.get("secret", False)) and "arrives_in_round" not in keys
