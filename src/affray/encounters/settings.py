"""Keys and values given outside a file, such as `hp=20` or `classes.monk.guard=dodge`."""

from collections.abc import Iterable, Mapping
from typing import Any, get_origin

from affray.dice import Table
from affray.encounters.toml_text import read_toml
from affray.errors import BadInput
from affray.kit import Ruleset
from affray.kit.forms import fold_keys
from affray.spelling import quoted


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
        return read_toml(f"value = {text}")["value"] if "#" not in text or text[0] in "[{\"'" else text
    except BadInput:
        if text.lstrip().startswith(("[", "{")):
            raise
        return text


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`changes` over `base`, table within table."""
    result = fold_keys(base)
    for key, value in fold_keys(changes).items():
        both_are_tables = isinstance(value, Mapping) and isinstance(result.get(key), Mapping)
        result[key] = merged(result[key], value) if both_are_tables else value
    return result


def house_rules_over(ruleset: Ruleset, base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Like `merged`, but that a roll table is replaced whole: its bands must fit together."""
    fields, changed = ruleset.house_rules.model_fields, fold_keys(changes)
    kept = {
        key: value
        for key, value in fold_keys(base).items()
        if not (key in changed and key in fields and get_origin(fields[key].annotation) is Table)
    }
    return merged(kept, changes)
