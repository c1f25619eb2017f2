"""How an encounter is kept in a campaign."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple

from affray import limits
from affray.campaign.holdings import Holdings, Transfer
from affray.encounters.files import Source
from affray.errors import BadInput
from affray.spelling import fold_name

Rewrite = Callable[[dict[str, Any]], dict[str, Any]]
"""Of an encounter's tables."""


class Saved(NamedTuple):
    name: str
    """If the text has a name, it is this one."""
    text: str
    file: str = ""
    """A command also finds it by the name of the file that it was saved from, as it does a sample."""

    @property
    def source(self) -> Source:
        return Source(self.name, self.text)


def encounter_key(name: str) -> str:
    return f"encounter/{fold_name(name)}"


def all_saved(holdings: Holdings) -> list[Saved]:
    return [Saved(*stored) for stored in holdings.under("encounter").values()]


def saved_as(holdings: Holdings, name: str) -> Saved | None:
    stored = holdings.get(encounter_key(name))
    return stored and Saved(*stored)


def storing(holdings: Holdings, saved: Saved) -> Transfer:
    return holdings.becoming(encounter_key(saved.name), list(saved))


def unused_name(name: str, taken: Iterable[str]) -> str:
    """`name` or, if it is taken, the first of `name 2`, `name 3`… that is not."""
    folded = set(map(fold_name, taken))
    endings = ("" if number == 1 else f" {number}" for number in count(1))
    names = (name[: limits.NAME_LENGTH - len(ending)].rstrip() + ending for ending in endings)
    return next(name for name in names if fold_name(name) not in folded)


def rewriting_all(holdings: Holdings, change: Rewrite, but: Saved | None = None) -> Iterator[Transfer]:
    """For each saved encounter, and each draft with changes, whose tables `change` gives back altered."""
    for saved in (each for each in all_saved(holdings) if each != but):
        with suppress(BadInput):  # one that can no longer be read must not hold up a change to another
            if (source := saved.source.holding(change(saved.source.tables))) != saved.source:
                yield storing(holdings, saved._replace(text=source.text))
    for key, draft in holdings.under("draft").items():
        if draft["has_changes"] and (tables := change(draft["tables"])) != draft["tables"]:
            yield Transfer(key, draft, draft | {"tables": tables})
