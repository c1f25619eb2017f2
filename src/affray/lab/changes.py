"""An encounter, or its text, with other values for some parameters."""

from collections.abc import Mapping, MutableMapping, Sequence
from dataclasses import replace
from typing import Any

import tomlkit
from pydantic import TypeAdapter

from affray.encounters.adventure import Adventure
from affray.encounters.encounter import Encounter
from affray.encounters.files import Source
from affray.encounters.reading import Outline, read_outline
from affray.encounters.settings import read_value
from affray.errors import BadInput
from affray.kit import Form, Side
from affray.kit.forms import fold_keys
from affray.lab.owners import Address, owners_in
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
    try:
        changed = read_outline(encounter.ruleset, Outline(**tables), fresh=False)
    except BadInput as error:
        values = ", ".join(f"{parameter.name} = {value_text(value)}" for parameter, value in settings)
        raise BadInput(f"with {values}: {error}") from None
    members = zip(encounter.party, encounter.heroes, changed.heroes, strict=False)
    party = tuple(one._replace(hp=one.hp and max(1, one.hp + new.hp - old.hp)) for one, old, new in members)
    return replace(changed, party=party, levels=encounter.levels)


def text_with_values(text: str, encounter: Encounter, values: Mapping[str, Any]) -> str:
    """The `text` of that encounter with those values, and its comments and layout as they were."""
    settings = _settings(encounter, values)
    for parameter, _ in settings:
        if encounter.party and parameter.is_of_a_hero:
            raise BelongsToParty(f"{parameter.name} belongs to the party, and not to the encounter")
    if isinstance(encounter, Adventure):
        text = _with_steps_written_out(text, encounter, settings)
    _apply(encounter, document := tomlkit.parse(text), settings)
    return tomlkit.dumps(document)


def _with_steps_written_out(text: str, adventure: Adventure, settings: Settings) -> str:
    """A step that names another encounter is given a copy of it, if that is what is to change."""
    tables = Source("", text).tables
    for place in {int(at[1]) for each, _ in settings for at in each.addresses if at[0] == "steps" and at[3:]}:
        if "encounter" in tables["steps"][place]:
            tables["steps"][place] = adventure.steps[place].as_table()
    return Source("", text).holding(tables).text


def _settings(encounter: Encounter, values: Mapping[str, Any]) -> Settings:
    return [(find_parameter(encounter, name), value) for name, value in values.items()]


def _apply(encounter: Encounter, tables: Any, settings: Settings) -> None:
    """To plain tables, or to a TOML document whose keys are spelled as its author liked."""
    owners = owners_in(encounter).all
    forms = {address: form for owner in owners for address, form in owner.forms}
    # Every table is found first, since making an enemy secret changes its address.
    changes = []
    for parameter, value in settings:
        for address in parameter.addresses:
            head = next(address[:end] for end in range(len(address) - 1, 0, -1) if address[:end] in forms)
            changes.append((_table_at(tables, head), forms[head], address[len(head) :], value))
    for table, form, keys, value in changes:
        if len(keys) > 1 and _as_spelled(table, str(keys[0])) not in table:
            # A part of a list or table that was left out cannot be given without the rest of it.
            table[keys[0]] = _in_full(form, str(keys[0]))
        for step in keys[:-1]:
            table = table[step] if isinstance(step, int) else table.setdefault(_as_spelled(table, step), {})
        table[_as_spelled(table, str(keys[-1]))] = value
    for whole in (tables, *fold_keys(tables).get("steps", ())):
        for sheets in (fold_keys(whole).get(side.key, ()) for side in Side):
            for number in reversed(range(len(sheets))):
                if fold_keys(sheets[number]).get("count") == 0:
                    del sheets[number]


def _table_at(table: Any, address: Address) -> Any:
    for key in address:
        table = table[key] if isinstance(key, int) else table.setdefault(_as_spelled(table, key), {})
        if key == "enemies":  # An Encounter has those that wait for the GM last, wherever the text has them.
            table = sorted(table, key=_waits_for_the_gm)
    return table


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
