"""How the table likes to play, from fight to fight. Undo leaves these alone."""

from typing import Any

from affray.campaign.store import Store, from_json, to_json


class Preferences:
    def __init__(self, store: Store) -> None:
        self.store = store

    def get(self, key: str, default: Any = None) -> Any:
        row = self.store.row("SELECT value FROM preferences WHERE key = ?", key)
        return from_json(row["value"]) if row else default

    def set(self, key: str, value: Any) -> None:
        if self.get(key) != value:
            self.store.rows("REPLACE INTO preferences VALUES (?, ?)", key, to_json(value))
