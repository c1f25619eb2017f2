"""A bestiary as a file, which importing reads back the same."""

import csv
import io
import json
from collections.abc import Sequence
from typing import Any

from affray.campaign.monsters import Monster
from affray.plugins.manual import as_toml
from affray.spelling import inert_cell


def as_row(monster: Monster) -> dict[str, Any]:
    return monster.sheet | {"name": monster.name, "tags": list(monster.tags), "notes": monster.notes}


def as_json(monsters: Sequence[Monster]) -> bytes:
    return json.dumps(list(map(as_row, monsters)), indent=2, ensure_ascii=False).encode() + b"\n"


def as_csv(monsters: Sequence[Monster]) -> bytes:
    rows = [as_row(monster) | {"tags": ", ".join(monster.tags)} for monster in monsters]
    keys = dict.fromkeys(["name", *(key for monster in monsters for key in monster.sheet), "tags", "notes"])
    text = io.StringIO()
    writer = csv.DictWriter(text, keys)
    writer.writeheader()
    writer.writerows({key: _cell(value) for key, value in row.items()} for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel reads it as Windows-1252


FORMATS = {".csv": as_csv, ".json": as_json}


def _cell(value: Any) -> str:
    return inert_cell(value) if isinstance(value, str) else as_toml(value)
