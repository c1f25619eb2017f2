"""Which numbers on a hero's sheet can simply be written into a fight that is already set up."""

import inspect
from collections.abc import Iterator
from typing import Any, get_args

from pydantic import AfterValidator, BeforeValidator, PlainValidator, WrapValidator

from affray.engine.compiler.fingerprint import Survey
from affray.engine.compiler.raising import numbers_on
from affray.kit import Ruleset, Sheet
from affray.kit.state import meter_names

VALIDATORS = (AfterValidator, BeforeValidator, PlainValidator, WrapValidator)
READS_BY_ANY_NAME = {
    *("getattr", "attrgetter", "vars", "__dict__"),
    *("model_dump", "model_copy", "stated"),
}


def numbers_that_matter_to_setting_up(ruleset: Ruleset) -> int:
    """A bit for each that may be derived, or read in deriving another or in making a fighter or its reserves.

    It errs toward too many, which only costs time.
    """
    sheet, fighter = ruleset.sheet, ruleset.fighter
    decorators = sheet.__pydantic_decorators__
    validators = [
        *(each.func for each in decorators.model_validators.values() if each.cls_var_name != "_read_keys"),
        *(each.func for each in decorators.field_validators.values()),
        *(each for field in sheet.model_fields.values() for each in _functions_of(field) if _is_own(each)),
    ]
    hooks = [
        inspect.getattr_static(sheet, "model_post_init") if sheet.__pydantic_post_init__ else None,
        inspect.unwrap(fighter.__post_init__),  # without the kit's filling of meters
        ruleset.reserves,
    ]
    names = Survey(hooks, [sheet, fighter]).names | meter_names(fighter)
    matter_all = validators or names & READS_BY_ANY_NAME
    return sum(1 << bit for bit, name in enumerate(numbers_on(sheet)) if matter_all or name in names)


def _functions_of(field: Any) -> Iterator[Any]:
    if field.default_factory and field.default_factory_takes_validated_data:
        yield field.default_factory
    marks = [*field.metadata, *(mark for kind in get_args(field.annotation) for mark in get_args(kind))]
    yield from (mark.func for mark in marks if isinstance(mark, VALIDATORS))


def _is_own(function: Any) -> bool:
    """The kit's validators only read a key's own value."""
    return getattr(function, "__module__", None) != Sheet.__module__
