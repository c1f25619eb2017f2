"""Python's built-ins over sequences, written as rule code. They are only ever compiled.

Those in FUSED have one loop `for item in items`. For a comprehension, its own loops take that one's place.
"""

import math
import operator
from types import FunctionType
from typing import Any

from affray.engine.compiler.arithmetic import lost_in_adding
from affray.engine.compiler.lists import NOTHING, MayBeEmpty

# These few are machine code: see containers.py.


def empty(kind_of: Any) -> Any:
    """A new list, of the same kind as this."""


def appended(items: Any, item: Any) -> Any:
    """The same list. If it was empty, this is how its type comes to be known."""


def drop_last(items: Any) -> None: ...
def new_list() -> Any: ...
def as_tuple(items: Any) -> Any: ...
def as_set(items: Any) -> Any: ...
def as_mapping(pairs: Any) -> Any: ...


def itself(item: Any) -> Any:
    return item


def each(items: Any) -> Any:
    for item in items:  # noqa: UP028
        yield item


def any_of(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def all_of(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def sum_of(items: Any, start: Any = 0, *, is_surely_float: bool = False) -> Any:
    total, lost = start, 0
    for item in items:
        lost += lost_in_adding(total, item, is_surely_float)
        total += item
    return total + lost


def product_of(items: Any, *, start: Any = 1) -> Any:
    product = start
    for item in items:
        product *= item
    return product


def first_of(items: Any, default: Any = NOTHING) -> Any:
    for item in items:
        return item
    assert default is not NOTHING
    return default


def least(items: Any, *, key: Any = itself, default: Any = NOTHING, beats: Any = operator.lt) -> Any:
    best, best_rank, is_first = default, NOTHING, True
    for item in items:
        rank = key(item)
        if is_first or beats(rank, best_rank):
            best, best_rank, is_first = item, rank, False
    assert default is not NOTHING or not is_first
    return best


greatest = FunctionType(least.__code__, globals(), "greatest")
greatest.__kwdefaults__ = {**(least.__kwdefaults__ or {}), "beats": operator.gt}


def list_of(items: Any) -> Any:
    found = new_list()
    for item in items:
        found = appended(found, item)
    return found


def tuple_of(items: Any) -> Any:
    found = new_list()
    for item in items:
        found = appended(found, item)
    return as_tuple(found)


def set_of(items: Any) -> Any:
    found = new_list()
    for item in items:
        if item not in found:
            found = appended(found, item)
    return as_set(found)


def mapping_of(items: Any) -> Any:
    pairs = new_list()
    for item in items:
        place = place_of_key(as_mapping(pairs), item[0])
        if place < 0:
            pairs = appended(pairs, item)
        else:
            pairs[place] = pairs[place][0], item[1]
    return as_mapping(pairs)


def in_order(items: Any, *, key: Any = itself, reverse: Any = False) -> Any:
    found = new_list()
    for item in items:
        found = appended(found, item)
    sort(found, key=key, reverse=reverse)
    return found


FUSED: dict[Any, Any] = {
    any: any_of,
    all: all_of,
    sum: sum_of,
    math.prod: product_of,
    next: first_of,
    min: least,
    max: greatest,
    list: list_of,
    tuple: tuple_of,
    set: set_of,
    sorted: in_order,
}


def sort(items: Any, *, key: Any = itself, reverse: Any = False) -> None:
    """By insertion, which is stable, and quick for a handful."""
    ranks = new_list()
    for item in items:
        ranks = appended(ranks, key(item))
    for unsorted in range(1, len(ranks)):
        item, rank, place = items[unsorted], ranks[unsorted], unsorted
        while place > 0 and (ranks[place - 1] < rank if reverse else rank < ranks[place - 1]):
            items[place], ranks[place] = items[place - 1], ranks[place - 1]
            place -= 1
        items[place], ranks[place] = item, rank


def members_in_order(members: Any, *, reverse: Any = False) -> Any:
    return in_order(as_tuple(members), reverse=reverse)


def backwards(items: Any) -> Any:
    return _down_from(items, len(items) - 1)


def _down_from(items: Any, place: int) -> Any:
    while 0 <= place < len(items):
        yield items[place]
        place -= 1


def mapped(function: Any, items: Any) -> Any:
    for item in items:
        yield function(item)


def filtered(function: Any, items: Any) -> Any:
    for item in items:
        if item if function is None else function(item):
            yield item


def is_among(items: Any, wanted: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item == wanted:
            return True
    return False


def is_member(members: Any, wanted: Any) -> bool:
    return wanted in as_tuple(members)


def are_equal(left: Any, right: Any) -> bool:
    for place in range(min(len(left), len(right))):
        if left[place] != right[place]:
            return False
    return len(left) == len(right)


def are_unequal(left: Any, right: Any) -> bool:
    return not are_equal(left, right)


def extended(items: MayBeEmpty, more: Any) -> Any:
    for item in more:
        items = appended(items, item)
    return items


def joined(left: MayBeEmpty, right: Any) -> Any:
    return extended(extended(empty(left), left), right)


def repeated(items: Any, times: int) -> Any:
    found = empty(items)
    for _ in range(times):
        found = extended(found, items)
    return found


def sliced(items: Any, start: Any, stop: Any, step: Any) -> Any:
    size, stride = len(items), 1 if step is None else step
    lowest, highest = (0, size) if stride > 0 else (-1, size - 1)
    first, last = (lowest, highest) if stride > 0 else (highest, lowest)
    if start is not None:
        first = max(lowest, min(highest, start + size if start < 0 else start))
    if stop is not None:
        last = max(lowest, min(highest, stop + size if stop < 0 else stop))
    found = empty(items)
    for place in range(first, last, stride):
        found = appended(found, items[place])
    return found


def overwrite(fresh: Any, items: Any) -> None:
    """`items[:] = fresh`, if that leaves it as long as it was."""
    assert len(fresh) == len(items)
    for place, item in enumerate(fresh):
        items[place] = item


def count(items: Any, wanted: Any) -> int:
    found = 0
    for item in items:
        found += item == wanted
    return found


def index(items: Any, wanted: Any) -> int:
    place = 0
    while items[place] != wanted:
        place += 1
    return place


def append(items: Any, item: Any) -> None:
    appended(items, item)


def extend(items: Any, more: Any) -> None:
    extended(items, more)


def pop(items: Any, place: int = -1) -> Any:
    item = items[place]
    for later in range(place % len(items) + 1, len(items)):
        items[later - 1] = items[later]
    drop_last(items)
    return item


def remove(items: Any, wanted: Any) -> None:
    pop(items, index(items, wanted))


def reverse(items: Any) -> None:
    for place in range(len(items) // 2):
        items[place], items[~place] = items[~place], items[place]


def place_of_key(mapping: Any, key: Any) -> int:
    for place, pair in enumerate(as_tuple(mapping)):
        if pair[0] == key:
            return place
    return -1


def has_key(mapping: Any, key: Any) -> bool:
    return place_of_key(mapping, key) >= 0


def look_up(mapping: Any, key: Any, default: Any = NOTHING) -> Any:
    for pair in as_tuple(mapping):
        if pair[0] == key:
            return pair[1]
    assert default is not NOTHING
    return default


def get(mapping: Any, key: Any, default: Any = None) -> Any:
    return look_up(mapping, key, default)


def keys(mapping: Any) -> Any:
    return tuple_of(mapping)


def values(mapping: Any) -> Any:
    found = new_list()
    for pair in as_tuple(mapping):
        found = appended(found, pair[1])
    return as_tuple(found)
