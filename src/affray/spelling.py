"""Words as people type them: any case, either spelling, cut short, or slightly wrong."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache

_STRAIGHT_QUOTES = str.maketrans("’‘ʼ`“”", "''''\"\"")  # noqa: RUF001
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_PLAIN = _FULL_WIDTH | str.maketrans("\u2010\u2011\u2012–—−", "------", "\u00ad\u200b\ufeff")
_HOUSE_SPELLING = {"defense": "defence", "armour": "armor"}


def fold_name(name: str) -> str:
    """What is left of a name when case, spacing and the style of its quotes do not count."""
    return "".join(unicodedata.normalize("NFKC", name).translate(_STRAIGHT_QUOTES).casefold().split())


def plain_characters(text: str) -> str:
    """With one kind of dash, no invisible marks, and full-width letters and digits as usual ones."""
    return unicodedata.normalize("NFC", text).translate(_PLAIN)  # NFKC would make 1d62 of 1d6²


@lru_cache(maxsize=4096)
def fold_key(key: str) -> str:
    """`Magic Armour` as `magic_armor`."""
    words = re.split(r"[\s_-]+", plain_characters(key).strip().casefold())
    return "_".join(_HOUSE_SPELLING.get(word, word) for word in words)


def names_meant(typed: str, names: Iterable[str]) -> list[str]:
    """The name that `typed` spells in full, or else every name that it begins."""
    start = fold_name(typed)
    begun = [name for name in names if start and fold_name(name).startswith(start)]
    return [name for name in begun if fold_name(name) == start] or begun


def listing(words: Iterable[str], joiner: str = "or", most: int | None = None) -> str:
    """Past the `most` that are named, the rest are counted."""
    words = list(words)
    if most is not None and len(words) > most:
        words[most:] = [f"{len(words) - most:,} more"]
    *others, last = words or ["nothing"]
    return f"{', '.join(others)} {joiner} {last}" if others else last


def suggestion(typed: str, choices: Iterable[str]) -> str:
    """A clause that says what would be right in place of `typed`."""
    by_fold = {fold_name(choice): choice for choice in choices}
    begun = [folded for folded in by_fold if len(typed) > 2 and folded.startswith(fold_name(typed))]
    if close := get_close_matches(fold_name(typed), by_fold, n=1, cutoff=0.65) or begun:
        return f"did you mean {by_fold[close[0]]}?"
    return f"choose from {listing(by_fold.values())}" if by_fold else "there is none to choose from"


def quoted(value: object) -> str:
    """A user's value, short and on one line, for a message."""
    text = str(value).lower() if isinstance(value, bool) else repr(value)
    return text if len(text) <= 60 else f"{text[:59]}…"


def inert_cell(text: str) -> str:
    """A spreadsheet would run text that begins like a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text
