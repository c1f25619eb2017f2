"""The file itself: opening it, transactions, and what its errors mean."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from affray.campaign.schema import APPLICATION_ID, MIGRATIONS
from affray.errors import BadInput, CannotStore

SECONDS_TO_WAIT_FOR_OTHERS = 30


class Damaged(CannotStore):
    def __init__(self, cause: object, path: Path | None = None) -> None:
        super().__init__(f"{path or 'the campaign'} is damaged ({cause}): restore it from a backup")
        self.cause, self.path = str(cause), path

    def __reduce__(self) -> tuple[Any, ...]:
        return Damaged, (self.cause, self.path)


class Busy(CannotStore):
    """Another program holds the file."""


def usual_path() -> Path:
    if named := os.environ.get("AFFRAY_CAMPAIGN"):
        return Path(named)
    from platformdirs import user_data_path

    return user_data_path("affray", appauthor=False) / "campaign.db"


def to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def from_json(stored: str) -> Any:
    try:
        return json.loads(stored)
    except (TypeError, ValueError):
        raise Damaged("a stored value cannot be read") from None


class Store:
    """Without `create`, a file that is not there reads as an empty campaign, and stays absent.

    SQLite's rollback journal is used and not its write-ahead log, so that between commands the one
    file is the whole campaign, safe to copy or to keep in a shared folder.
    """

    def __init__(self, path: Path, create: bool = True) -> None:
        self.path = path
        self.copy_before_upgrade: Path | None = None
        """Where the file is kept as it was, if opening it brought it to the newest format."""
        with explained(self.path):
            if create:
                path.parent.mkdir(parents=True, exist_ok=True)
            self.connection = connect(path if create or path.exists() else None)
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.connection.close()

    def rows(self, sql: str, *values: object) -> list[Any]:
        with explained(self.path):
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
        with explained(self.path), self.connection:
            self.connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            yield

    def _prepare(self) -> None:
        self.connection.row_factory = sqlite3.Row
        with self.transaction(writes=False):
            version = format_of(self.connection, self.path)
        self.rows("PRAGMA synchronous = EXTRA")
        self.rows("PRAGMA fullfsync = ON")
        if version == len(MIGRATIONS):
            return
        if version:
            self.copy_before_upgrade = beside(self.path, f"format-{version}")
            with explained(self.path):
                copy_pages(self.connection, self.copy_before_upgrade)
        with self.transaction():
            for migration in MIGRATIONS[format_of(self.connection, self.path) :]:
                for change in migration:
                    self.rows(change) if isinstance(change, str) else change(self.connection)
            self.rows(f"PRAGMA application_id = {APPLICATION_ID}")
            self.rows(f"PRAGMA user_version = {len(MIGRATIONS)}")


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        match getattr(error, "sqlite_errorname", "").split("_")[:2]:
            case ["SQLITE", "NOTADB"]:
                raise not_a_campaign(path) from None
            case ["SQLITE", "CORRUPT"]:
                raise Damaged(error, path) from error
            case ["SQLITE", "BUSY"]:
                raise Busy(
                    f"{path} is held by another program, and nothing was changed: try again"
                ) from error
        raise CannotStore(f"{path}: {error}. Nothing was changed") from error
    except UnicodeDecodeError:
        raise Damaged("a stored text cannot be read", path) from None
    except OSError as error:
        raise CannotStore(f"{path}: {error.strerror}. Nothing was changed") from error


def connect(path: Path | None, seconds_to_wait: float = SECONDS_TO_WAIT_FOR_OTHERS) -> sqlite3.Connection:
    """By its plain path, since SQLite takes no URI for a file on a Windows share."""
    connection = sqlite3.connect(
        path.absolute() if path else ":memory:",
        timeout=seconds_to_wait,
        isolation_level=None,
        check_same_thread=False,  # the server commits on a thread, and does nothing else with it meanwhile
    )
    connection.text_factory = bytes.decode  # so that a bad byte is told apart from SQLite's own errors
    return connection


def copy_pages(source: sqlite3.Connection, target: sqlite3.Connection | Path) -> None:
    if isinstance(target, Path):
        with closing(connect(target)) as opened:
            return copy_pages(source, opened)

    def give_up_if_busy(status: int, *_: int) -> None:
        """Python would try again for ever."""
        if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            error = sqlite3.OperationalError("database is locked")
            error.sqlite_errorname = "SQLITE_BUSY"
            raise error

    return source.backup(target, progress=give_up_if_busy)


def beside(path: Path, why: str) -> Path:
    """A new name for a copy of the campaign."""
    return path.with_stem(f"{path.stem}-{why}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}")


def format_of(connection: sqlite3.Connection, path: Path) -> int:
    """0 for an empty file."""
    owner, version = (
        connection.execute(f"PRAGMA {mark}").fetchone()[0] for mark in ("application_id", "user_version")
    )
    if owner != APPLICATION_ID:
        if path.exists() and path.stat().st_size:
            raise not_a_campaign(path)
        return 0
    if version > len(MIGRATIONS):
        raise BadInput(
            f"{path} is from a newer Affray (format {version}; this one reads up to {len(MIGRATIONS)}), "
            "and was left as it is: upgrade Affray to open it"
        )
    return int(version)


def not_a_campaign(path: Path) -> BadInput:
    return BadInput(
        f"{path} is not an Affray campaign, and was left as it is: if it once was, restore it from a backup"
    )
