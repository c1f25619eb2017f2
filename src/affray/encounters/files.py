"""Encounter files on disk."""

import json
import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from affray import limits
from affray.encounters.decoding import Undecodable, decode, require_small
from affray.encounters.encounter import Encounter
from affray.encounters.forms import as_declared, read_form
from affray.encounters.reading import Outline, StepOutline, read_encounter, read_name
from affray.encounters.steps import with_encounters_written_out
from affray.encounters.toml_text import read_toml
from affray.errors import BadInput, mistakes_in
from affray.plugins.catalogue import samples
from affray.spelling import quoted, suggestion

ROSTER_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".json")


class Source(NamedTuple):
    """An encounter as it was written."""

    title: str
    """For one that has no name of its own."""
    text: str

    @property
    def tables(self) -> dict[str, Any]:
        tables = as_declared(Outline, read_toml(self.text))
        if isinstance(steps := tables.get("steps"), list):
            tables["steps"] = [
                as_declared(StepOutline, step) if isinstance(step, dict) else step for step in steps
            ]
        return tables

    @property
    def named_tables(self) -> dict[str, Any]:
        return self.tables | {"name": self.name}

    @property
    def name(self) -> str:
        return read_form(Outline, self.tables).name or self.title

    def holding(self, tables: Mapping[str, Any]) -> "Source":
        """With other contents, and as much of its comments and layout as still applies."""
        from affray.encounters.writing import rewritten

        return self if tables == self.tables else self._replace(text=rewritten(self.text, tables))

    def named(self, name: str) -> "Source":
        name = read_name(name)
        return self.holding(self.tables | {"name": name})._replace(title=name)


def load(where: str | os.PathLike[str]) -> Encounter:
    """The encounter in a TOML file or, if there is no such file, the sample of that name."""
    with mistakes_in(where):
        return read_with_samples(with_files_written_out(find_source(where), where))


def read_with_samples(source: Source) -> Encounter:
    """Outside a campaign, they are all that a step can name but files."""
    return read_encounter(with_encounters_written_out(source.tables, _sample_tables), source.title)


def with_files_written_out(
    source: Source, path: str | os.PathLike[str], party: Collection[str] = ()
) -> Source:
    """An adventure that was read from `path`, holding what its steps take from files beside it.

    So it can be saved or sent anywhere, and only one that is itself a file can have other files read.
    """

    def tables_in(name: str) -> dict[str, Any] | None:
        if not is_file(file := Path(path).parent / name):
            return None
        with mistakes_in(name):
            return find_source(file).named_tables

    if "steps" not in source.text.casefold() or not is_file(path):
        return source
    return source.holding(with_encounters_written_out(source.tables, tables_in, party))


def _sample_tables(name: str) -> dict[str, Any]:
    if name.casefold() not in samples():
        raise BadInput(f"there is no file or sample {quoted(name)}: {suggestion(name, samples())}")
    return find_source(samples()[name.casefold()]).named_tables


def is_file(where: str | os.PathLike[str]) -> bool:
    """Or a pipe."""
    return Path(where).exists() and not Path(where).is_dir()


def find_source(where: str | os.PathLike[str], other_names: Iterable[str] = ()) -> Source:
    path = Path(where)
    if not is_file(path):
        path = samples().get(str(path).casefold()) or _not_found(path, other_names)
    if path.suffix.lower() in ROSTER_SUFFIXES:
        raise BadInput("this is a spreadsheet or a list: make an encounter file of it with affray import")
    return Source(path.stem, read_text(read_bytes(path)))


def read_bytes(path: Path) -> bytes:
    """No more of them than it takes to tell that the file is too large."""
    with path.open("rb") as file:
        return file.read(limits.FILE_BYTES + 1)


def read_text(content: bytes) -> str:
    """TOML is Unicode, in the same encodings as JSON. Windows PowerShell's `>` writes UTF-16."""
    require_small(content)
    try:
        return decode(content, json.detect_encoding(content))
    except Undecodable as error:
        raise BadInput(f"{error}: save it as UTF-8") from None


def _not_found(path: Path, other_names: Iterable[str]) -> Path:
    if path.is_dir():
        raise BadInput("this is a folder: name an encounter file")
    nearby = [str(neighbour) for neighbour in sorted(path.parent.glob("*.toml"))[:20]]
    choices = [*nearby, *other_names, *samples()]
    raise BadInput(f"there is no such file or sample: {suggestion(str(path), choices)}")
