"""Things in an encounter that can be varied, by name.

`Guard.attack`, `Guard.count`, `Ash.Sword.damage`, `enemies.hp`, `scene.light`, `rules.fumble_damage`.
"""

import re
from collections.abc import Iterator, Mapping, MutableMapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic.fields import FieldInfo

from affray import limits
from affray.encounters.encounter import Encounter
from affray.encounters.reading import Outline, read_outline
from affray.encounters.settings import read_value
from affray.errors import BadInput, TooLarge
from affray.kit import Form, Side, look_up
from affray.plugins.manual import choices_in
from affray.spelling import fold_key, fold_name, quoted, suggestion

Address = tuple[str | int, ...]
"""The way to a value through an encounter's tables."""


@dataclass(frozen=True)
class Parameter:
    name: str
    addresses: tuple[Address, ...]
    field: FieldInfo | None
    """None for a part of a house rule's table."""
    value: Any
    """As things stand, at the first address."""

    @property
    def words(self) -> list[Any]:
        """Its possible values, if they are few."""
        if self.field is None:
            return []
        return [False, True] if self.field.annotation is bool else choices_in(self.field.annotation)


def find_parameter(encounter: Encounter, name: str) -> Parameter:
    parts = name.strip().split(".")
    sheets: list[tuple[Address, Form]] = [
        ((side, number), sheet)
        for side, group in (("heroes", encounter.heroes), ("enemies", encounter.enemies + encounter.secret))
        for number, sheet in enumerate(group)
    ]
    for length in range(len(parts) - 1, 0, -1):
        owner, keys = ".".join(parts[:length]), parts[length:]
        places = [(at, sheet) for at, sheet in sheets if fold_name(_name_of(sheet)) == fold_name(owner)]
        if not places and fold_key(owner) in ("rules", "house_rules", "scene"):
            places = [
                (("scene",), encounter.scene)
                if fold_key(owner) == "scene"
                else (("house_rules",), encounter.rules)
            ]
        if places := places or [(at, sheet) for at, sheet in sheets if at[0] == fold_key(owner)]:
            found = [_within(at, form, keys) for at, form in places]
            return Parameter(name.strip(), tuple(address for address, _, _ in found), *found[0][1:])
    owners = [*(_name_of(sheet) for _, sheet in sheets), "heroes", "enemies", "rules", "scene"]
    raise BadInput(
        f"{quoted(name)} should be an owner and a key, such as {owners[-5]}.hp: {suggestion(parts[0], owners)}"
    )


def parameter_names(encounter: Encounter) -> Iterator[str]:
    owners: list[tuple[str, Form]] = [(sheet.name, sheet) for sheet in encounter.enemies + encounter.heroes]
    for owner, form in [*owners, ("scene", encounter.scene), ("rules", encounter.rules)]:
        for key, value in form.model_dump(mode="json").items():
            if key not in ("name", "secret") and not isinstance(value, list | dict):
                yield f"{owner}.{key}"


def read_variation(encounter: Encounter, text: str) -> tuple[Parameter, list[Any] | None]:
    """From `Guard.hp=10..30`, `…=10..30..5` in steps, `…=0,5,15`, or the name alone."""
    name, has_values, written = (
        text.rpartition("=") if re.search(r"\.[^.=]+=[^=]*$", text) else (text, "", "")
    )
    parameter = find_parameter(encounter, name)
    if not has_values:
        return parameter, parameter.words or None
    if written.strip().startswith("["):
        return parameter, [read_value(written)]
    return parameter, list(
        dict.fromkeys(value for part in written.split(",") for value in _values(part.strip()))
    )


def varied(encounter: Encounter, values: Mapping[str, Any]) -> Encounter:
    return with_values(
        encounter, [(find_parameter(encounter, name), value) for name, value in values.items()]
    )


def with_changes(encounter: Encounter, changes: Sequence[str]) -> Encounter:
    """From such as `Guard.hp=20`. A key with no owner is a house rule."""
    values = {}
    for change in changes:
        name, has_value, written = change.partition("=")
        if not has_value:
            raise BadInput(f"{quoted(change)} has no value: write {name}=VALUE")
        is_house_rule = fold_key(name.partition(".")[0]) in encounter.ruleset.house_rules.field_names()
        values[f"rules.{name}" if is_house_rule else name] = read_value(written)
    return varied(encounter, values)


def with_values(encounter: Encounter, settings: Sequence[tuple[Parameter, Any]]) -> Encounter:
    """A count of 0 leaves that fighter out. A party's heroes keep their wounds."""
    tables, all_rules = encounter.as_tables(), encounter.rules.model_dump(mode="json")
    for parameter, value in settings:
        for address in parameter.addresses:
            if address[0] == "house_rules":
                tables["house_rules"].setdefault(address[1], all_rules[str(address[1])])
            put(tables, address, value)
            if encounter.party and address[0] == "heroes" and address[-1] == "count":
                raise BadInput(f"{parameter.name}: there is just one of each hero of the party")
    for side in Side:
        tables[side.key] = [sheet for sheet in tables[side.key] if sheet.get("count") != 0]
    try:
        changed = read_outline(encounter.ruleset, Outline(**tables), fresh=False)
    except BadInput as error:
        raise BadInput(
            f"with {', '.join(f'{parameter.name} = {value}' for parameter, value in settings)}: {error}"
        ) from None
    members = zip(encounter.party, encounter.heroes, changed.heroes, strict=False)
    return replace(
        changed, party=tuple(one._replace(hp=max(1, one.hp + new.hp - old.hp)) for one, old, new in members)
    )


def put(tables: Any, address: Address, value: Any) -> None:
    """In plain tables, or in a TOML document whose keys are spelled as its author liked."""
    for step in address[:-1]:
        tables = tables[step] if isinstance(step, int) else tables.setdefault(_as_spelled(tables, step), {})
    tables[_as_spelled(tables, str(address[-1]))] = value


def _as_spelled(table: MutableMapping[str, Any], key: str) -> str:
    return next((written for written in table if fold_key(written) == key), key)


def _name_of(form: Form) -> str:
    return str(getattr(form, "name", ""))


def _within(at: Address, form: Form, keys: Sequence[str]) -> tuple[Address, FieldInfo | None, Any]:
    names, (first, *rest) = form.field_names(), keys
    for key, name in names.items():
        if rest and isinstance(items := getattr(form, name), tuple):
            wanted, *inner = rest if fold_key(first) == key else keys
            for number, item in enumerate(items):
                if inner and isinstance(item, Form) and fold_name(_name_of(item)) == fold_name(wanted):
                    return _within((*at, key, number), item, inner)
    field = type(form).model_fields[look_up(first, names, "key")]
    value = form.model_dump(mode="json")[fold_key(first)]
    for key in rest:
        if not isinstance(value, dict):
            raise BadInput(f"{first} has no part {quoted(key)}")
        value = look_up(key, value, "key")
    return (*at, *map(fold_key, keys)), None if rest else field, value


def _values(text: str) -> Sequence[Any]:
    span = re.fullmatch(r"(-?\d{1,9})\s*\.\.\s*(-?\d{1,9})(?:\s*(?:\.\.|:)\s*(\d{1,9}))?", text)
    if not span:
        if not text or ".." in text:
            raise BadInput(
                f"{quoted(text)} is not a value or a range: write 14..20, or 10..50..5 to go in fives"
            )
        return [read_value(text)]
    values = range(int(span[1]), int(span[2]) + 1, int(span[3] or 1) or 1)
    if not values or (span[3] and not int(span[3])):
        raise BadInput(f"{quoted(text)} has no values in it: go upward, in steps of at least 1")
    if len(values) > limits.SWEEP_CELLS:
        raise TooLarge(f"{quoted(text)} has {len(values):,} values, past the limit of {limits.SWEEP_CELLS:,}")
    return values
