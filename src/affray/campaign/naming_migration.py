"""From format 1, where an encounter was saved under one name and could show another."""

import json
import sqlite3

from affray.campaign.saved import Saved, encounter_key, unused_name
from affray.encounters.files import Source


def give_encounters_one_name(connection: sqlite3.Connection) -> None:
    """Each takes the name that it showed, unless another has that. Commands still find it by the other.

    The history's transfers are renamed alike, so that undo still reaches past them.
    """
    held = {
        key: json.loads(value)
        for key, value in connection.execute(
            "SELECT key, value FROM holdings WHERE key GLOB 'encounter/*' ORDER BY key"
        )
    }
    entries = {
        entry: json.loads(transfers)
        for entry, transfers in connection.execute(
            "SELECT id, transfers FROM entries WHERE fight = 0 ORDER BY id"
        )
    }
    latest = dict(held)
    for transfers in reversed(entries.values()):
        for key, before, after in transfers:
            if key.startswith("encounter/"):
                latest.setdefault(key, after or before)
    names = _new_names({key: Source(*value) for key, value in latest.items()}, set(held))

    def renamed(key: str, value: list[str] | None) -> list[str] | None:
        if value is None:
            return None
        source, name = Source(*value), names[key]
        text = source.text if source.name == name else source.named(name).text
        return list(Saved(name, text, "" if encounter_key(name) == key else source.title))

    connection.execute("DELETE FROM holdings WHERE key GLOB 'encounter/*'")
    for key, value in held.items():
        connection.execute(
            "INSERT INTO holdings VALUES (?, ?)", (encounter_key(names[key]), json.dumps(renamed(key, value)))
        )
    for entry, transfers in entries.items():
        moved = [
            [encounter_key(names[key]), renamed(key, before), renamed(key, after)]
            if key in names
            else [key, before, after]
            for key, before, after in transfers
        ]
        if moved != transfers:
            connection.execute("UPDATE entries SET transfers = ? WHERE id = ?", (json.dumps(moved), entry))


def _new_names(sources: dict[str, Source], held: set[str]) -> dict[str, str]:
    """By each old key. Those that are still `held` come first in `sources`, and so choose first."""
    names: dict[str, str] = {}
    for key, source in sources.items():
        taken = {*map(encounter_key, names.values()), *held} - {key}
        shown = source.name if encounter_key(source.name) not in taken else source.title
        names[key] = unused_name(shown, names.values())
    return names
