"""The lists of objects in a JSON file, each as headings and rows."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from affray import limits
from affray.errors import BadInput
from affray.spelling import quoted

Lines = list[list[str]]


def read_lists(text: str, is_known: Callable[[str], bool]) -> list[tuple[str, list[str], Lines]]:
    try:
        lists = list(_lists_in(json.loads(text, object_pairs_hook=_object), is_known))
        if not lists:
            raise BadInput('there is no list of objects, such as [{"name": "Wolf", "hp": 11}]')
        return [(title, *_laid_out(objects, is_known)) for title, objects in lists]
    except json.JSONDecodeError as error:
        raise BadInput(
            f"line {error.lineno}, column {error.colno}: this is not valid JSON: {error.msg}"
        ) from None
    except RecursionError:
        raise BadInput("its objects and lists are nested too deeply") from None
    except BadInput:
        raise
    except ValueError:
        raise BadInput("it has a number with thousands of digits") from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if twice := [key for key, value in pairs if value is not found[key] and value != found[key]]:
        raise BadInput(f"an object has {quoted(twice[0])} twice, with different values: keep one")
    return {key: value for key, value in found.items() if value is not None}


def _lists_in(whole: Any, is_known: Callable[[str], bool]) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    """The file may be the list, or one fighter, or have lists under names, or fighters under theirs."""
    if isinstance(whole, list):
        if strays := [at for at, item in enumerate(whole, 1) if not isinstance(item, dict)]:
            raise BadInput(f'item {strays[0]} of the list is no object, such as {{"name": "Wolf", "hp": 11}}')
        yield "", whole
    elif sum(is_known(key) for key, value in whole.items() if not isinstance(value, list | dict)) >= 2:
        yield "", [whole]
    elif _is_by_name(whole, is_known):
        yield (
            "",
            [
                each if "name" in map(str.lower, each) else {"name": name} | each
                for name, each in whole.items()
            ],
        )
    else:
        for title, inner in whole.items():
            is_list = isinstance(inner, list) and any(isinstance(item, dict) for item in inner)
            if is_list or (isinstance(inner, dict) and _is_by_name(inner, is_known)):
                yield from ((title, objects) for _, objects in _lists_in(inner, is_known))


def _is_by_name(whole: dict[str, Any], is_known: Callable[[str], bool]) -> bool:
    return bool(whole) and all(isinstance(each, dict) and any(map(is_known, each)) for each in whole.values())


def _laid_out(objects: list[dict[str, Any]], is_known: Callable[[str], bool]) -> tuple[list[str], Lines]:
    rows = [dict(_cells(each, is_known)) for each in objects[: limits.ROWS_IN_A_LIST + 1]]
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    del headings[limits.COLUMNS_IN_A_LIST + 1 :]
    return headings, [[row.get(heading, "") for heading in headings] for row in rows]


def _cells(fighter: dict[str, Any], is_known: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
    """What is in an object such as `stats` has columns of its own, such as `stats.hp`."""
    for key, value in fighter.items():
        if isinstance(value, dict) and not is_known(key):
            yield from ((f"{key}.{inner}", _as_text(each)) for inner, each in value.items())
        else:
            yield key, _as_text(value)


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
