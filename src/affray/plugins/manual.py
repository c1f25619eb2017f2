"""A ruleset's rule book, with tables of its keys drawn from what it declares."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, get_args

from pydantic import TypeAdapter
from pydantic.fields import FieldInfo

from affray.kit import Choice, Form, Ruleset


def manual(ruleset: Ruleset, house_rules: Mapping[str, Any] | None = None) -> str:
    """Markdown. With `house_rules`, the keys that they change are marked."""
    book = ruleset.rule_book
    sections = [
        f'# {ruleset.name}\n\n{ruleset.credit} In a file: `ruleset = "{ruleset.id}"`.',
        (book if isinstance(book, str) else book.read_text(encoding="utf-8")).strip(),
        *_key_tables("Sheet keys", ruleset.sheet),
        *_key_tables("Scene keys", ruleset.scene),
        *_key_tables("House-rule keys", ruleset.house_rules),
    ]
    if house_rules:
        in_force = "\n".join(f"{key} = {as_toml(value)}" for key, value in house_rules.items())
        sections.append(f"## House rules of this campaign\n\n```toml\n{in_force}\n```")
    return "\n\n".join(sections) + "\n"


def as_toml(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{key} = {as_toml(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(as_toml, value))}]"
    return json.dumps(value, ensure_ascii=False)


def choices_in(annotation: Any) -> list[str]:
    """The words that a key may hold, if it holds one of a few."""
    kinds = [annotation, *(get_args(annotation) if type(None) in get_args(annotation) else ())]
    return [
        member.key for kind in kinds if isinstance(kind, type) and issubclass(kind, Choice) for member in kind
    ]


def default_of(field: FieldInfo) -> Any:
    """As a file would hold it."""
    return TypeAdapter(field.rebuild_annotation()).dump_python(field.default, mode="json")


def left_out_means(field: FieldInfo) -> str | None:
    """For a key whose default is no plain value."""
    extra = field.json_schema_extra
    return str(extra["left_out"]) if isinstance(extra, dict) and "left_out" in extra else None


def _key_tables(title: str, form: type[Form]) -> Iterator[str]:
    fields = {key: form.model_fields[name] for key, name in form.field_names().items()}
    if not fields:
        return
    rows = [row for key, field in fields.items() for row in _rows(key, field)]
    yield "\n".join([f"## {title}", "", "| key | meaning | default |", "|---|---|---|", *rows])
    for key, field in fields.items():
        item = next(iter(get_args(field.annotation)), None)
        if isinstance(item, type) and issubclass(item, Form):
            yield from _key_tables(f"Keys of each of `{key}`", item)


def _rows(key: str, field: FieldInfo) -> Iterator[str]:
    choices = ", ".join(f"`{choice}`" for choice in choices_in(field.annotation))
    meaning = ": ".join(filter(None, [field.description, choices]))
    if field.is_required() or left_out_means(field):
        yield f"| `{key}` | {meaning} | {left_out_means(field) or 'required'} |"
        return
    default = default_of(field)
    if isinstance(default, dict) and all(isinstance(row, dict) for row in default.values()):
        yield f"| `{key}` | {meaning} | |"
        yield from (f"| `{key}.{name}` | | `{as_toml(row)}` |" for name, row in default.items())
    else:
        yield f"| `{key}` | {meaning} | `{as_toml(default)}` |"
