"""Things in an encounter that can be varied, by name.

`Guard.attack`, `Guard 2.count`, `Ash.Sword.damage`, `enemies.hp`, `scene.light`, `rules.fumble_damage`.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

from pydantic.fields import FieldInfo

from affray.encounters.adventure import Adventure
from affray.encounters.encounter import Encounter
from affray.engine.runner import OddsRunner
from affray.errors import Ambiguous, BadInput
from affray.kit import Form, look_up
from affray.kit.forms import bounds
from affray.lab.owners import Address, Located, Owner, Owners, items_of, owners_in
from affray.plugins.manual import choices_in
from affray.spelling import fold_key, fold_name, listing, quoted, suggestion

MEANINGS_LISTED = 8


@dataclass(frozen=True)
class Parameter:
    name: str
    addresses: tuple[Address, ...]
    value: Any
    """As things stand, at the first address, and as a file would hold it."""
    field: FieldInfo | None
    """None for a band of a roll table."""
    words: tuple[Any, ...] = ()
    """Its possible values, if it takes one of a few."""

    @property
    def whole_numbers(self) -> range | None:
        """Its possible values, if it takes a whole number."""
        if self.field is None or self.field.annotation is not int:
            return None
        least, most = bounds(self.field)
        return range(least, most + 1)

    @property
    def is_a_count(self) -> bool:
        """Of the fighters that share a sheet."""
        address = self.addresses[0]
        return address[-1] == "count" and address[-3:-2] in (("heroes",), ("enemies",))

    @property
    def is_of_a_hero(self) -> bool:
        return any(address[0] == "heroes" for address in self.addresses)


class NoSuchOwner(BadInput):
    pass


def find_parameter(encounter: Encounter, name: str) -> Parameter:
    """A name that could mean more than one thing is refused, with a name for each of them."""
    name, owners = name.strip(), owners_in(encounter)
    parts, meanings, mistakes = name.split("."), list[Parameter](), list[BadInput]()
    readings = list(_owners_named(parts, owners.all))
    if not readings and fold_key(parts[0]) in encounter.rules.keys_by_fold():
        readings.append((owners.rules, parts))  # a house rule needs no owner
    readings = readings or list(_owners_named(parts, _items_in(owners)))  # nor does a summons or an ability
    for owner, keys in readings:
        try:
            meanings += _meanings(encounter, owner, keys)
        except BadInput as mistake:
            mistakes.append(mistake)
    distinct = list({meaning.addresses: meaning for meaning in meanings}.values())
    if len(distinct) > 1:
        choices = listing((quoted(meaning.name) for meaning in distinct), most=MEANINGS_LISTED)
        raise Ambiguous(f"{quoted(name)} could mean {choices}: say which")
    if not distinct:
        raise mistakes[0] if mistakes else _no_such_owner(encounter, name, owners)
    return replace(distinct[0], name=name)


def parameters_in(encounter: Encounter) -> Iterator[Parameter]:
    """Each that holds one number, word or roll, under a name that means it alone. Enemies come first."""
    owners = owners_in(encounter)
    heroes, enemies = owners.sheets[: len(encounter.heroes)], owners.sheets[len(encounter.heroes) :]
    for owner in [*enemies, *heroes, *owners.steps, owners.scene, owners.rules]:
        for parameter in _all_within(encounter, owner.label, owner.forms[0]):
            if not is_count_of_party(encounter, parameter):
                yield parameter


def parameter_of(encounter: Encounter, sheet: Owner, key: str) -> Parameter:
    return _at_keys(encounter, sheet.label, sheet.forms[0], [key])


def summons_in(encounter: Encounter) -> list[Owner]:
    """The sheets of summoned fighters that are written within their summoners'."""
    names = set(summoned_in(encounter).values())
    return [item for item in _items_in(owners_in(encounter)) if item.names[0] in names]


def summoned_in(encounter: Encounter) -> dict[str, str]:
    """By the name of each fighter that can be summoned, the name on its sheet."""
    if not encounter.heroes:
        return {}
    fights = [encounter]
    if isinstance(encounter, Adventure):
        fights = [
            encounter.encounter_at(place) for place, step in enumerate(encounter.steps) if step.encounter
        ]
    fighters = (one for each in fights for one in each.new_fight(OddsRunner()).fighters)
    return {one.name: one.sheet.name for one in fighters if one.is_summoned}


def usual_parameter(encounter: Encounter) -> Parameter:
    """The first enemy's HP, as an example of something to vary."""
    return parameter_of(encounter, owners_in(encounter).sheets[len(encounter.heroes)], "hp")


def is_count_of_party(encounter: Encounter, parameter: Parameter) -> bool:
    return bool(encounter.party) and parameter.is_of_a_hero and parameter.is_a_count


def _owners_named(parts: Sequence[str], owners: Sequence[Owner]) -> Iterator[tuple[Owner, Sequence[str]]]:
    """A name may have dots in it, so each dot is tried as the end of it."""
    for length in range(len(parts) - 1, 0, -1):
        name = ".".join(parts[:length])
        yield from ((owner, parts[length:]) for owner in owners if owner.answers_to(name))


def _items_in(owners: Owners) -> list[Owner]:
    return [
        replace(item, label=f"{sheet.label}.{item.label}")
        for sheet in owners.sheets
        for item in items_of(sheet.forms[0])
    ]


def _meanings(encounter: Encounter, owner: Owner, keys: Sequence[str]) -> list[Parameter]:
    first, *others = (list(_within(encounter, owner.label, located, keys)) for located in owner.forms)
    if not others:
        return first
    if any(len(meanings) > 1 for meanings in (first, *others)):
        raise Ambiguous(f"one of the {owner.names[0]} has more than one {'.'.join(keys)}: name that fighter")
    return [replace(first[0], addresses=tuple(one.addresses[0] for [one] in (first, *others)))]


def _within(encounter: Encounter, label: str, located: Located, keys: Sequence[str]) -> Iterator[Parameter]:
    items = list(_owners_named(keys, items_of(located)))
    for item, inner in items:
        yield from _within(encounter, f"{label}.{item.label}", item.forms[0], inner)
    if not items:
        yield _at_keys(encounter, label, located, keys)


def _at_keys(encounter: Encounter, label: str, located: Located, keys: Sequence[str]) -> Parameter:
    parts = _parts_of(encounter, located.form)
    address, parameter = located.address, None
    for written in keys:
        if parameter and not parts:
            raise BadInput(f"{parameter.name} has no part {quoted(written)}")
        folded = {fold_key(key): key for key in parts}
        if parameter is None and len(keys) > 1 and fold_key(written) not in folded:
            choices = [*(item.label for item in items_of(located)), *parts]
            raise BadInput(f"{label} has no {quoted(written)}: {suggestion(written, choices)}")
        key = look_up(written, folded, "key")
        address, label = (*address, key), f"{label}.{key}"
        parameter, held = parts[key]
        parameter = replace(parameter, name=label, addresses=(address,))
        parts = _parts_of(encounter, held, parameter)
    assert parameter
    return parameter


def _all_within(encounter: Encounter, label: str, located: Located) -> Iterator[Parameter]:
    def walk(label: str, address: Address, held: Any, whole: Parameter | None) -> Iterator[Parameter]:
        for key, (part, inner) in _parts_of(encounter, held, whole).items():
            if isinstance(part.value, dict):
                yield from walk(f"{label}.{key}", (*address, key), inner, part)
            elif part.field and key not in ("name", "secret") and not isinstance(part.value, list):
                yield replace(part, name=f"{label}.{key}", addresses=((*address, key),))

    yield from walk(label, located.address, located.form, None)
    for item in items_of(located):
        yield from _all_within(encounter, f"{label}.{item.label}", item.forms[0])


def _parts_of(
    encounter: Encounter, held: Any, whole: Parameter | None = None
) -> dict[str, tuple[Parameter, Any]]:
    """Each key of a form, or row of the table that is `whole`, as yet unnamed, with the object that it holds."""

    def part(value: Any, field: FieldInfo | None) -> Parameter:
        field = field and _without_none(field)
        return Parameter("", (), value, field, tuple(_words(encounter, field)) if field else ())

    if isinstance(held, Form):
        values, fields = held.model_dump(mode="json"), type(held).model_fields
        return {
            key: (part(values[key], fields[attribute]), getattr(held, attribute))
            for key, attribute in held.field_names().items()
        }
    if whole is None or not isinstance(whole.value, dict):
        return {}
    if isinstance(held, Mapping) and whole.field and (kinds := get_args(whole.field.annotation)):
        row = FieldInfo.from_annotation(kinds[-1])
        rows = zip(whole.value.items(), held.values(), strict=True)
        return {key: (part(value, row), inner) for (key, value), inner in rows}
    return {key: (part(value, None), None) for key, value in whole.value.items()}


def _without_none(field: FieldInfo) -> FieldInfo:
    """`Positive | None` keeps its bounds inside the union."""
    kinds = get_args(field.annotation)
    if len(kinds) != 2 or type(None) not in kinds:
        return field
    inner = FieldInfo.from_annotation(next(kind for kind in kinds if kind is not type(None)))
    inner.metadata, inner.json_schema_extra = [*inner.metadata, *field.metadata], field.json_schema_extra
    return inner


def _words(encounter: Encounter, field: FieldInfo) -> Sequence[Any]:
    extra = field.json_schema_extra
    if isinstance(extra, dict) and (house_rule := extra.get("one_of_house_rule")):
        return list(encounter.rules.model_dump(mode="json")[str(house_rule)])
    return [False, True] if field.annotation is bool else choices_in(field.annotation)


def _summoned_sheet(encounter: Encounter, name: str) -> str | None:
    """The name on the sheet of the summoned fighter who is called so."""
    summoned = summoned_in(encounter)
    return next(
        (sheet for each, sheet in summoned.items() if fold_name(name) in map(fold_name, (each, sheet))), None
    )


def _no_such_owner(encounter: Encounter, name: str, owners: Owners) -> NoSuchOwner:
    owner_named = name.partition(".")[0]
    for number, step in enumerate(encounter.steps if isinstance(encounter, Adventure) else (), 1):
        if not step.encounter and fold_name(owner_named) == fold_name(f"step {number}"):
            return NoSuchOwner(f"step {number} is a rest, with nothing to change: rests count as steps")
    if sheet := _summoned_sheet(encounter, owner_named):
        if any(item.answers_to(sheet) for item in _items_in(owners)):
            return NoSuchOwner(f"{quoted(owner_named)} shares its sheet: vary {quoted(sheet)}")
        return NoSuchOwner(
            f"{quoted(owner_named)} is summoned, and the rules make its sheet from its summoner's: "
            "vary a key of the summoner"
        )
    hint = suggestion(owner_named, (owner.label for owner in owners.all))
    if "." in name.strip("."):
        return NoSuchOwner(f"nothing here is called {quoted(owner_named)}: {hint}")
    example = f"{owners.sheets[-1].label}.hp"
    return NoSuchOwner(f"{quoted(name)} should be an owner and a key, such as {example}: {hint}")
