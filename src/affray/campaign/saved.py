"""How an encounter is kept in a campaign."""

from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

from affray import limits
from affray.campaign.holdings import Holdings, Transfer
from affray.encounters.files import Source
from affray.spelling import fold_name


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
