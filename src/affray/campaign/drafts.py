"""Encounters that are being built. They are stored as they are typed, mistakes and all."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from affray.campaign.changes import Change
from affray.campaign.encounters import Encounters
from affray.encounters.files import Source
from affray.encounters.forms import as_declared
from affray.encounters.reading import Outline, outline_of
from affray.errors import BadInput, Stale
from affray.kit import Ruleset
from affray.plugins.catalogue import ruleset_named
from affray.spelling import fold_name

UNTOUCHED_KEPT = 50
"""A draft in which nothing has been changed is not listed, and is stored only for the pages that show it."""

UNNAMED = "New encounter"


@dataclass(frozen=True)
class Draft:
    id: str
    tables: dict[str, Any]
    """As a file would hold them."""
    began_as: Source | None = None
    """What it was opened from, or last saved as."""
    replaces: bool = False
    """Whether that is a saved encounter, which saving this one would replace."""
    has_changes: bool = False
    notes: tuple[str, ...] = ()
    """For whoever works on it, such as what an import left out."""
    revision: str = field(default_factory=lambda: secrets.token_hex(8))
    time: datetime = field(default_factory=lambda: datetime.now(UTC))

    @property
    def name(self) -> str:
        return " ".join(str(self.tables.get("name", "")).split()) or UNNAMED

    @property
    def ruleset(self) -> Ruleset:
        return ruleset_named(self.tables["ruleset"])

    @property
    def original(self) -> Source | None:
        """The saved encounter that this would replace, as it was read."""
        return self.began_as if self.replaces else None

    @property
    def is_renamed(self) -> bool:
        return self.original is not None and fold_name(self.original.title) != fold_name(self.name)

    def to_try(self) -> Source:
        """For odds, which are wanted at each keystroke."""
        from affray.encounters.writing import as_lines

        return Source(self.name, as_lines(self.tables))

    def source(self) -> Source:
        """With the comments and layout of what it began as."""
        from affray.encounters.writing import as_text

        if self.began_as is None:
            return Source(self.name, as_text(self.tables))
        if _filled_in(self.tables) == _tables_of(self.began_as):
            return self.began_as
        return self.began_as.holding(_filled_in(self.tables) | {"name": self.name})._replace(title=self.name)


class Drafts:
    """A method that takes a `Draft` refuses if it has changed since it was read, and gives it as it now is."""

    def __init__(self, encounters: Encounters) -> None:
        self.encounters, self.store, self.holdings = encounters, encounters.store, encounters.holdings

    def unsaved(self) -> list[Draft]:
        """The latest first."""
        return [draft for draft in self._all() if draft.has_changes]

    def get(self, draft_id: str) -> Draft:
        """One with no changes of its own follows the saved encounter that it was opened from."""
        stored = self.holdings.get(_key(draft_id))
        if stored is None:
            raise BadInput("there is no such draft: it has been discarded, or was left with nothing changed")
        draft = _from_json(stored)
        if draft.original and not draft.has_changes:
            now = self.encounters.saved_as(draft.original.title)
            if now and now != draft.original:
                return replace(draft, tables=_tables_of(now), began_as=now)
        return draft

    def blank(self, ruleset: Ruleset) -> Draft:
        return self._new({"ruleset": ruleset.id, "name": self.encounters.unused_name(UNNAMED)})

    def blank_adventure(self, ruleset: Ruleset) -> Draft:
        return self._new(
            {"ruleset": ruleset.id, "name": self.encounters.unused_name("New adventure"), "steps": [{}]}
        )

    def begin(self, tables: Mapping[str, Any], notes: Sequence[str] = ()) -> Draft:
        """From tables whose sheets may have mistakes."""
        outline_of({key: value for key, value in tables.items() if key != "name"})
        return self._new(_filled_in(as_declared(Outline, tables)), has_changes=True, notes=tuple(notes))

    def open(self, source: Source) -> Draft:
        """To change a saved encounter, or to make one's own of a sample or a file."""
        outline_of(source.tables)
        source = source._replace(title=source.name)
        return self._new(
            _tables_of(source), began_as=source, replaces=self.encounters.saved_as(source.title) == source
        )

    def write(self, draft: Draft, tables: Mapping[str, Any]) -> Draft:
        with self.store.transaction():
            self._require_unchanged(draft)
            tables = _filled_in(tables)
            if tables == draft.tables:
                return draft
            is_as_it_began = draft.began_as and tables == _tables_of(draft.began_as)
            return self._put(draft, tables=tables, has_changes=not is_as_it_began)

    def is_outdated(self, draft: Draft) -> bool:
        """Whether the saved encounter that it would replace has been changed, renamed or forgotten since."""
        return draft.original is not None and self.encounters.saved_as(draft.original.title) != draft.original

    def save(self, draft: Draft) -> tuple[Draft, str]:
        """In place of the saved encounter that it was opened from, under whatever name it now has."""
        return self.save_over(draft, draft.original) if draft.original else self.save_as_new(draft)

    def save_as_new(self, draft: Draft) -> tuple[Draft, str]:
        with self.store.transaction():
            self._require_unchanged(draft)
            kept, told = self.encounters.keep(draft.source())
            return self._as_saved(draft, kept), told

    def save_over(self, draft: Draft, other: Source) -> tuple[Draft, str]:
        """In place of the saved encounter `other`, as it was shown to whoever chose this."""
        with self.store.transaction():
            self._require_unchanged(draft)
            told = self.encounters.replace(other, draft.source())
            return self._as_saved(draft, self.encounters.saved_as(draft.name)), told

    def save_over_renamed(self, draft: Draft, renamed: Source) -> tuple[Draft, str]:
        """In place of what its original has become. That keeps its name, unless the draft has a new one."""
        with self.store.transaction():
            if not draft.is_renamed:
                draft = self.write(draft, draft.tables | {"name": renamed.title})
            return self.save_over(draft, renamed)

    def discard(self, draft: Draft) -> Change:
        with self.store.transaction():
            self._require_unchanged(draft)
            return self.encounters.party.record(
                f"Discarded the draft of {draft.name}.", [self.holdings.becoming(_key(draft.id), None)]
            )

    def _all(self) -> list[Draft]:
        drafts = map(_from_json, self.holdings.under("draft").values())
        return sorted(drafts, key=lambda draft: draft.time, reverse=True)

    def _new(self, tables: dict[str, Any], **more: Any) -> Draft:
        with self.store.transaction():
            for untouched in [draft for draft in self._all() if not draft.has_changes][UNTOUCHED_KEPT:]:
                self.holdings.put(_key(untouched.id), None)
            return self._put(Draft(secrets.token_hex(4), tables, **more))

    def _as_saved(self, draft: Draft, saved: Source | None) -> Draft:
        assert saved is not None
        return self._put(
            draft, tables=_tables_of(saved), began_as=saved, replaces=True, has_changes=False, notes=()
        )

    def _put(self, draft: Draft, **changes: Any) -> Draft:
        fields = {key: value for key, value in vars(draft).items() if key not in ("revision", "time")}
        new = Draft(**fields | changes)
        self.holdings.put(_key(draft.id), vars(new) | {"time": new.time.isoformat()})
        return self.get(draft.id)

    def _require_unchanged(self, draft: Draft) -> None:
        if self.get(draft.id).revision != draft.revision:
            raise Stale("this draft has been changed elsewhere since it was shown")


def _key(draft_id: str) -> str:
    return f"draft/{draft_id}"


def _from_json(stored: Mapping[str, Any]) -> Draft:
    began_as = stored["began_as"] and Source(*stored["began_as"])
    time = datetime.fromisoformat(stored["time"])
    return Draft(**{**stored, "began_as": began_as, "notes": tuple(stored["notes"]), "time": time})


def _filled_in(tables: Mapping[str, Any]) -> dict[str, Any]:
    """Only at the top of a file, or of a step, is an empty value the same as none."""
    filled = {key: value for key, value in tables.items() if value not in (None, "", [], {})}
    return filled | {"steps": list(map(_filled_in, tables["steps"]))} if "steps" in tables else filled


def _tables_of(source: Source) -> dict[str, Any]:
    return _filled_in({"name": source.title} | source.tables)
