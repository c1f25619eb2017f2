"""The campaign file's format. docs/campaign-format.md describes it."""

import sqlite3
from collections.abc import Callable

APPLICATION_ID = int.from_bytes(b"Afry")


def _give_encounters_one_name(connection: sqlite3.Connection) -> None:
    from affray.campaign.naming_migration import give_encounters_one_name

    give_encounters_one_name(connection)


MIGRATIONS: list[list[str | Callable[[sqlite3.Connection], None]]] = [
    [
        """CREATE TABLE fights (
            id INTEGER PRIMARY KEY,
            name TEXT NOT NULL,
            ruleset TEXT NOT NULL,
            head INTEGER REFERENCES entries,
            revision TEXT NOT NULL DEFAULT '',
            dice INTEGER NOT NULL DEFAULT 0,
            own_dice TEXT NOT NULL DEFAULT '[false, []]',
            posted INTEGER NOT NULL DEFAULT 0
        )""",
        """CREATE TABLE entries (
            id INTEGER PRIMARY KEY,
            fight INTEGER NOT NULL REFERENCES fights,
            parent INTEGER REFERENCES entries,
            time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
            status TEXT NOT NULL DEFAULT 'live',
            changed INTEGER,
            command TEXT NOT NULL,
            sentences TEXT NOT NULL DEFAULT '[]',
            transfers TEXT NOT NULL DEFAULT '[]',
            round INTEGER,
            outcome TEXT,
            set_up TEXT REFERENCES set_ups,
            state TEXT,
            waiting TEXT
        )""",
        "CREATE INDEX entries_by_fight ON entries (fight)",
        "CREATE INDEX entries_by_parent ON entries (parent)",
        "CREATE INDEX entries_by_change ON entries (fight, changed) WHERE changed IS NOT NULL",
        "CREATE TABLE set_ups (digest TEXT PRIMARY KEY, content TEXT NOT NULL)",
        "CREATE TABLE holdings (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
        "INSERT INTO fights (id, name, ruleset) VALUES (0, 'between fights', '')",
    ],
    [
        "ALTER TABLE fights ADD COLUMN settings TEXT NOT NULL DEFAULT '{}'",
        "ALTER TABLE entries ADD COLUMN posted INTEGER NOT NULL DEFAULT 0",
        """UPDATE entries SET posted = json_array_length(sentences) WHERE id IN (
            SELECT entries.id FROM entries JOIN fights ON fights.id = fight
            WHERE entries.id <= fights.posted
                AND status = CASE WHEN changed > fights.posted THEN 'undone' ELSE 'live' END
        )""",
        """UPDATE fights SET own_dice = json_array(
            json(CASE WHEN json_extract(own_dice, '$[0]') THEN 'true' ELSE 'false' END),
            json((SELECT json_group_array(json_array(
                value, json(CASE WHEN json_extract(own_dice, '$[0]') THEN 'false' ELSE 'true' END)
            )) FROM json_each(own_dice, '$[1]')))
        )""",
        "CREATE TABLE preferences (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
        _give_encounters_one_name,
    ],
]
"""Item n takes a file from format n to format n + 1. An item that has been released never changes."""

JSON_COLUMNS = {
    "fights": ["own_dice", "settings"],
    "entries": ["command", "sentences", "transfers", "state", "waiting"],
    "set_ups": ["content"],
    "holdings": ["value"],
    "preferences": ["value"],
}
"""In the newest format."""
