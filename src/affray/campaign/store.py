"""The file itself: opening it, transactions, backup and restore."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from affray.campaign.schema import APPLICATION_ID, MIGRATIONS
from affray.errors import BadInput, CannotStore

SECONDS_TO_WAIT_FOR_OTHERS = 30


def usual_path() -> Path:
    if named := os.environ.get("AFFRAY_CAMPAIGN"):
        return Path(named)
    from platformdirs import user_data_path

    return user_data_path("affray", appauthor=False) / "campaign.db"


def to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


class Store:
    """Without `create`, a file that is not there reads as an empty campaign, and stays absent.

    SQLite's rollback journal is used and not its write-ahead log, so that between commands the one
    file is the whole campaign, safe to copy or to keep in a shared folder.
    """

    def __init__(self, path: Path, create: bool = True) -> None:
        self.path = path
        with self._explained():
            if create:
                path.parent.mkdir(parents=True, exist_ok=True)
            self.connection = sqlite3.connect(
                path.absolute() if create or path.exists() else ":memory:",
                timeout=SECONDS_TO_WAIT_FOR_OTHERS,
                isolation_level=None,
            )
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.connection.close()

    def rows(self, sql: str, *values: object) -> list[Any]:
        with self._explained():
            return self.connection.execute(sql, values).fetchall()

    def row(self, sql: str, *values: object) -> Any:
        return next(iter(self.rows(sql, *values)), None)

    def insert(self, table: str, **columns: object) -> int:
        marks = ", ".join("?" * len(columns))
        self.rows(f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({marks})", *columns.values())
        return int(self.row("SELECT last_insert_rowid()")[0])

    @contextmanager
    def transaction(self, writes: bool = True) -> Iterator[None]:
        """All or nothing, and on disk when the block ends. Inside another, it is part of that one."""
        if self.connection.in_transaction:
            yield
            return
        with self._explained(), self.connection:
            self.connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            yield

    def back_up(self, copy: Path, overwrite: bool = False) -> None:
        if not self.path.exists():
            raise BadInput(f"there is no campaign at {self.path} to copy")
        if copy.exists() and (not overwrite or copy.samefile(self.path)):
            raise BadInput(f"{copy} is already there: choose another name")
        with self._explained(copy), TemporaryDirectory(dir=copy.parent) as folder:
            unfinished = Path(folder, copy.name)
            with closing(sqlite3.connect(unfinished)) as target:
                self.connection.backup(target)
            unfinished.replace(copy)

    def restore(self, backup: Path) -> Path:
        """Become the campaign in `backup`. What was here is kept, in the file whose path is returned."""
        if not backup.is_file():
            raise BadInput(f"{backup}: there is no such file")
        with self._explained(backup), closing(_read_only(backup)) as source:
            if not _format_of(source, backup):
                raise BadInput(f"{backup} is empty, and not an Affray campaign")
            if source.execute("PRAGMA integrity_check").fetchone()[0] != "ok":
                raise BadInput(f"{backup} is damaged, and was not restored")
            kept = self._keep_copy("before-restore")
            with self._explained():
                source.backup(self.connection)
        self._prepare()
        return kept

    def _prepare(self) -> None:
        self.connection.row_factory = sqlite3.Row
        with self.transaction(writes=False):
            version = _format_of(self.connection, self.path)
        self.rows("PRAGMA synchronous = EXTRA")
        self.rows("PRAGMA fullfsync = ON")
        if version == len(MIGRATIONS):
            return
        if version:
            self._keep_copy(f"format-{version}")
        with self.transaction():
            for migration in MIGRATIONS[_format_of(self.connection, self.path) :]:
                for statement in migration:
                    self.rows(statement)
            self.rows(f"PRAGMA application_id = {APPLICATION_ID}")
            self.rows(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _keep_copy(self, why: str) -> Path:
        copy = self.path.with_stem(f"{self.path.stem}-{why}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}")
        self.back_up(copy)
        return copy

    @contextmanager
    def _explained(self, path: Path | None = None) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorname", "") == "SQLITE_NOTADB":
                raise _not_a_campaign(path or self.path) from None
            raise CannotStore(f"{path or self.path}: {error}. Nothing was changed") from error
        except OSError as error:
            raise CannotStore(f"{path or self.path}: {error.strerror}. Nothing was changed") from error


def _read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(
        f"{path.absolute().as_uri()}?mode=ro", uri=True, timeout=SECONDS_TO_WAIT_FOR_OTHERS
    )


def _format_of(connection: sqlite3.Connection, path: Path) -> int:
    """0 for an empty file."""
    owner, version = (
        connection.execute(f"PRAGMA {mark}").fetchone()[0] for mark in ("application_id", "user_version")
    )
    if owner != APPLICATION_ID:
        if path.exists() and path.stat().st_size:
            raise _not_a_campaign(path)
        return 0
    if version > len(MIGRATIONS):
        raise BadInput(
            f"{path} is from a newer Affray (format {version}; this one reads up to {len(MIGRATIONS)}), "
            "and was left as it is: upgrade Affray to open it"
        )
    return int(version)


def _not_a_campaign(path: Path) -> BadInput:
    return BadInput(f"{path} is not an Affray campaign, and was left as it is")
