"""A ruleset's rule book, with tables of its keys drawn from what it declares."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, get_args, get_origin

from pydantic import TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from affray.dice import Table
from affray.kit import Choice, Form, Ruleset
from affray.kit.forms import fold_keys
from affray.spelling import fold_key

_MENTION = re.compile(r"`(?P<key>\w+)(?:\.(?P<row>\w+))?(?P<example> = [^`]*)?`")
_CELL = re.compile(r"(?<=\| )`(?P<word>\w+)`")


def manual(ruleset: Ruleset, house_rules: Mapping[str, Any] | None = None) -> str:
    """Markdown. With `house_rules`, the keys that they change are marked."""
    book = ruleset.rule_book
    sections = [
        f"# {ruleset.name}",
        f'{ruleset.credit} To use it in an encounter file, write `ruleset = "{ruleset.id}"`.'.strip(),
        (book if isinstance(book, str) else book.read_text(encoding="utf-8")).strip(),
        *_key_tables("Sheet keys", ruleset.sheet),
        *_key_tables("Scene keys", ruleset.scene),
        *_key_tables("House-rule keys", ruleset.house_rules),
    ]
    text = "\n\n".join(sections) + "\n"
    if not house_rules:
        return text
    marked = with_changes_marked(text, changes_in_force(ruleset, house_rules), lambda words: f"(`{words}`)")
    stated = "\n".join(f"{key} = {as_toml(value)}" for key, value in house_rules.items())
    return f"{marked}\n## House rules of this campaign\n\n```toml\n{stated}\n```\n"


def changes_in_force(ruleset: Ruleset, house_rules: Mapping[str, Any]) -> dict[str, Any]:
    """By folded key. Of a table of rows, the whole of each row that they state; of a roll table, every band."""
    form, changes = ruleset.house_rules, fold_keys(house_rules)
    try:
        whole = form.model_validate(house_rules).model_dump(mode="json")
    except ValidationError:
        return changes
    for key, name in form.field_names().items():
        stated, value, kind = changes.get(fold_key(key)), whole[key], form.model_fields[name].annotation
        if isinstance(stated, Mapping) and get_origin(kind) is Table:
            value = dict.fromkeys(choices_in(get_args(kind)[0]), "never") | value
        elif isinstance(stated, Mapping):
            value = {row: value[row] for row in value if fold_key(row) in fold_keys(stated)}
        if stated is not None:
            changes[fold_key(key)] = value
    return changes


def with_changes_marked(book: str, changes: Mapping[str, Any], mark: Callable[[str], str]) -> str:
    """The figure in force follows each mention of a changed house rule, and its rows in the next table."""
    rows: dict[str, Any] = {}

    def marked(mention: re.Match[str], value: Any) -> str:
        return mention[0] if value is None else f"{mention[0]} {mark(f'house rule: {in_words(value)}')}"

    def in_prose(mention: re.Match[str]) -> str:
        value = changes.get(fold_key(mention["key"]))
        if isinstance(value, Mapping):
            rows.update(value)
            if mention["row"] and not mention["example"]:
                value = value.get(mention["row"])
        return marked(mention, value)

    def in_paragraph(paragraph: str) -> str:
        if paragraph.startswith("#"):
            rows.clear()
        heading, rule, body = paragraph.partition("\n|-")
        if not (rule and rows):
            paragraph = _MENTION.sub(in_prose, paragraph)
        else:
            paragraph = heading + rule + _CELL.sub(lambda cell: marked(cell, rows.get(cell["word"])), body)
        if rule:
            rows.clear()
        return paragraph

    return "\n\n".join(map(in_paragraph, book.split("\n\n")))


def as_toml(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{_as_key(key)} = {as_toml(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(as_toml, value))}]"
    return json.dumps(value, ensure_ascii=False)


def in_words(value: Any) -> str:
    """For reading, where `as_toml` is for typing."""
    if isinstance(value, Mapping):
        between = "; " if any(isinstance(item, Mapping) for item in value.values()) else ", "
        return between.join(
            f"{in_words(key)}{':' * isinstance(item, Mapping)} {in_words(item)}"
            for key, item in value.items()
        )
    if isinstance(value, list | tuple):
        names = (item.get("name", item) if isinstance(item, Mapping) else item for item in value)
        return ", ".join(map(in_words, names)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value).replace("_", " ")


def in_brief(sheet: Mapping[str, Any]) -> str:
    """All that a sheet states but its name, on one line."""
    return " · ".join(f"{in_words(key)} {in_words(value)}" for key, value in sheet.items() if key != "name")


def choices_in(annotation: Any) -> list[str]:
    """The words that a key may hold, if it holds one of a few."""
    kinds = [annotation, *(get_args(annotation) if type(None) in get_args(annotation) else ())]
    return [
        member.key for kind in kinds if isinstance(kind, type) and issubclass(kind, Choice) for member in kind
    ]


def default_of(field: FieldInfo) -> Any:
    """As a file would hold it."""
    return TypeAdapter(field.rebuild_annotation()).dump_python(
        field.get_default(call_default_factory=True), mode="json"
    )


def left_out_means(field: FieldInfo) -> str | None:
    """For a key whose default is no plain value."""
    extra = field.json_schema_extra
    return str(extra["left_out"]) if isinstance(extra, dict) and "left_out" in extra else None


def _as_key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else as_toml(key)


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
