"""Copying a campaign, and putting a copy back. A copy is checked before it replaces anything."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from affray.campaign.campaign import Campaign
from affray.campaign.history import History, command_of, transfers_of
from affray.campaign.monsters import Monster
from affray.campaign.schema import APPLICATION_ID, JSON_COLUMNS
from affray.campaign.store import Damaged, Store, beside, connect, copy_pages, explained, format_of, from_json
from affray.errors import AffrayError, BadInput, CannotStore

SECONDS_TO_WAIT = 4


def back_up(path: Path, copy: Path, overwrite: bool = False) -> None:
    if not path.exists():
        raise BadInput(f"there is no campaign at {path} to copy")
    if copy.exists() and (not overwrite or copy.samefile(path)):
        raise BadInput(f"{copy} is already there: choose another name")
    with explained(copy), TemporaryDirectory(dir=copy.parent) as folder:
        try:
            _checked_copy(path, Path(folder)).replace(copy)
        except Damaged as damage:
            raise CannotStore(
                f"{path} is damaged ({damage.cause}), and was not copied: restore it from an earlier backup"
            ) from None


def restore(path: Path, backup: Path) -> Path | None:
    """Make the campaign at `path` what `backup` holds. What was there is kept, in the file returned."""
    if not backup.is_file():
        raise BadInput(f"{backup}: there is no such file")
    if path.exists() and backup.samefile(path):
        raise BadInput(f"{backup} is the campaign itself: name a backup of it")
    with explained(path), TemporaryDirectory() as folder:
        try:
            sound = _checked_copy(backup, Path(folder))
        except Damaged as damage:
            raise BadInput(f"{backup} is damaged ({damage.cause}), and was not restored") from None
        _bring_up_to_date(sound)
        path.parent.mkdir(parents=True, exist_ok=True)
        with _cleared(path) as (target, kept), closing(connect(sound)) as source:
            copy_pages(source, target)
    return kept


def damage_in(path: Path) -> Damaged | None:
    """For after a failure that nothing else explains. It reads the whole campaign."""
    with TemporaryDirectory() as folder, suppress(AffrayError):
        try:
            if path.exists() and path.stat().st_size:
                _checked_copy(path, Path(folder))
        except Damaged as damage:
            return Damaged(damage.cause, path)
    return None


@contextmanager
def _cleared(path: Path) -> Iterator[tuple[sqlite3.Connection, Path | None]]:
    """The campaign, locked and ready to be written over, and the file in which its content is kept.

    It stays the same file, so that a table which has it open goes on with what is restored.
    """
    kept = None
    with closing(connect(path, SECONDS_TO_WAIT)) as target:
        if path.stat().st_size:
            kept = _keep_if_sound(target, path)
        if kept or not path.stat().st_size:
            yield target, kept
            return
    kept = beside(path, "damaged")
    with path.open("r+b") as damaged, kept.open("xb") as aside:
        shutil.copyfileobj(damaged, aside)
        aside.flush()
        os.fsync(aside.fileno())
        damaged.truncate(0)
    with closing(connect(path, SECONDS_TO_WAIT)) as target:
        yield target, kept


def _keep_if_sound(campaign: sqlite3.Connection, path: Path) -> Path | None:
    try:
        # The lock outlasts the transaction, so that no action falls between the copy and the restoring.
        campaign.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
        if not _has_sound_pages(campaign):
            return None
    except UnicodeDecodeError:
        return None
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")):
            return None
        raise
    try:
        format_of(campaign, path)
    except BadInput:
        is_ours = campaign.execute("SELECT 1 FROM sqlite_master WHERE name = 'set_ups'").fetchone()
        if not is_ours or campaign.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID:
            raise
        return None
    copy_pages(campaign, kept := beside(path, "before-restore"))
    return kept


def _checked_copy(path: Path, folder: Path) -> Path:
    """It is the copy that is checked, since the campaign may be in use, and copying may go wrong."""
    copy = folder / "copy.db"
    with explained(path), closing(connect(path, SECONDS_TO_WAIT)) as source:
        if not format_of(source, path):
            raise Damaged("it is empty")
        copy_pages(source, copy)
    with explained(path), closing(connect(copy)) as copied:
        if not _has_sound_pages(copied) or copied.execute("PRAGMA foreign_key_check").fetchone():
            raise Damaged("its pages are garbled")
    # Opening an older format migrates it, and a backup keeps the format that it had.
    _bring_up_to_date(trial := Path(shutil.copyfile(copy, folder / "trial.db")))
    _read_everything(trial)
    return copy


def _has_sound_pages(connection: sqlite3.Connection) -> bool:
    return bool(connection.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok")


def _bring_up_to_date(path: Path) -> None:
    Store(path).close()


def _read_everything(path: Path) -> None:
    """SQLite's own check does not look inside a value."""
    try:
        with Campaign(path) as campaign, campaign.store.transaction(writes=False):
            store = campaign.store
            for (table,) in store.rows("SELECT name FROM sqlite_master WHERE type = 'table'"):
                with explained(path):
                    for row in store.connection.execute(f'SELECT * FROM "{table}"'):
                        _read_row(table, row)
            for (fight,) in store.rows("SELECT id FROM fights"):
                History(store, fight).lines()
            for summary in campaign.fights():
                fight = campaign.fight(summary.id)
                campaign.adventures.progress(fight)
                if fight.is_waiting:
                    fight.unfinished()
            _read_holdings(campaign)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise Damaged("a stored value cannot be read") from error


def _read_holdings(campaign: Campaign) -> None:
    """No ruleset is loaded, since one that is missing is no damage."""
    monsters = (Monster(**stored) for stored in campaign.party.holdings.under("monster").values())
    if not all([*(hero.name for hero in campaign.party.heroes()), *(monster.name for monster in monsters)]):
        raise Damaged("a sheet has no name")
    campaign.encounters.saved()
    campaign.drafts.unsaved()


def _read_row(table: str, row: sqlite3.Row) -> None:
    for column in JSON_COLUMNS.get(table, ()):
        if row[column] is not None:
            from_json(row[column])
    if table == "entries":
        transfers_of(row)
        command_of(row)
    if table == "set_ups" and not sha256(row["content"].encode()).hexdigest().startswith(row["digest"]):
        raise Damaged("a fight's sheets have changed since they were stored")
