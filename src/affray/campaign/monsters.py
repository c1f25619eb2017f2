"""A monster, and finding some among many by their names, tags and notes."""

import re
from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import Any

from affray.encounters.digest import digest
from affray.encounters.reading import (
    FROM,
)
from affray.errors import BadInput
from affray.referee.choices import pick
from affray.spelling import fold_name, names_meant, quoted, suggestion

NAMES_TOLD = 5


@dataclass(frozen=True)
class Monster:
    sheet: dict[str, Any]
    """As it would be written in a file."""
    tags: tuple[str, ...] = ()
    notes: str = ""
    origin: str = ""
    """The encounter or sample that offers it. Empty for the campaign's own."""
    shares_its_name: bool = False

    @property
    def name(self) -> str:
        """No two in a bestiary have the same."""
        return f"{self.sheet['name']} ({self.origin})" if self.shares_its_name else str(self.sheet["name"])

    @cached_property
    def folded_name(self) -> str:
        return fold_name(self.name)

    @cached_property
    def folded_words(self) -> str:
        return "\n".join(map(fold_name, (self.name, *self.tags, self.notes, self.origin)))

    @cached_property
    def digest(self) -> str:
        """Of its sheet."""
        return digest(self.sheet)

    def as_fighter(self) -> dict[str, Any]:
        """For an encounter. The campaign's own are named, so that a change to one reaches its encounters."""
        return deepcopy(self.sheet) if self.origin else {FROM: self.name}


def read_tags(typed: str | Iterable[str]) -> tuple[str, ...]:
    tags = (" ".join(tag.split()) for tag in (typed.split(",") if isinstance(typed, str) else typed))
    return tuple({fold_name(tag): tag for tag in tags if tag}.values())


def best_matches(monsters: Sequence[Monster], typed: str) -> list[Monster]:
    """Those with each word somewhere: first those whose name begins so, then those whose name has it."""
    words, whole = [_sought(fold_name(word)) for word in typed.split()], fold_name(typed)
    found = [monster for monster in monsters if all(word.search(monster.folded_words) for word in words)]
    return sorted(
        found, key=lambda each: (not each.folded_name.startswith(whole), whole not in each.folded_name)
    )


def _sought(word: str) -> re.Pattern[str]:
    """A number is found only whole, so that `CR 1` is neither `CR 1/4` nor `CR 12`."""
    pattern = re.escape(word)
    return re.compile(
        rf"(?<!\d)(?<!\d[/.]){pattern}(?!\d|[/.]\d)" if re.fullmatch(r"\d+(?:[/.]\d+)?", word) else pattern
    )


def chosen_from(monsters: Sequence[Monster], typed: str | Iterable[str]) -> list[Monster]:
    """Names and tags may have commas between. With none, it is the campaign's own, if there are any."""
    whole_names = {monster.folded_name for monster in monsters}
    words = [
        word
        for text in ([typed] if isinstance(typed, str) else typed)
        for word in ([text] if fold_name(text) in whole_names else read_tags(text))
    ]
    if not words:
        return [monster for monster in monsters if not monster.origin] or list(monsters)
    places = {place for word in words for place in _places_meant(monsters, word)}
    return [monsters[place] for place in sorted(places)]


def _places_meant(monsters: Sequence[Monster], word: str) -> list[int]:
    labels = [(monster.name, *monster.tags) for monster in monsters]
    known = {fold_name(label): label for each in labels for label in each}.values()
    if not (meant := names_meant(word, known)):
        nearest = get_close_matches(word, list(known), NAMES_TOLD, 0)
        raise BadInput(f"no monster has the name or tag {quoted(word)}: {suggestion(word, nearest)}")
    label = fold_name(pick(word, meant[:NAMES_TOLD], "monster"))
    return [place for place, each in enumerate(labels) if label in map(fold_name, each)]
