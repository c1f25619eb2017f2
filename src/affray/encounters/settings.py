"""Keys and values given outside a file, such as `hp=20` or `classes.monk.guard=dodge`."""

import json
from collections.abc import Iterable, Mapping
from copy import deepcopy
from typing import Any, get_origin

from affray.dice import Table
from affray.encounters.toml_text import read_toml
from affray.errors import BadInput
from affray.kit import Ruleset
from affray.kit.forms import fold_keys
from affray.spelling import fold_key, quoted


def read_settings(words: Iterable[str]) -> dict[str, Any]:
    """From `key=value`, `key value`, `--key=value` or `--key value`."""
    settings: dict[str, Any] = {}
    remaining = iter(word for word in words if word != "=")
    for word in remaining:
        key, has_value, text = word.removeprefix("--").partition("=")
        if not has_value and not (text := next(remaining, "")):
            raise BadInput(f"{quoted(key)} has no value: write {key}=VALUE")
        value = read_value(text)
        for part in reversed(key.split(".")):
            value = {part: value}
        settings = merged(settings, value)
    return settings


def read_value(text: str) -> Any:
    """As in a file, but that a word needs no quotes."""
    try:
        value = read_toml(f"value = {text}")["value"] if "#" not in text or text[0] in "[{\"'" else text
    except BadInput:
        if text.lstrip().startswith(("[", "{")):
            raise
        return text
    return value if _is_json(value) else text


def _is_json(value: object) -> bool:
    """TOML also has dates, times, `nan` and `inf`, which no key takes and no campaign can store."""
    try:
        json.dumps(value, allow_nan=False)
    except (TypeError, ValueError):
        return False
    return True


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`changes` over `base`, table within table."""
    result = fold_keys(base)
    for key, value in fold_keys(changes).items():
        both_are_tables = isinstance(value, Mapping) and isinstance(result.get(key), Mapping)
        result[key] = merged(result[key], value) if both_are_tables else value
    return result


def rebased(mine: Any, read: Any, theirs: Any) -> Any:
    """`theirs`, with each change that `mine` made to what both of them `read`."""
    if not all(isinstance(each, dict) for each in (mine, read, theirs)):
        return deepcopy(theirs if mine == read else mine)
    both = {key: rebased(mine.get(key), read.get(key), theirs.get(key)) for key in theirs | mine}
    return {key: value for key, value in both.items() if value is not None}


def house_rules_over(ruleset: Ruleset, base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Like `merged`, but that a roll table is replaced whole: its bands must fit together."""
    form = ruleset.house_rules
    roll_tables = {
        fold_key(key)
        for key, name in form.field_names().items()
        if get_origin(form.model_fields[name].annotation) is Table
    }
    replaced = roll_tables & fold_keys(changes).keys()
    kept = {key: value for key, value in fold_keys(base).items() if key not in replaced}
    return merged(kept, changes)
