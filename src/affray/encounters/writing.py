"""From tables to an encounter file's text."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import tomlkit

from affray.encounters.toml_text import read_toml
from affray.errors import BadInput
from affray.plugins.manual import as_toml


def as_text(tables: Mapping[str, Any]) -> str:
    return tomlkit.dumps(tables)


def as_lines(tables: Mapping[str, Any]) -> str:
    """Far quicker than `as_text`, and not for people to read."""
    return "\n".join(f"{key} = {as_toml(value)}" for key, value in tables.items())


def rewritten(text: str, tables: Mapping[str, Any]) -> str:
    """`text` changed just enough to hold `tables`, so that its comments and layout stay."""
    before = read_toml(text)
    if before == tables:
        return text
    # TOML has layouts that tomlkit cannot edit faithfully, so the result is read back.
    with suppress(BadInput, tomlkit.exceptions.TOMLKitError):
        document = tomlkit.parse(text)
        _update_table(document, before, tables)
        if read_toml(edited := document.as_string()) == tables:
            return edited
    return as_text(tables)


def _update_table(written: Any, before: Mapping[str, Any], after: Mapping[str, Any]) -> None:
    for key in before.keys() - after.keys():
        del written[key]
    for key, value in after.items():
        _update_item(written, key, before.get(key), value)


def _update_list(written: Any, before: list[Any], after: list[Any]) -> None:
    before = list(before)
    while len(before) > len(after):
        gone = next((at for at, item in enumerate(before) if item not in after), len(before) - 1)
        del written[gone], before[gone]
    for at, item in enumerate(after):
        if at < len(before):
            _update_item(written, at, before[at], item)
        else:
            written.append(item)


def _update_item(written: Any, key: str | int, before: Any, after: Any) -> None:
    if before == after:
        return
    if isinstance(before, dict) and isinstance(after, dict):
        _update_table(written[key], before, after)
    elif isinstance(before, list) and isinstance(after, list) and before and after:
        _update_list(written[key], before, after)
    else:
        written[key] = after
