"""What a list's headings and its words for a side mean, by the names that a ruleset's sheet declares."""

import re
import unicodedata
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from affray.kit import Sheet, Side
from affray.spelling import fold_key

SIDE, TAGS, NOTES = "side", "tags", "notes"
"""What a column can be, besides a key of the sheet."""

_FOR_ANY_SYSTEM = {
    SIDE: "team, faction, allegiance, pc/npc, role, type, kind, group, category",
    TAGS: "tag, type, creature type, monster type, subtype, kind, category, family, role, size, cr, challenge, "
    "challenge rating, environment, environments, habitat, terrain, source",
    NOTES: "note, description, desc, comments, comment, remarks",
}
_IN_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_HOLDER = re.compile(r"^(?:stats|base_?stats|attributes|combat|fields)\.", re.IGNORECASE)
_HOW_MANY = re.compile(r"^\s*#\s*(?:of\b)?", re.IGNORECASE)
_PER_HIT = re.compile(r" per (?:hit|attack)$")
_SHORTHAND = {"attack": "att atts atk atks", "bonus": "bns", "damage": "dmg", "number": "no num"}
_IN_FULL = {short: word for word, shorts in _SHORTHAND.items() for short in shorts.split()}
_LESS_SURE = 1_000


class Meaning(NamedTuple):
    key: str
    doubt: int
    """Of two columns for one key, that with less is read."""
    is_own_name: bool


@lru_cache(maxsize=4096)
def fold_heading(heading: str) -> str:
    """`Armour-Class`, `armorClass` and `ARMOR CLASS:` are alike, with accents or without."""
    return "".join(_words_in(heading))


def _words_in(heading: str) -> list[str]:
    heading = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", heading))
    return fold_key(re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading))).split("_")


def _spelled_out(heading: str) -> str:
    """`# Att` as `number attack`. Nothing for one word, since `Att` alone could be a bonus or a number."""
    words = _words_in(_HOW_MANY.sub("number ", heading).replace("/", " per "))
    phrase = " ".join(_IN_FULL.get(word, word).removesuffix("s") for word in words if word != "of")
    return _PER_HIT.sub("", phrase) if words[1:] else ""


class Vocabulary:
    def __init__(self, sheet: type[Sheet], keeps_notes: bool) -> None:
        self.fields = {key: sheet.model_fields[name] for key, name in sheet.field_names().items()}
        extras = [SIDE, TAGS, NOTES] if keeps_notes else [SIDE]
        self.keys = list(dict.fromkeys([*self.fields, *extras]))
        self._meanings: dict[str, list[Meaning]] = {}
        self._spelled_out: dict[str, Meaning] = {}
        own = {fold_heading(key): key for key in self.keys}
        for key in self.keys:
            others = (
                _declared(sheet, "other_names", key)
                if key in self.fields
                else _FOR_ANY_SYSTEM[key].split(",")
            )
            names = {fold_heading(name): name for name in others}
            if fold_heading(key) not in names:
                names = {fold_heading(key): key} | names
            for doubt, (folded, name) in enumerate(names.items()):
                if own.get(folded, key) == key:
                    self._meanings.setdefault(folded, []).append(Meaning(key, doubt, folded in own))
                    self._spelled_out.setdefault(_spelled_out(name) or folded, Meaning(key, doubt, False))
        self._sides = {
            fold_heading(word): side
            for side in Side
            for word in (side.key, *_declared(sheet, "side_names", side.key))
        }

    def meanings(self, heading: str) -> list[Meaning]:
        """More than one for such as `Type`, whose cells must tell."""
        if len(heading) > 100:
            return []
        if found := self._named(heading):
            return found
        bare = _HOLDER.sub("", _IN_BRACKETS.sub("", heading))
        in_full = self._spelled_out.get(_spelled_out(bare))
        found = self._named(bare) or ([in_full] if in_full else [])
        return [Meaning(key, doubt + _LESS_SURE, False) for key, doubt, _ in found]

    def is_known(self, heading: str) -> bool:
        return bool(self.meanings(heading))

    def misspelt(self, heading: str) -> str | None:
        """The key whose name it nearly is."""
        close = get_close_matches(fold_heading(heading[:100]), self._meanings, n=1, cutoff=0.85)
        return self._meanings[close[0]][0].key if close else None

    def side_called(self, word: str) -> Side | None:
        return self._sides.get(fold_heading(word))

    def _named(self, heading: str) -> list[Meaning]:
        """`# Att` asks how many, so it is not whatever `Att` is short for."""
        found = self._meanings.get(fold_heading(heading), [])
        return [each for each in found if each.is_own_name or not _HOW_MANY.match(heading)]


def _declared(sheet: type[Sheet], table: str, key: str) -> list[str]:
    lists = (vars(cls).get(table, {}).get(key, "") for cls in sheet.__mro__)
    return [name for names in lists for name in names.split(",") if name.strip()]
