"""The classes that hold a ruleset's state, completed from what little it need say of them."""

import inspect
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any, NamedTuple, get_args, get_type_hints

from affray.kit.fight import Fight
from affray.kit.fighter import Fighter
from affray.kit.forms import Form, Sheet
from affray.kit.hand import Condition


class Meter(NamedTuple):
    name: str
    left: int
    full: int


def condition(default: Any = False) -> Any:
    """A fighter's field that is shown on its card, and that the GM can give and cure: true or false or,
    with a default of 0, a number of turns."""
    return field(default=default, metadata={"is": Condition})


def meter() -> Any:
    """A fighter's field for what it has left of the sheet's key of the same name. It starts full."""
    return field(default=0, metadata={"is": Meter})


def complete_classes(
    fight: type[Fight[Any]], fighter: type[Fighter], sheet: type[Sheet], rules: type[Form], scene: type[Form]
) -> dict[str, Any]:
    """Each is either given, or named by the class that holds it, or else the kit's own."""
    arguments = [each for base in getattr(fight, "__orig_bases__", ()) for each in get_args(base)]
    named = next((each for each in arguments if isinstance(each, type)), Fighter)
    fighter = _completed(fighter if issubclass(fighter, named) else named, Fighter, False, sheet=sheet)
    fight = _completed(fight, Fight, named not in (Fighter, fighter), rules=rules, scene=scene)
    fight.__orig_bases__ = (Fight[fighter],)  # type: ignore[valid-type]
    forms = _hints(fight) | _hints(fighter)
    _fill_meters_at_the_start(fighter, forms["sheet"])
    for name, annotation in forms.items():
        _require_item_types(name, annotation)
    return {
        "fight": fight,
        "fighter": fighter,
        "sheet": forms["sheet"],
        "house_rules": forms["rules"],
        "scene": forms["scene"],
    }


def _completed(cls: Any, base: type, is_taken: bool, **forms: type[Form]) -> Any:
    """A dataclass that names these forms. The kit's own class, or another ruleset's, is left as it is."""
    named = _hints(cls)
    news = {name: form for name, form in forms.items() if named[name] in form.__mro__[1:]}
    if cls is base or is_taken or any(named[name] not in (Form, Sheet) for name in news):
        cls = type(cls.__name__, (cls,), {"__module__": __name__})
    for each in reversed(cls.__mro__):
        if issubclass(each, base) and "__dataclass_fields__" not in vars(each):
            dataclass(eq=False, kw_only=True)(each)
    cls.__annotations__ = inspect.get_annotations(cls) | news
    return cls


def _require_item_types(name: str, annotation: Any) -> None:
    """Without them, what a field holds could not be read back from a saved fight."""
    examples = {list: "list[int]", set: "set[int]", tuple: "tuple[int, ...]", dict: "dict[str, int]"}
    if isinstance(annotation, type) and annotation in examples:
        raise TypeError(f"the field {name} should say what it holds, as in {examples[annotation]}")
    for part in get_args(annotation):
        _require_item_types(name, part)


def _hints(cls: type) -> dict[str, Any]:
    return get_type_hints(cls, localns={"Ruleset": Any})


def _fill_meters_at_the_start(fighter: Any, sheet: type[Sheet]) -> None:
    meters, set_up = _marked(fighter, Meter), fighter.__post_init__
    if lacking := [name for name in meters if name not in sheet.model_fields]:
        raise TypeError(f"the meter {lacking[0]} needs a key of that name in the sheet, for its maximum")

    def with_full_meters(self: Fighter) -> None:
        vars(self).update({name: getattr(self.sheet, name) for name in _marked(type(self), Meter)})
        set_up(self)

    if meters and set_up.__code__ is not with_full_meters.__code__:
        with_full_meters.__wrapped__ = set_up  # type: ignore[attr-defined]
        fighter.__post_init__ = with_full_meters


def meter_names(fighter: type[Fighter]) -> set[str]:
    return set(_marked(fighter, Meter))


def _marked(fighter: type[Fighter], kind: type) -> dict[str, Any]:
    """With their defaults."""
    return {each.name: each.default for each in fields(fighter) if each.metadata.get("is") is kind}


def marked_conditions(fighter: Fighter) -> Iterator[str]:
    for name, default in _marked(type(fighter), Condition).items():
        if value := getattr(fighter, name):
            yield name.replace("_", " ") + ("" if default is False else f" ({value} more)")


def marked_meters(fighter: Fighter) -> Iterator[Meter]:
    for name in _marked(type(fighter), Meter):
        left = getattr(fighter, name)
        if full := max(left, getattr(fighter.sheet, name)):
            yield Meter(name.replace("_", " ").replace(" hp", " HP"), left, full)


def conditions_to_give(fighter: type[Fighter]) -> dict[str, Condition]:
    return {
        name: Condition.flag(name) if default is False else Condition.timed(name)
        for name, default in _marked(fighter, Condition).items()
    }


def meters_to_set(fighter: type[Fighter]) -> dict[str, Any]:
    return {name: partial(_set_meter, name) for name in _marked(fighter, Meter)}


def _set_meter(name: str, fight: Fight[Any], fighter: Fighter, left: int) -> None:
    setattr(fighter, name, left)


def keep_meters_within_sheet(fight: Fight[Any], fighter: Fighter) -> None:
    for name in _marked(type(fighter), Meter):
        setattr(fighter, name, min(getattr(fighter, name), getattr(fighter.sheet, name)))
